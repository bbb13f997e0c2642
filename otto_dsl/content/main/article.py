"""Finding a page's article.

trafilatura is good at telling an article's text from the rest, but what it gives back has lost links,
code and nesting. So it only votes: the page's own elements are kept or dropped.
"""

import re

from lxml import etree

from otto_dsl.content import tables
from otto_dsl.content.main.clutter import clutter_in, is_clutter, is_teaser, links_within_site
from otto_dsl.content.main.passages import Passage, held_by, length, letters, passages_of
from otto_dsl.content.normalise import Page
from otto_dsl.content.tree import HEADINGS, Element, is_within, remove, select, text_of

# Past this many elements trafilatura takes seconds, and the page's tags and names must do without its vote.
_MAX_VOTED_ON = 5_000
# Past this many, what surrounds the content is too small a part to matter.
_MAX_ELEMENTS = 40_000
_MIN_PROSE = 200
_MAX_LABEL_LENGTH = 15
# How much of a page its article must be, unless the page says that it is one.
_MIN_SHARE = 0.35
# The article's core is the innermost element with this much of the prose that got the vote.
_CORE_SHARE = 0.85
# The text refers to these. Other captions mostly repeat a picture's description, and give its credit.
_NUMBERED_CAPTION = re.compile(r"\s*[^\W\d]+\.?\s?\d{1,2}(\.\d+)?\s?[.:–—]")
_STRUCTURE = frozenset(
    (*HEADINGS, "p", "li", "pre", "td", "th", "caption", "dt", "dd", "blockquote", "summary")
)


def article_in(page: Page) -> Element | None:
    """The article under its headline, or None for another kind of page, which is then left unchanged."""
    if page.kind == "other" or _has_more_elements(page.body, _MAX_ELEMENTS):
        return None
    passages = passages_of(page.body)
    prose = [each for each in passages if each.is_prose and not each.is_in_listing]
    voted = _votes(page.body, passages) if length(prose) >= _MIN_PROSE else set()
    prose = [each for each in prose if each in voted]
    if length(prose) < _MIN_PROSE:
        return None
    core = _core(prose)
    if page.kind != "article" and not _is_most_of_the_page(core, passages):
        return None
    if _introduces_a_listing(core, passages, prose):
        return None
    headline = _headline(page, core)
    root = _widened(core, page, headline)
    clutter, inside = clutter_in(root, prose), set(root.iter())
    own = [each for each in passages if each.element in inside]
    kept = [each for each in own if each.element not in clutter]
    if page.kind == "article":
        in_core = set(core.iter())
        clutter.update(select(core, "following::img"))
        kept = [each for each in kept if each.element in in_core or not each.is_mostly_links]
        kept = _trimmed([each for each in _without_teasers(kept, page) if _belongs(each, voted)], page)
    article = etree.Element("article")
    if headline is not None:
        remove([headline])
        remove(filter(is_clutter, headline.iterdescendants()))
        headline.tag, headline.tail = "h1", None
        article.append(headline)
    _prune(root, [each for each in own if each.element is not headline], set(kept), clutter)
    root.tag, root.tail = "div", None
    article.append(root)
    return article


def _has_more_elements(body: Element, limit: int) -> bool:
    return bool(body.xpath(f"count(.//*) > {limit}"))


def _votes(body: Element, passages: list[Passage]) -> set[Passage]:
    if _has_more_elements(body, _MAX_VOTED_ON):
        return {each for each in passages if not each.is_in_frame}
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
    held, least = held_by(prose), length(prose) * _CORE_SHARE
    holders = [each for each in held if held[each] >= least and _can_stand_alone(each)]
    core = max(holders, key=lambda element: len(list(element.iterancestors())))
    # A short section is no less a part of the article than the long one beside it.
    outward = filter(_can_stand_alone, core.iterancestors())
    wider = next((outer for outer in outward if held[outer] > held[core]), None)
    return core if wider is None or wider.tag == "body" or is_clutter(wider) else wider


