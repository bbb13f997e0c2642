"""A page as passages: each block's own text, with what is known about it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from lxml import etree

from otto_dsl.content.tree import BLOCKS, Element

_MIN_PROSE = 50
_BOILERPLATE = ("nav", "footer", "aside", "dialog")
_MIN_ENTRIES = 3
_NO_LETTER = re.compile(r"[\W_]+")
# A character of Chinese, Japanese or Korean says as much as three letters.
_SYLLABLE = re.compile("[\u3040-\ud7af]")


@dataclass(eq=False)
class Passage:
    element: Element
    is_in_frame: bool
    is_in_listing: bool = False
    letters: str = ""
    size: int = 0
    linked: int = 0  # how much of the size is in links
    _places: list[tuple[Element, str]] = field(default_factory=list)

    @property
    def is_mostly_links(self) -> bool:
        return self.linked > self.size / 2

    @property
    def is_prose(self) -> bool:
        return self.size - self.linked >= _MIN_PROSE

    def add(self, element: Element, place: str, is_link: bool) -> None:
        if text := getattr(element, place):
            added = letters(text)
            size = len(added) + 2 * len(_SYLLABLE.findall(added))
            self.letters += added
            self.size += size
            self.linked += size * is_link
            self._places.append((element, place))

    def erase(self) -> None:
        for element, place in self._places:
            setattr(element, place, None)
            if element.tag == "a" and place == "text":
                element.attrib.clear()


def letters(text: str) -> str:
    return _NO_LETTER.sub("", text).lower()


def length(passages: Iterable[Passage]) -> int:
    return sum(each.size for each in passages)


def held_by(passages: Iterable[Passage]) -> Counter[Element]:
    """How much of the passages each element holds."""
    held: Counter[Element] = Counter()
    for passage in passages:
        for element in (passage.element, *passage.element.iterancestors()):
            held[element] += passage.size
    return held


def passages_of(body: Element) -> list[Passage]:
    """Those with something to read, in the page's order."""
    passages: list[Passage] = []
    open_passages: list[Passage] = []
    links = 0
    for event, element in etree.iterwalk(body, ("start", "end")):
        step = 1 if event == "start" else -1
        links += step * (element.tag == "a" and "href" in element.attrib)
        if element.tag in BLOCKS and event == "start":
            is_in_frame = element.tag in _BOILERPLATE or (
                bool(open_passages) and open_passages[-1].is_in_frame
            )
            passages.append(Passage(element, is_in_frame))
            open_passages.append(passages[-1])
        elif element.tag in BLOCKS:
            open_passages.pop()
        if open_passages:
            open_passages[-1].add(element, "text" if event == "start" else "tail", links > 0)
    passages = [each for each in passages if each.letters]
    _mark_listings(passages)
    return passages


def _mark_listings(passages: list[Passage]) -> None:
    """A listing is several like siblings, each of several passages, with a link to another page near its top.

    Search results, feeds, products and comments are all made so; an article's sections are not.
    """
    held: dict[Element, list[Passage]] = defaultdict(list)
    for passage in passages:
        for element in (passage.element, *passage.element.iterancestors()):
            held[element].append(passage)
    entries: dict[tuple[object, ...], list[Element]] = defaultdict(list)
    for element, own in held.items():
        if len(own) > 1 and any(map(_leads_elsewhere, own[:3])):
            entries[element.getparent(), element.tag, *element.get("class", "").split()[:1]].append(element)
    for alike in entries.values():
        sizes = [length(held[entry]) for entry in alike]
        # A page's header, content and footer are siblings too, but one of them outweighs the rest.
        if len(alike) >= _MIN_ENTRIES and max(sizes) < sum(sizes) / 2:
            for entry in alike:
                for passage in held[entry]:
                    passage.is_in_listing = True


def _leads_elsewhere(passage: Passage) -> bool:
    if not passage.is_mostly_links:
        return False
    anchors = (*passage.element.iter("a"), *passage.element.iterancestors("a"))
    return any(not anchor.get("href", "#").startswith("#") for anchor in anchors)
