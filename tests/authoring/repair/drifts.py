"""Seeded redesigns of a page. Each changes every element of a kind alike, as a change to a template does."""

from __future__ import annotations

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

import lxml.html
from lxml.html import HtmlElement

_TABLE_PARTS = ("table", "tbody", "tr", "td", "th")
_OTHER_TAGS = {
    "div": ["section", "article"],
    "span": ["small", "em", "b"],
    "h3": ["h2", "h4", "div"],
    "p": ["div"],
    "cite": ["span"],
    "button": ["span"],
}


class Parts(NamedTuple):
    """The elements that a command reads, as CSS over the whole page."""

    rows: str
    fields: dict[str, str]


class Page:
    def __init__(self, html: str, parts: Parts, random: Random) -> None:
        self.root = lxml.html.document_fromstring(html)
        self.random = random
        self.removed: str | None = None
        self.rows = self.root.cssselect(parts.rows)
        self.values = {name: self.root.cssselect(css) for name, css in parts.fields.items()}

    def some_kinds(self, allowed: Callable[[HtmlElement], object]) -> list[list[HtmlElement]]:
        """About half of the kinds of element that lead from the list to its values, and one at least."""
        shared = set.intersection(*(set(row.iterancestors()) for row in self.rows))
        kinds: dict[tuple[str, str], dict[HtmlElement, None]] = {}
        for value in (each for column in self.values.values() for each in column):
            for element in (value, *value.iterancestors()):
                if element not in shared and allowed(element):
                    kinds.setdefault((element.tag, element.get("class", "")), {})[element] = None
        return [list(kinds[kind]) for kind in self.random.sample(sorted(kinds), (len(kinds) + 1) // 2)]

    def new_name(self) -> str:
        return "x" + "".join(self.random.choices("abcdefghijklmnopqrstuvwxyz0123456789", k=6))


def rename_classes(page: Page) -> None:
    """Seven in ten of all classes and test ids, in the style sheets too."""
    elements = page.root.xpath("//*[@class or @data-testid]")
    known = {name for each in elements for name in (*each.classes, each.get("data-testid", ""))}
    names = {name: page.new_name() for name in sorted(known) if name and page.random.random() < 0.7}
    for element in elements:
        for attribute in {"class", "data-testid"}.intersection(element.attrib):
            element.set(attribute, " ".join(names.get(name, name) for name in element.get(attribute).split()))
    for style in page.root.iter("style"):
        style.text = re.sub(r"(?<=\.)[\w-]+", lambda name: names.get(name[0], name[0]), style.text or "")


def add_wrappers(page: Page) -> None:
    for kind in page.some_kinds(lambda each: each.tag not in _TABLE_PARTS):
        name = page.new_name()
        for element in kind:
            wrapper = element.makeelement("div" if element.tag in ("div", "p") else "span", {"class": name})
            wrapper.tail, element.tail = element.tail, None
            element.addprevious(wrapper)
            wrapper.append(element)


def swap_tags(page: Page) -> None:
    for kind in page.some_kinds(lambda each: each.tag in _OTHER_TAGS):
        tag = page.random.choice(_OTHER_TAGS[kind[0].tag])
        for element in kind:
            element.tag = tag


def reorder_siblings(page: Page) -> None:
    """Inside the rows, and outside the values."""
    around_rows = {each for row in page.rows for each in row.iterancestors()}
    values = {inner for column in page.values.values() for each in column for inner in each.iter()}
    for kind in page.some_kinds(lambda each: len(each) > 1 and each not in around_rows | values):
        for element in kind:
            element[:] = reversed(element)


def remove_field(page: Page) -> None:
    page.removed = page.random.choice(sorted(page.values.keys() - {"title", "link"}))
    for element in page.values[page.removed]:
        element.drop_tree()


DRIFTS = {
    "classes renamed": [rename_classes],
    "wrappers added": [add_wrappers],
    "tags swapped": [swap_tags],
    "siblings reordered": [reorder_siblings],
    "all four at once": [reorder_siblings, swap_tags, add_wrappers, rename_classes],
    "a field removed": [remove_field],
}


def drifted(html: str, parts: Parts, drift: str, seed: int) -> tuple[str, str | None]:
    """The changed page, and the name of the field that it no longer has, if any."""
    page = Page(html, parts, Random(f"{drift} {seed}"))
    for change in DRIFTS[drift]:
        change(page)
    return lxml.html.tostring(page.root.getroottree(), encoding="unicode"), page.removed