def _can_stand_alone(element: Element) -> bool:
    """Not a paragraph, nor a part of a list or of a table of data."""
    table = next((each for each in (element, *element.iterancestors()) if each.tag == "table"), None)
    if table is not None and tables.holds_data(table):
        return False
    return element.tag == "td" or element.tag not in (*_STRUCTURE, "ul", "ol", "dl", "html")


def _is_most_of_the_page(core: Element, passages: list[Passage]) -> bool:
    """A list of products with a paragraph about them is not an article."""
    inside = set(core.iter())
    content = [each for each in passages if not each.is_in_frame]
    own = (each for each in content if each.element in inside and not each.is_in_listing)
    return length(own) >= _MIN_SHARE * length(content)


def _introduces_a_listing(core: Element, passages: list[Passage], prose: list[Passage]) -> bool:
    """Some sites call every page an article."""
    around = next(core.iterancestors())
    listed = [each for each in passages if each.is_in_listing]
    if length(listed) < 2 * length(prose):
        return False
    near = set(around.iter()) - clutter_in(around, prose)
    return length(each for each in listed if each.element in near) >= 2 * length(prose)


def _widened(core: Element, page: Page, headline: Element | None) -> Element:
    """Prose is not all there is to a manual, a recipe or a reference page."""
    outward = [core, *core.iterancestors()]
    region = next((each for each in outward if each.tag == "main"), None)
    if page.kind == "article":
        marked = next((each for each in outward if each.tag == "article"), None)
        if marked is not None and headline is not None and marked in headline.iterancestors():
            return marked
        region = region if marked is None else marked
        has_more = region is not None and _count_of_figures(region) > _count_of_figures(core)
        return region if region is not None and has_more else core
    if region is None and headline is not None:
        around_headline = set(headline.iterancestors())
        region = next(each for each in outward if each in around_headline)
        if headline.getparent() is region:
            return region
    return core if region is None or region.tag == "body" else region


def _count_of_figures(element: Element) -> int:
    return sum(not is_within(each, "aside", "nav") for each in element.iter("pre", "th"))


def _belongs(passage: Passage, voted: set[Passage]) -> bool:
    element = passage.element
    if passage in voted or element.tag in ("pre", "td", "th"):
        return True
    if is_within(element, "pre", "td", "dd", "blockquote"):
        return True
    if is_within(element, "figure") and _NUMBERED_CAPTION.match(text_of(element)):
        return True
    return element.tag in _STRUCTURE and not is_within(element, "figure")


def _without_teasers(passages: list[Passage], page: Page) -> list[Passage]:
    kept: list[Passage] = []
    for passage in passages:
        if not is_teaser(passage, page):
            kept.append(passage)
        elif kept and kept[-1].size <= _MAX_LABEL_LENGTH and kept[-1].element.tag in ("p", "div"):
            kept.pop()  # "Read more:"
    return kept


def _trimmed(kept: list[Passage], page: Page) -> list[Passage]:
    """Without the trail of topics at the top, or headings at the end that have lost their content."""
    while kept and kept[0].is_mostly_links and links_within_site(kept[0].element, page):
        kept.pop(0)
    while kept and kept[-1].element.tag in HEADINGS:
        kept.pop()
    return kept


def _headline(page: Page, core: Element) -> Element | None:
    title = letters(page.title)
    headings = [each for each in page.body.iter("h1", "h2") if letters(text_of(each))]
    headings = [each for each in headings if each not in (core, *core.iterancestors())]
    own = [each for each in headings if each.tag == "h1" and core in each.iterancestors()]
    in_title = [each for each in headings if letters(text_of(each)) in title]
    firsts = [each for each in headings if each.tag == "h1"]
    if own:
        return own[0]
    return max(in_title, key=lambda each: len(text_of(each)), default=next(iter(firsts), None))


def _prune(root: Element, passages: list[Passage], kept: set[Passage], clutter: set[Element]) -> None:
    for passage in passages:
        if passage not in kept:
            passage.erase()
    remove(each for each in root.iterdescendants() if each in clutter and each.getparent() not in clutter)
