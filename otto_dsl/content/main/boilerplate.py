"""What every page of a site has: menus, banners, footers and buttons for sharing."""

import re
from collections import Counter
from urllib.parse import unquote

from otto_dsl.content.normalise import Page
from otto_dsl.content.tree import Element, is_within, length_of, names_of, remove, select

_BOILERPLATE = (
    ".//nav | .//dialog | .//search"
    " | .//*[@role='banner' or @role='search' or @role='menu' or @role='menubar']"
    " | (.//header[not(.//h1)] | .//footer | .//aside)"
    "[not(ancestor::article or ancestor::main or ancestor::section or ancestor::li)]"
)
_BOILERPLATE_NAMES = re.compile(
    r"\b(cookies? (banner|bar|notice|consent|law)|consent|gdpr|skip (links?|to)|navbar)\b"
    r"|\b(site|page|global) footer\b|^footer$"
)
_MENU_NAMES = re.compile(r"\b(\w*nav|navigation|\w*menu|breadcrumbs?|masthead|header|\w*footer|hdr|ftr)\b")
_MIN_MENU_ENTRIES, _MAX_MENU_ENTRY_LENGTH = 3, 20
_PAGING = re.compile(r"(?i)pagina|pager|paging")
# What holds more of a page than this is its content, whatever it is called.
_MAX_BOILERPLATE_SHARE = 0.6


def tag_menus(body: Element) -> None:
    """Make a `nav` of each menu that is known only by its name and its short links."""
    names = {part: names_of(part) for part in body.iter("div", "ul")}
    # Each entry of a list may have a "header" and a "footer" too.
    rare = {
        name for name, count in Counter(names.values()).items() if count <= 2 and _MENU_NAMES.search(name)
    }
    menus = [part for part, name in names.items() if name in rare and _is_short_links(part)]
    limit = length_of(body) * _MAX_BOILERPLATE_SHARE if menus else 0
    for menu in menus:
        if not is_within(menu, "main", "article") and menu.find(".//h1") is None and length_of(menu) < limit:
            menu.tag = "nav"


def drop_sharing(page: Page) -> None:
    """A link that hands this page's address to another site is a button, not a reference."""
    for own in filter(None, (re.match(r"https?://(([^/]+)/[^?#]+)", url) for url in page.urls)):
        links = ((each, *each.get("href", "").partition("?")) for each in page.body.iter("a"))
        remove(each for each, to, _, query in links if own[2] not in to and own[1] in unquote(query))


def without_boilerplate(body: Element) -> Element:
    content = max(body.iter("main"), key=length_of, default=body)
    if content is not body and length_of(content) < length_of(body) / 10:
        content = body
    named = [
        each for each in select(content, ".//div[@class or @id]") if _BOILERPLATE_NAMES.search(names_of(each))
    ]
    parts = [part for part in select(content, _BOILERPLATE) + named if not _leads_to_more_pages(part)]
    limit = length_of(content) * _MAX_BOILERPLATE_SHARE
    remove(part for part in parts if length_of(part) < limit)
    return content


def _is_short_links(part: Element) -> bool:
    links = [length_of(each) for each in part.iter("a")]
    is_short = sum(links) <= _MAX_MENU_ENTRY_LENGTH * len(links)
    return len(links) >= _MIN_MENU_ENTRIES and is_short and sum(links) > length_of(part) / 2


def _leads_to_more_pages(part: Element) -> bool:
    labels = (f"{each.get('class')} {each.get('aria-label')}" for each in part.iter("nav", "ul", "div"))
    is_next = (each.get("rel") == "next" or "data-next" in each.attrib for each in part.iter("a"))
    return any(map(_PAGING.search, labels)) or any(is_next)
