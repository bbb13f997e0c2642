"""HTML reduced to what a reader gets from it, in plain tags with absolute addresses."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import urljoin

from lxml import etree

from otto_dsl.content.tree import Element, length_of, parse, remove, select, text_of

_UNREAD = re.split(
    r"\s+", "script style template noscript svg canvas object embed select datalist textarea title rp noframes"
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
_HIDING_STYLE = re.compile(r"(?i)(?<![\w-])display\s*:\s*none")
_ARTICLE_TYPE = re.compile(r'(?:"@type"\s*:[\s\["]*|schema\.org/)\w*(?:Article|BlogPosting)')
# More than this under aria-hidden is no decoration: pages put it on everything behind a dialog.
_DECORATION_LENGTH = 200


@dataclass
class Page:
    body: Element
    title: str
    says_it_is_an_article: bool


def read(html: str, url: str | None = None) -> Page:
    root = parse(html)
    [body, *_] = root.findall("body")
    page = Page(body, " ".join(root.findtext("head/title", "").split()), _says_it_is_an_article(root))
    _fill_slots(body)
    etree.strip_elements(body, *_UNREAD, with_tail=False)
    remove(filter(_is_hidden, select(body, ".//*[@hidden or @style or @aria-hidden='true']")))
    _name_by_role(body)
    base = root.find("head/base[@href]")
    _make_absolute(body, _joined(url or "", "" if base is None else base.get("href", "")))
    return page


def _says_it_is_an_article(root: Element) -> bool:
    claims = [text_of(script) for script in root.iterfind(".//script[@type='application/ld+json']")]
    claims += [element.get("itemtype", "") for element in select(root, "//*[@itemtype]")]
    og_type = select(root, "//meta[@property='og:type' and @content='article']")
    return bool(og_type) or any(map(_ARTICLE_TYPE.search, claims))


def _fill_slots(body: Element) -> None:
    """Show each declarative shadow root in its host, with the host's children in their slots."""
    for shadow in select(body, ".//template[@shadowrootmode]"):
        host = shadow.getparent()
        assert host is not None
        slots = {slot.get("name", ""): slot for slot in reversed(list(shadow.iter("slot")))}
        remove([shadow])
        given: dict[str, Element] = {}
        if (host.text or "").strip():
            given[""] = etree.Element("span")
            given[""].text = host.text
        for child in list(host):
            name, tail = child.get("slot", ""), child.tail
            child.tail = None
            given.setdefault(name, etree.Element("span")).append(child)
            if tail and (tail.strip() or not name):
                etree.SubElement(given.setdefault("", etree.Element("span")), "span").text = tail
        for name in given.keys() & slots.keys():
            slots[name].text = None
            slots[name][:] = [given[name]]
        shadow.tag, shadow.tail, host.text = "span", None, None
        host.append(shadow)


def _is_hidden(element: Element) -> bool:
    if element.get("role") == "tabpanel" or element.find("math") is not None:
        return False
    if element.get("hidden", "until-found") != "until-found" or _HIDING_STYLE.search(element.get("style", "")):
        return True
    if element.get("aria-hidden") != "true" or (length := length_of(element)) > _DECORATION_LENGTH:
        return False
    # It is said another way close by, or it is all that is said there.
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
        address = (element.get("data-src") if name == "src" else None) or element.get(name, "")
        address = re.sub(r"[\t\r\n]", "", address).strip()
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
