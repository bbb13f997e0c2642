"""What a page's tags and names give away as no part of its article."""

from __future__ import annotations

import re

from otto_dsl.content.passages import Passage, held_by, length
from otto_dsl.content.reading import Page
from otto_dsl.content.tree import BLOCKS, HEADINGS, Element, is_within, length_of, names_of, text_of, words_in

_TAGS = ("nav", "aside", "footer", "form", "dialog")
_NAMES = re.compile(
    r"\b(ads?|advert\w*|author|banner|breadcrumbs?|byline|comments?|cookies?|editsection|footer|menu|meta|nav"
    r"|navbox|newsletter|popular|promo\w*|recommend\w*|related\w*|share\w*|sharing|sidebar|signup|social"
    r"|sponsor\w*|subscri\w+|tags|toc|toolbar|trending|widget)\b"
)
_REMARK = re.compile(r"note|admonition|callout|\b(topic|abstract|tip|warning|caution)\b")
_HEADLINE_WORDS = 6
_MOST_PROSE_SHARE = 0.3


def clutter_in(root: Element, prose: list[Passage]) -> set[Element]:
    """Names mislead too ("post has-sidebar"), so what holds much of the prose is never clutter."""
    clutter: set[Element] = set()
    code = {inner for block in root.iter("pre", "code") for inner in block.iter()}
    held, most = held_by(prose), length(prose) * _MOST_PROSE_SHARE
    for element in root.iterdescendants():
        if element not in clutter and element not in code and held[element] < most and is_clutter(element):
            clutter.update(element.iter())
    return clutter


def is_clutter(element: Element) -> bool:
    names = names_of(element)
    if element.tag in _TAGS:
        return not _REMARK.search(f"{names} {element.get('role')}")
    if element.tag == "header" and next(element.iterancestors()).tag == "body":
        return True
    if (element.tag != "button" and not _NAMES.search(names)) or _is_whole_heading(element):
        return False
    if element.tag == "button":
        return True
    is_named_by_heading = _is_section(element) and not _NAMES.search(words_in(element.get("class", "")))
    is_in_sentence = element.tag not in BLOCKS and is_within(element, "p", "li", "td", "dt", "dd")
    is_embedded_post = element.find(".//blockquote") is not None and "comment" not in names
    return not (is_named_by_heading or is_in_sentence or is_embedded_post or element.tag in ("td", "th"))


def _is_whole_heading(element: Element) -> bool:
    """Such as the button that unfolds a section, or a link back to the table of contents."""
    outer = next(element.iterancestors(*HEADINGS, "dt"), None)
    return outer is not None and length_of(element) >= length_of(outer) * 0.7


def _is_section(element: Element) -> bool:
    """The id of a section, heading or term is made from its words, which may be about anything."""
    return element.tag in (*HEADINGS, "dt", "section") or element.get("class", "").startswith("sect")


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
