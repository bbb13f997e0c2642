"""HTML without what only a browser needs."""

import re

from lxml import etree

from otto_dsl.content.tree import BLOCKS, Element, is_document, parse, remove, select, text_of

_CODE = ("script", "style", "noscript", "object", "embed", "applet")
_LOADING_HINTS = "//link[not(@rel='canonical' or @rel='next' or @rel='prev')] | //meta[@http-equiv]"
_PRIVATE_VALUES = (
    "//input[translate(@type,'PASWORDHIEN','paswordhien')='password' or @type='hidden']/@value"
    " | //meta[contains(@name,'token') or contains(@name,'srf')]/@content"
)
_NOISE = re.compile(r"on[a-z]+|style|srcdoc|nonce|integrity")
_SCRIPT_ADDRESS = re.compile(r"(?i)(javascript|vbscript):")
_ADDRESSES = ("href", "src", "action", "formaction", "xlink:href")
_MEANINGFUL_TAGS = BLOCKS | set(
    re.split(r"\s+", "a b br code del em i img ins kbd mark q s samp strong sub sup time")
)
_MEANINGFUL_ATTRIBUTES = ("href", "src", "alt", "colspan", "rowspan", "start", "datetime", "lang")


def without_code(html: str) -> str:
    """Drops scripts, styles, handlers and drawings. Ids, classes, roles and data attributes stay."""
    root = parse(html)
    etree.strip_elements(root, *_CODE, with_tail=False)
    remove(select(root, _LOADING_HINTS))
    remove(select(root, "//svg/*[not(self::title or descendant-or-self::text or descendant-or-self::a)]"))
    for value in select(root, _PRIVATE_VALUES):
        del value.getparent().attrib[value.attrname]  # type: ignore[union-attr, attr-defined]
    for element in root.iter():
        _clean_attributes(element)
    _squeeze_spaces(root)
    if is_document(html) and not html.startswith("<body"):
        return f"<!DOCTYPE html>\n{_html_of(root)}"
    [body] = select(root, "body[1]")
    return _html_of(body) if html.startswith("<body") else _html_of(body)[len("<body>") : -len("</body>")]


def bare_html(content: Element) -> str:
    """Only the tags and attributes that carry meaning, as one `article`."""
    for element in content.iterdescendants():
        if element.tag not in _MEANINGFUL_TAGS:
            element.tag = "div" if element.get("data-flow") == "block" else "span"
        if element.get("data-flow") == "apart":
            element.tail = f" {element.tail or ''}"
    content.tag = "article"
    for element in reversed(list(content.iter())):
        kept = {name: value for name in _MEANINGFUL_ATTRIBUTES if (value := element.get(name)) is not None}
        element.attrib.clear()
        element.attrib.update(list(kept.items()))
        if element.tag == "div" and not (element.text or "").strip() and not (element.tail or "").strip():
            is_wrapper = all(child.tag in BLOCKS and not (child.tail or "").strip() for child in element)
            element.tag = "span" if is_wrapper and len(element) < 2 else "div"
    remove(each for each in content.iter("p", "li", "a") if not len(each) and not text_of(each).strip())
    etree.strip_tags(content, "span")
    _squeeze_spaces(content)
    return _html_of(content)


def _clean_attributes(element: Element) -> None:
    for name, value in element.items():
        is_script = name in _ADDRESSES and _SCRIPT_ADDRESS.match("".join(str(value).split()))
        if is_script or _NOISE.fullmatch(str(name)):
            del element.attrib[name]
        elif name in _ADDRESSES and (embedded := re.match(r"data:[\w/+.-]*", str(value))):
            element.set(name, f"{embedded[0]},")


def _squeeze_spaces(root: Element) -> None:
    exact = {inner for outer in root.iter("pre", "textarea", "code") for inner in outer.iter()}
    for element in root.iter():
        if element.text and element not in exact:
            element.text = _squeezed(element.text)
        if element.tail and element.getparent() not in exact:
            element.tail = _squeezed(element.tail)


def _squeezed(text: str) -> str:
    return re.sub(r"[ \t\r\n]{2,}", lambda run: "\n" if "\n" in run[0] else " ", text)


def _html_of(element: Element) -> str:
    return etree.tostring(element, method="html", encoding="unicode", with_tail=False)
