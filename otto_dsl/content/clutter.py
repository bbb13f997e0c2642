"""What a page's tags and names give away as no part of its article."""

from __future__ import annotations

import re

from otto_dsl.content.passages import Passage, length
from otto_dsl.content.reading import Page
from otto_dsl.content.tree import BLOCKS, HEADINGS, Element, is_within, length_of, names_of, text_of

_TAGS = ("nav", "aside", "footer", "form", "dialog")
_NAMES = re.compile(
    r"\b(ads?|advert\w*|author|banner|breadcrumbs?|byline|comments?|cookies?|editsection|footer|menu|meta|nav"
    r"|navbox|newsletter|popular|promo\w*|recommend\w*|related\w*|share\w*|sharing|sidebar|signup|social"
    r"|sponsor\w*|subscri\w+|tags|toc|toolbar|trending|widget)\b"
)
_HEADLINE_WORDS = 6
_MOST_PROSE_SHARE = 0.3


def clutter_in(root: Element, prose: list[Passage]) -> set[Element]:
    """Names mislead too ("post has-sidebar"), so what holds much of the prose is never clutter."""
    clutter: set[Element] = set()
    code = {inner for block in root.iter("pre", "code") for inner in block.iter()}
    most = length(prose) * _MOST_PROSE_SHARE
    for element in root.iterdescendants():
        if element in clutter or element in code or not is_clutter(element):
            continue
        inside = set(element.iter())
        if length(each for each in prose if each.element in inside) < most:
            clutter |= inside
    return clutter


def is_clutter(element: Element) -> bool:
    if element.tag == "button":
        # One that is a whole heading unfolds a section.
        outer = next(element.iterancestors(*HEADINGS, "dt"), None)
        return outer is None or length_of(element) < length_of(outer) * 0.9
    names = names_of(element)
    if element.tag in _TAGS:
        return not re.search("note|admonition|callout", f"{names} {element.get('role')}")
    if not _NAMES.search(names):
        return False
    # A section's id is made from its heading, which may be about anything.
    is_named_by_heading = element.tag in (*HEADINGS, "section") and not _NAMES.search(
        element.get("class", "")
    )
    is_in_sentence = element.tag not in BLOCKS and is_within(element, "p", "li", "td", "dt", "dd")
    is_embedded_post = element.find(".//blockquote") is not None and "comment" not in names
    return not (is_named_by_heading or is_in_sentence or is_embedded_post or element.tag in ("td", "th"))


def is_teaser(passage: Passage, page: Page) -> bool:
    """A paragraph that is little but the headlines of the site's other articles."""
    element = passage.element
    if element.tag not in ("p", "div") or not passage.is_mostly_links:
        return False
    site = "".join(re.findall(r"^https?://[^/]+", page.url)) + "/"
    is_headline = (
        anchor.get("href", "").startswith(site) and len(text_of(anchor).split()) >= _HEADLINE_WORDS
        for anchor in element.iter("a")
    )
    return any(is_headline) and not is_within(element, "li", "td", "blockquote")
