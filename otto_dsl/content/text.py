"""A tree as plain text, with its line breaks. The markdown writer builds on this."""

import re
from collections.abc import Callable

from otto_dsl.content.tree import BLOCKS, Element, text_of

# Marks in text being gathered. A run of them becomes the widest gap among them; two breaks make a paragraph.
SPACE, BREAK, LINE, PARAGRAPH = MARKS = "\ufdd0\ufdd1\ufdd2\ufdd3"
_RUN_OF_MARKS = re.compile(f"[{MARKS}]+")
# Hints for breaking lines and for their direction, and the glyphs of icon fonts.
_UNSEEN = re.compile("[\xad\u200b\u200e\ufeff\ue000-\uf8ff]")
_EDGE_OF_FLOW = {"block": LINE, "apart": SPACE}
_SET_APART = ("button", "label", "time")
# Python's stack allows no more.
_MAX_DEPTH = 180


class TextWriter:
    def __init__(self) -> None:
        self._depth = 0
        self._keeps_lines = False
        self.writers: dict[str, Callable[[Element], str]] = {
            "br": lambda element: BREAK,
            "pre": lambda element: PARAGRAPH + code_of(element) + PARAGRAPH,
            "tr": self._row,
            **dict.fromkeys(("thead", "tbody", "tfoot"), self.inner),
            "li": self.line,
            "div": self.line,
            "dt": self.line,
            "dd": self.line,
            "annotation": lambda element: "",
        }

    def write(self, element: Element) -> str:
        return self.settled(self.element(element))

    def element(self, element: Element) -> str:
        if self._depth > _MAX_DEPTH:
            return self.text(" ".join(map(str, element.itertext())))
        tag, flow, kept_lines = element.tag, element.get("data-flow", ""), self._keeps_lines
        self._depth += 1
        self._keeps_lines = kept_lines or flow == "lines"
        if flow == "apart" and tag == "div":
            written = self.inner(element)
        elif tag in self.writers:
            written = self.writers[tag](element)
        else:
            written = self.block(element) if tag in BLOCKS else self.inner(element)
        self._depth -= 1
        self._keeps_lines = kept_lines
        edge = _EDGE_OF_FLOW.get(flow) or (SPACE if tag in _SET_APART else "")
        return edge + written + edge

    def inner(self, element: Element) -> str:
        parts = [self.text(element.text)] if element.text else []
        for child in element:
            parts.append(self.element(child))
            if child.tail:
                parts.append(self.text(child.tail))
        return "".join(parts)

    def block(self, element: Element) -> str:
        return PARAGRAPH + self.inner(element) + PARAGRAPH

    def line(self, element: Element) -> str:
        return LINE + self.inner(element) + LINE

    def text(self, text: str) -> str:
        if self._keeps_lines and "\n" in text:
            return BREAK.join(self.text(line) if line else "" for line in text.split("\n"))
        words = " ".join(text.split())
        if not words:
            return SPACE
        return SPACE * text[0].isspace() + self.words(words) + SPACE * text[-1].isspace()

    def words(self, words: str) -> str:
        return words if words.isascii() else _UNSEEN.sub("", words)

    def settled(self, gathered: str) -> str:
        return _RUN_OF_MARKS.sub(_gap, gathered.strip(MARKS))

    def _row(self, row: Element) -> str:
        return LINE + "\t".join(self.settled(self.element(cell)) for cell in row).rstrip("\t") + LINE


def on_one_line(gathered: str) -> str:
    return _RUN_OF_MARKS.sub(" ", gathered.strip(MARKS))


def code_of(element: Element) -> str:
    """Preformatted text as it is shown: highlighters end lines with tags too, and add buttons and numbers."""
    return _code_parts(element, 0).replace(f"\n{LINE}", "\n").replace(LINE, "\n").strip("\n").rstrip()


def is_line_numbers(element: Element) -> bool:
    named = re.search(r"(?i)line-?(no|num)|gutter", element.get("class", ""))
    return bool(named) and not re.search(r"[^\d\s.]", text_of(element))


def _code_parts(element: Element, depth: int) -> str:
    if depth > _MAX_DEPTH:
        return text_of(element)
    parts = [element.text or ""]
    for child in element:
        if child.tag == "br":
            parts.append("\n")
        elif child.tag != "button" and not is_line_numbers(child):
            parts.append(_code_parts(child, depth + 1))
            is_line = child.tag in ("div", "p", "li", "tr") or child.get("data-flow") == "block"
            if is_line and not parts[-1].endswith(LINE) and not (child.tail or "").startswith("\n"):
                parts.append(LINE)
        parts.append(child.tail or "")
    return "".join(parts)


def _gap(run: re.Match[str]) -> str:
    marks = run[0]
    if PARAGRAPH in marks or marks.count(BREAK) > 1:
        return "\n\n"
    return "\n" if LINE in marks or BREAK in marks else " "
