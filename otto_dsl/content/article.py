"""Finding a page's article.

trafilatura is good at telling an article's text from the rest, but what it gives back has lost links,
code and nesting. So it only votes: the page's own elements are kept or dropped.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from lxml import etree

from otto_dsl.content.passages import Passage, letters, passages_of
from otto_dsl.content.reading import Page
from otto_dsl.content.tree import HEADINGS, Element, names_of, remove, text_of

# Past this, trafilatura takes seconds, and what surrounds the content is too small a part to matter.
_MOST_PASSAGES = 3000
_LEAST_PROSE = 200
# How much of a page its prose must be, unless the page says that it is an article.
_LEAST_SHARE = 0.35
# The article is the innermost element with this much of the prose that got the vote.
_CORE_SHARE = 0.85
_STRUCTURE = frozenset((*HEADINGS, "p", "li", "pre", "td", "th", "caption", "dt", "dd", "blockquote", "summary"))
_CLUTTER_TAGS = ("nav", "aside", "footer", "form", "dialog", "button")
_CLUTTER_NAMES = re.compile(
    r"\b(ads?|advert\w*|author|banner|breadcrumbs?|byline|comments?|cookies?|editsection|footer|menu|meta|nav"
    r"|navbox|newsletter|popular|promo\w*|recommend\w*|related\w*|share\w*|sharing|sidebar|signup|social"
    r"|sponsor\w*|subscri\w+|tags|toc|toolbar|trending|widget)\b"
)


@dataclass
class _Verdict:
    root: Element
    kept: set[Passage]


def article_in(page: Page) -> Element | None:
    """The article under its headline, or None for another kind of page, which is then left unchanged."""
    passages = passages_of(page.body)
    prose = [each for each in passages if each.is_prose and not each.is_in_listing]
    if len(passages) > _MOST_PASSAGES or _length(prose) < _LEAST_PROSE:
        return None
    voted = _votes(page.body, passages)
    prose = [each for each in prose if each in voted]
    if _length(prose) < _LEAST_PROSE:
        return None
    root = _core(prose)
    inside = set(root.iter())
    kept = _kept([each for each in passages if each.element in inside], voted, root)
    if not _is_the_point_of(page, passages, kept):
        return None
    headline = _headline(page, root)
    _prune(root, passages, kept)
    article = etree.Element("article")
    root.tag, root.tail = "div", None
    if headline is not None:
        remove([headline])
        headline.tag, headline.tail = "h1", None
        article.append(headline)
    article.append(root)
    return article


def _length(passages: list[Passage]) -> int:
    return sum(len(each.letters) for each in passages)


def _votes(body: Element, passages: list[Passage]) -> set[Passage]:
    import trafilatura

    html = etree.tostring(body, method="html", encoding="unicode")
    text = trafilatura.extract(f"<html>{html}</html>", include_comments=False) or ""
    lines, whole = set(map(letters, text.splitlines())), letters(text)
    return {
        each
        for each in passages
        if each.letters in lines
        or (len(each.letters) > 30 and (each.letters[:60] in whole or each.letters[-60:] in whole))
    }


def _core(prose: list[Passage]) -> Element:
    held: Counter[Element] = Counter()
    for passage in prose:
        for element in (passage.element, *passage.element.iterancestors()):
            held[element] += len(passage.letters)
    least = _length(prose) * _CORE_SHARE
    holders = [element for element, length in held.items() if length >= least and element.tag not in _STRUCTURE]
    core = max(holders, key=lambda element: len(list(element.iterancestors())))
    # A short section is no less a part of the article than a long one beside it.
    for outer in core.iterancestors():
        if outer.tag in ("html", "body") or held[core] == _length(prose):
            break
        if held[outer] > held[core] and not _is_clutter(outer):
            return outer
    return core


def _kept(passages: list[Passage], voted: set[Passage], root: Element) -> list[Passage]:
    """What got the vote, and the structure among it that nothing marks as clutter."""
    prose = [each for each in passages if each.is_prose and each in voted]
    clutter = _clutter(root, prose)
    kept = [
        each
        for each in passages
        if each.element not in clutter and (each in voted or _is_structure(each.element, each))
    ]
    while kept and kept[-1].element.tag in HEADINGS:
        kept.pop()
    return kept


def _clutter(root: Element, prose: list[Passage]) -> set[Element]:
    """Names mislead too ("post has-sidebar"), so what holds much of the prose is never clutter."""
    clutter: set[Element] = set()
    code = {inner for block in root.iter("pre", "code") for inner in block.iter()}
    for element in root.iterdescendants():
        if element in clutter or element in code or not _is_clutter(element):
            continue
        inside = set(element.iter())
        if _length([each for each in prose if each.element in inside]) < _length(prose) * 0.3:
            clutter |= inside
    return clutter


def _is_clutter(element: Element) -> bool:
    if element.tag in _CLUTTER_TAGS:
        return not re.search("note|admonition|callout", f"{names_of(element)} {element.get('role')}")
    # A section's id is made from its heading, which may be about anything.
    is_named_by_heading = element.tag in (*HEADINGS, "section") and "class" not in element.attrib
    return not is_named_by_heading and bool(_CLUTTER_NAMES.search(names_of(element)))


def _is_structure(element: Element, passage: Passage) -> bool:
    if element.tag == "p" and passage.is_mostly_links:
        return next(element.iterancestors("li", "td", "dd"), None) is not None
    return element.tag in _STRUCTURE or next(element.iterancestors("pre", "td", "dd"), None) is not None


def _is_the_point_of(page: Page, passages: list[Passage], kept: list[Passage]) -> bool:
    """A list of products with a paragraph about them is no article."""
    if page.says_it_is_an_article:
        return True
    return _length(kept) >= _LEAST_SHARE * _length([each for each in passages if not each.is_in_frame])


def _headline(page: Page, root: Element) -> Element | None:
    title = letters(page.title)
    headings = [each for each in page.body.iter("h1", "h2") if letters(text_of(each))]
    in_title = [each for each in headings if letters(text_of(each)) in title]
    firsts = [each for each in headings if each.tag == "h1"]
    own = [each for each in firsts if root in each.iterancestors()]
    return own[0] if own else max(in_title + firsts, key=lambda each: len(text_of(each)), default=None)


def _prune(root: Element, passages: list[Passage], kept: list[Passage]) -> None:
    wanted = {each.element for each in kept}
    clutter = _clutter(root, [each for each in kept if each.is_prose])
    pictures = [each for each in root.iter("img", "hr", "math") if each not in clutter]
    holders = {outer for each in (*wanted, *pictures) for outer in (each, *each.iterancestors())}
    inside = set(root.iterdescendants())
    for passage in passages:
        if passage.element in inside and passage.element not in wanted:
            passage.erase()
    remove(each for each in clutter if each not in holders and each.getparent() not in clutter)
