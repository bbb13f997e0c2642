"""A page's main content: its article, or else all of it but the frame that every page of the site has."""

from __future__ import annotations

import re

from lxml import etree

from otto_dsl.content.article import article_in
from otto_dsl.content.reading import Page
from otto_dsl.content.tree import Element, length_of, names_of, remove, select

_FRAME = (
    ".//nav | .//dialog | .//search"
    " | .//*[@role='banner' or @role='search' or @role='menu' or @role='menubar']"
    " | (.//header[not(.//h1)] | .//footer | .//aside)"
    "[not(ancestor::article or ancestor::main or ancestor::section or ancestor::li)]"
)
_FRAME_NAMES = re.compile(
    r"\b(cookies? (banner|bar|notice|consent|law)|consent|gdpr|skip (link|to)|navbar)\b"
    r"|\b(site|page|global) footer\b|^footer$"
)
_PAGING = re.compile(r"(?i)pagina|pager|paging")


def main_content(page: Page) -> Element:
    article = article_in(page)
    content = _without_frame(page.body) if article is None else article
    if page.title and content.find(".//h1") is None:
        heading = etree.Element("h1")
        heading.text, heading.tail, content.text = page.title, content.text, None
        content.insert(0, heading)
    return content


def _without_frame(body: Element) -> Element:
    content = max(body.iter("main"), key=length_of, default=body)
    if length_of(content) < length_of(body) / 10:
        content = body
    named = [each for each in select(content, ".//div[@class or @id]") if _is_named_as_frame(each)]
    whole = length_of(content)
    parts = [part for part in select(content, _FRAME) + named if not _leads_to_more_pages(part)]
    # What holds most of the page is its content, whatever its tag says.
    remove(part for part in parts if length_of(part) < whole * 0.6)
    return content


def _is_named_as_frame(element: Element) -> bool:
    return bool(_FRAME_NAMES.search(names_of(element)))


def _leads_to_more_pages(part: Element) -> bool:
    labels = (f"{each.get('class')} {each.get('aria-label')}" for each in part.iter("nav", "ul", "div"))
    return part.find(".//a[@rel='next']") is not None or any(map(_PAGING.search, labels))
