"""HTML reduced to what a reader gets from it, in plain tags with absolute addresses."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urljoin

from lxml import etree

from otto_dsl.content.tree import Element, length_of, parse, remove, select, text_of

_NEVER_SHOWN = re.split(
    r"\s+",
    "script style template noscript svg canvas object embed select datalist textarea title rp noframes",
)
_TAG_OF_ROLE = {
    "table": "table",
    "grid": "table",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
    "rowheader": "th",
    "columnheader": "th",
    "list": "ul",
    "listitem": "li",
    "main": "main",
    "navigation": "nav",
    "complementary": "aside",
    "contentinfo": "footer",
    "dialog": "dialog",
    "alertdialog": "dialog",
}
_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original")
_HIDING_STYLE = re.compile(r"(?i)(?<![\w-])display\s*:\s*none")
_SCHEMA_TYPE = re.compile(r'(?:"@type"\s*:[\s\["]*|schema\.org/)(\w+)')
_OTHER_TYPES = {
    "Product",
    "ProductGroup",
    "QAPage",
    "DiscussionForumPosting",
    "SearchResultsPage",
    "CollectionPage",
}
# More than this under aria-hidden is not decoration: pages put it on everything behind a dialog.
_DECORATION_LENGTH = 200


@dataclass
class Page:
    body: Element
    urls: list[str]  # where it was found, and where it says that it belongs
    title: str
    kind: Literal["article", "other"] | None  # what the page says that it is


def read(html: str, url: str | None = None) -> Page:
    root = parse(html)
    [body, *_] = root.findall("body")
    title = " ".join(root.findtext("head/title", "").split())
    canonical = [link.get("href", "") for link in root.findall("head/link[@rel='canonical']")[:1]]
    page = Page(body, [url or "", *canonical], title, _kind_of(root))
    etree.strip_elements(body, *_NEVER_SHOWN, with_tail=False)
    remove(filter(_is_hidden, select(body, ".//*[@hidden or @style or @aria-hidden='true']")))
    _name_by_role(body)
    base = root.find("head/base[@href]")
    _make_absolute(body, _joined(url or "", "" if base is None else base.get("href", "")))
    return page


def _kind_of(root: Element) -> Literal["article", "other"] | None:
    claims = [text_of(script) for script in root.iterfind(".//script[@type='application/ld+json']")]
    claims += [element.get("itemtype", "") for element in select(root, "//*[@itemtype]")]
    types = set(_SCHEMA_TYPE.findall(" ".join(claims)))
    if any(name.endswith(("Article", "BlogPosting")) for name in types):
        return "article"
    if types & _OTHER_TYPES:
        return "other"
    return "article" if select(root, "//meta[@property='og:type' and @content='article']") else None


def _is_hidden(element: Element) -> bool:
    if element.get("role") == "tabpanel" or element.find("math") is not None:
        return False
    if element.get("hidden", "until-found") != "until-found" or _HIDING_STYLE.search(
        element.get("style", "")
    ):
        return True
    if element.get("aria-hidden") != "true" or (length := length_of(element)) > _DECORATION_LENGTH:
        return False
    # It is left out only if a neighbour has text, which probably says the same.
    neighbours = (element.getprevious(), element.getnext())
    return not length or any(each is not None and _is_read_out(each) for each in neighbours)


def _is_read_out(element: Element) -> bool:
    return element.get("aria-hidden") != "true" and any(str(text).strip() for text in element.itertext())


def _name_by_role(body: Element) -> None:
    for element in select(body, ".//*[@role]"):
        role, level = element.get("role", ""), element.get("aria-level", "")
        if element.tag in ("a", "ol"):
            continue
        if role == "heading":
            element.tag = f"h{level}" if re.fullmatch("[1-6]", level) else "h2"
        elif role in _TAG_OF_ROLE:
            element.tag = _TAG_OF_ROLE[role]


def _make_absolute(body: Element, base: str) -> None:
    for element in body.iter("a", "img"):
        name = "href" if element.tag == "a" else "src"
        address = element.get(name, "")
        if name == "src":
            lazy = (element.get(each, "") for each in _LAZY_SOURCES)
            address = next((each for each in lazy if re.fullmatch(r"[^\s{]+", each)), address)
        address = re.sub(r"[\t\r\n]|#?:~:text=.*", "", address).strip()
        if address and not address.startswith(("https://", "http://", "#")):
            address = _joined(base, address)
        if address in ("", "#") or re.match(r"(?i)(javascript|vbscript|data|blob):", address):
            element.attrib.pop(name, "")
        else:
            element.set(name, address)


def _joined(base: str, address: str) -> str:
    try:
        return urljoin(base, address)
    except ValueError:
        return ""
