"""The parts inside or beside an article that are not part of it, known by their tags and names."""

import re
from collections import Counter

from otto_dsl.content.main.passages import Passage, held_by, length
from otto_dsl.content.normalise import Page
from otto_dsl.content.tree import BLOCKS, HEADINGS, Element, is_within, length_of, names_of, text_of, words_in

_TAGS = ("nav", "aside", "footer", "form", "dialog")
_SURE_NAMES = re.compile(
    r"\b(ads?|advert\w*|author|banner|breadcrumbs?|byline|comments?|cookies?|editsection|footer|nav|navbox"
    r"|newsletter|popular|promo\w*|recommend\w*|related\w*|share\w*|sharing|signup|social"
    r"|sponsor\w*|subscri\w+|tags|toc|toolbar|trending)\b"
)
_NAMES = re.compile(rf"{_SURE_NAMES.pattern}|\b(menu|meta|sidebar|widget)\b")
_PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[€円]")
_REMARK = re.compile(r"note|admonition|callout|\b(topic|abstract|tip|warning|caution)\b")
_HEADLINE_WORDS = 6
_MAX_PROSE_SHARE = 0.3


def clutter_in(root: Element, prose: list[Passage]) -> set[Element]:
    """Names mislead too ("post has-sidebar"), so no element or class with much of the prose is clutter."""
    clutter: set[Element] = set()
    code = {inner for block in root.iter("pre", "code") for inner in block.iter()}
    held, limit = held_by(prose), length(prose) * _MAX_PROSE_SHARE
    held_by_class: Counter[str] = Counter()
    for passage in prose:
        held_by_class[passage.element.get("class", "")] += passage.size
    held_by_class[""] = 0
    for element in root.iterdescendants():
        holds_much = max(held[element], held_by_class[element.get("class", "")]) >= limit
        if element not in clutter and element not in code and not holds_much and is_clutter(element):
            clutter.update(element.iter())
    return clutter


def is_clutter(element: Element) -> bool:
    names = names_of(element)
    if element.tag in _TAGS:
        return not (_REMARK.search(f"{names} {element.get('role')}") or _states_facts(element, names))
    if element.tag == "header" and next(element.iterancestors()).tag == "body":
        return True
    if (element.tag != "button" and not _NAMES.search(names)) or _is_whole_heading(element):
        return False
    if element.tag == "button":
        return True
    is_named_by_heading = _is_section(element) and not _NAMES.search(words_in(element.get("class", "")))
    is_in_sentence = element.tag not in BLOCKS and is_within(element, "p", "li", "td", "dt", "dd")
    is_embedded_post = element.find(".//blockquote") is not None and "comment" not in names
    if is_named_by_heading or is_in_sentence or is_embedded_post or element.tag in ("td", "th"):
        return False
    return not _states_facts(element, names)


def _states_facts(element: Element, names: str) -> bool:
    """A price in a form, a salary in a sidebar, the dishes of a menu."""
    if element.tag in ("nav", "footer", "dialog") or _SURE_NAMES.search(names):
        return False
    has_facts = next(element.iter("dd", "th"), None) is not None or _PRICE.search(text_of(element))
    return bool(has_facts) and sum(map(length_of, element.iter("a"))) < length_of(element) / 4


def _is_whole_heading(element: Element) -> bool:
    """Such as the button that unfolds a section, or a link back to the table of contents."""
    outer = next(element.iterancestors(*HEADINGS, "dt"), None)
    return outer is not None and length_of(element) >= length_of(outer) * 0.7


def _is_section(element: Element) -> bool:
    """The id of a section, heading or term is made from its words, which may be about anything."""
    return element.tag in (*HEADINGS, "dt", "section") or element.get("class", "").startswith("sect")


def links_within_site(element: Element, page: Page) -> list[Element]:
    site = ("/", "#", *(start for url in page.urls for start in re.findall(r"^https?://[^/]+/", url)))
    links = (*element.iter("a"), *element.iterancestors("a"))
    return [link for link in links if link.get("href", "").startswith(site)]


def is_teaser(passage: Passage, page: Page) -> bool:
    """A paragraph that is little but the headlines of the site's other articles."""
    element = passage.element
    if element.tag not in ("p", "div") or not passage.is_mostly_links:
        return False
    is_headline = (len(text_of(link).split()) >= _HEADLINE_WORDS for link in links_within_site(element, page))
    return any(is_headline) and not is_within(element, "li", "td", "blockquote")
