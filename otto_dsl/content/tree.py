"""Parsing HTML, and what its tags mean."""

import re
from collections.abc import Iterable
from functools import lru_cache

from lxml import etree

Element = etree._Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = frozenset(
    re.split(
        r"\s+",
        """address article aside blockquote body caption center dd details dialog div dl dt fieldset
        figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre
        search section summary table tbody td tfoot th thead tr ul""",
    )
)

# lxml holds no text that XML cannot, and the writers use these noncharacters as marks.
_UNFIT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufdd0-\ufdd7\ufffe\uffff]")
_UNFIT_REFERENCE = re.compile(
    r"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6497[6-9]|6498[0-3]|6553[45])(?!\d)"
    r"|[xX]0*(?i:[1-8bcef]|1[\da-f]|fdd[0-7]|fff[ef])(?![\da-fA-F]));?"
)


def parse(html: str) -> Element:
    """The `html` element, for a fragment too. It always has a `body`."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    fit = _UNFIT_REFERENCE.sub("", _UNFIT.sub("", html))
    # The parser drops whatever follows these end tags; a browser does not.
    fit = re.sub(r"(?i)</(body|html)\s*>", "", fit if is_document(fit) else f"<body>{fit}")
    root = etree.fromstring(fit.encode(), parser)
    if root is None:
        root = etree.Element("html")
    if root.find("body") is None:
        etree.SubElement(root, "body")
    return root


def is_document(html: str) -> bool:
    return bool(re.search(r"(?i)<(!doctype|html|head|body)[\s>]", html[:5000]))


def select(element: Element, xpath: str) -> list[Element]:
    found: list[Element] = element.xpath(xpath)  # type: ignore[assignment]
    return found


def text_of(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def length_of(element: Element) -> int:
    """How much there is to read, not counting spaces."""
    return len("".join(text_of(element).split()))


def is_within(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def remove(elements: Iterable[Element]) -> None:
    """Take elements out, but not the text that follows them."""
    for element in list(elements):
        parent, before = element.getparent(), element.getprevious()
        if parent is None:
            continue
        if element.tail and before is not None:
            before.tail = (before.tail or "") + element.tail
        elif element.tail:
            parent.text = (parent.text or "") + element.tail
        parent.remove(element)


def names_of(element: Element) -> str:
    """The words of an element's class and id, in lower case: `shareBar` and `share_bar` give "share bar"."""
    return words_in(f"{element.get('class', '')} {element.get('id', '')}")


@lru_cache(maxsize=4096)
def words_in(names: str) -> str:
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", names)).lower()
