"""HTML as markdown, text, clean HTML or distilled HTML."""

from otto_dsl.content import clean_html, normalise
from otto_dsl.content.main.main_content import main_content
from otto_dsl.content.markdown import MarkdownWriter
from otto_dsl.content.text import TextWriter


def to_markdown(html: str, base_url: str | None = None, distil: bool = False) -> str:
    """For HTML from page/extract/serialize.js. `distil` leaves out what surrounds a page's content."""
    page = normalise.read(html, base_url)
    return MarkdownWriter().write(main_content(page) if distil else page.body)


def to_text(html: str) -> str:
    return TextWriter().write(normalise.read(html).body)


def distilled_html(html: str, url: str | None) -> str:
    return clean_html.bare_html(main_content(normalise.read(html, url)))
