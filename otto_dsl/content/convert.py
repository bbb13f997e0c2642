"""HTML as markdown, text, clean HTML or distilled HTML."""

from __future__ import annotations

import re
from collections.abc import Callable

from otto_dsl.content import clean_html as cleaning
from otto_dsl.content import normalise
from otto_dsl.content.main.main_content import main_content
from otto_dsl.content.markdown import MarkdownWriter
from otto_dsl.content.text import TextWriter


def markdown_of_source(html: str, lay_out: Callable[[str], str]) -> str:
    """For HTML that no browser has shown. `lay_out` shows it in one, which only cells with spans need."""
    return to_markdown(lay_out(html) if re.search(r"(?i)\b(row|col)span\s*=", html) else html)


def to_markdown(html: str, base_url: str | None = None, distil: bool = False) -> str:
    """For HTML from page/extract/serialize.js. `distil` leaves out what surrounds a page's content."""
    page = normalise.read(html, base_url)
    return MarkdownWriter().write(main_content(page) if distil else page.body)


def to_text(html: str) -> str:
    return TextWriter().write(normalise.read(html).body)


def distilled_html(html: str, url: str | None) -> str:
    return cleaning.bare_html(main_content(normalise.read(html, url)))


def clean_html(html: str) -> str:
    return cleaning.without_code(html)
