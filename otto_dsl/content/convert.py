"""HTML as markdown, text, clean HTML or distilled HTML."""

from __future__ import annotations

from otto_dsl.content import cleaning, reading
from otto_dsl.content.distilling import main_content
from otto_dsl.content.markdown import MarkdownWriter
from otto_dsl.content.text import TextWriter


def to_markdown(html: str, base_url: str | None = None, distil: bool = False) -> str:
    """`distil` leaves out what surrounds a page's content."""
    page = reading.read(html, base_url)
    return MarkdownWriter().write(main_content(page) if distil else page.body)


def to_text(html: str) -> str:
    return TextWriter().write(reading.read(html).body)


def distilled_html(html: str, url: str | None) -> str:
    return cleaning.bare_html(main_content(reading.read(html, url)))


def clean_html(html: str) -> str:
    return cleaning.without_code(html)
