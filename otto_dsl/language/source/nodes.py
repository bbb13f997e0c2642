"""YAML as it was written: every scalar is still text, and every node has its position."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field
from typing import Any

from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError
from otto_dsl.language.source.expression_mask import mask, unmask
from otto_dsl.language.source.libyaml import CParser, MarkedYAMLError
from otto_dsl.language.source.yaml_fixes import quoted

_TEXT_TAG = "tag:yaml.org,2002:str"
_WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in {"null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
# No more than JSON's numbers: 0123456, 1_000, 0x1F and 12:30 are text.
_NUMBER = re.compile(r"-?(?:(0|[1-9][0-9]{0,99})|(?:0|[1-9][0-9]*)?\.[0-9]+(?:[eE][-+]?[0-9]+)?)")


@dataclass(slots=True, eq=False)
class Node:
    value: Any  # text, a list of nodes, or a dict of them
    start: int
    end: int
    is_plain: bool = False  # a scalar without quotes
    keys: dict[str, Node] = field(default_factory=dict)
    is_reported: bool = False  # it has an error, so no more are reported for it
    size: int = 1  # counting each alias in full
    height: int = 0

    @property
    def is_null(self) -> bool:
        return self.is_plain and _WORDS.get(self.value, False) is None

    def at(self, *path: str) -> Node | None:
        """The node under these keys, if there is one."""
        if not path:
            return self
        return self.value[path[0]].at(*path[1:]) if path[0] in self.keys else None

    def data(self) -> Any:
        """What the node is as plain data."""
        if isinstance(self.value, dict):
            return {key: child.data() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.data() for child in self.value]
        return plain_value(self.value) if self.is_plain else self.value


def plain_value(text: str) -> Any:
    """The value of a scalar without quotes, where any data is allowed."""
    if number := _NUMBER.fullmatch(text):
        return int(text) if number[1] else float(text) if math.isfinite(float(text)) else text
    return _WORDS.get(text, text)


@dataclass
class Mistake:
    """Valid YAML that does not mean what its author wanted. `fix` replaces the text from `start` to `end`."""

    start: int
    end: int
    code: str
    message: str
    fix: str | None = None
    hint: str | None = None


class TooLarge(Exception):
    def __init__(self, position: int, error: CommandError) -> None:
        self.position, self.error = position, error


def _too_deep() -> CommandError:
    return limits.exceeded("The nesting", limits.NESTING_DEPTH, "levels")


class Composer:
    """Builds nodes from the parser's events. Raises `MarkedYAMLError`, and `TooLarge`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._parser = CParser(mask(text))
        self._anchors: dict[str, Node] = {}
        self._unused: dict[str, Node] = {}
        self._count = 0
        self.mistakes: list[Mistake] = []

    def root(self) -> Node:
        documents = []
        while (kind := type(self._next()).__name__) != "StreamEndEvent":
            if kind == "DocumentStartEvent":
                documents.append(self._node(self._next(), 0))
        root, *others = [each for each in documents if not each.is_null] or [Node("", 0, 0, True)]
        for other in others[:1]:
            hint = "Remove the --- line, or put what follows it in a file of its own."
            self._report(
                other, "invalid_yaml", "A file holds one command, but a second part starts here", hint=hint
            )
        for name, node in self._unused.items():
            self._misread(node, f"&{name} is read as a label and not as text, and nothing refers to it")
        return root

    def _next(self) -> Any:
        try:
            return self._parser.get_event()
        except MarkedYAMLError as error:
            # The parser looks ahead, so it may reach its own, higher limit first.
            if "nesting depth" in str(error.problem) and error.problem_mark:
                raise TooLarge(error.problem_mark.index, _too_deep()) from None
            raise

    def _node(self, event: Any, depth: int) -> Node:
        kind, start, counted = type(event).__name__, event.start_mark.index, self._count
        node = Node("", start, event.end_mark.index)
        if kind == "AliasEvent":
            return self._aliased(event.anchor, node, depth)
        self._count_node(node, depth)
        if kind == "ScalarEvent":
            node.value, node.is_plain = unmask(event.value, event.style), not event.style
        else:
            children = []
            while not type(closing := self._next()).__name__.endswith("EndEvent"):
                children.append(self._node(closing, depth + 1))
            node.end = closing.end_mark.index
            node.size, node.height = self._count - counted, 1 + max((c.height for c in children), default=0)
            node.value = (
                children if kind == "SequenceStartEvent" else self._pairs(node, children, event.flow_style)
            )
        if event.tag == _TEXT_TAG:
            node.is_plain = False
        elif event.tag:
            self._misread(node, "A value that starts with ! needs quotes")
        if event.anchor:
            self._anchors[event.anchor] = node
            if node.is_plain:
                self._unused[event.anchor] = node
        return node

    def _count_node(self, node: Node, depth: int, position: int | None = None) -> None:
        self._count += node.size + (len(node.value) // 1000 if position else 0)
        if self._count > limits.YAML_NODES:
            error = limits.exceeded("The file, with its aliases written out,", limits.YAML_NODES, "values")
            raise TooLarge(position or node.start, error)
        if depth + node.height > limits.NESTING_DEPTH:
            raise TooLarge(position or node.start, _too_deep())

    def _aliased(self, name: str, place: Node, depth: int) -> Node:
        if name not in self._anchors:
            self._misread(place, f"*{name} refers to a label &{name}, and there is none above it")
            return place
        self._unused.pop(name, None)
        self._count_node(self._anchors[name], depth, place.start)
        return self._anchors[name]

    def _pairs(self, mapping: Node, children: list[Node], is_flow: bool) -> dict[str, Node]:
        pairs: dict[str, Node] = {}
        merged: list[Node] = []
        previous = None
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.value, str):
                self._mapping_as_key(mapping, key)
            elif is_flow and value.start == value.end and ":" not in self._text[key.end : value.start + 1]:
                self._word_without_value(mapping, key, previous)
            elif key.value == "<<" and key.is_plain:
                merged += value.value if isinstance(value.value, list) else [value]
            elif key.value in pairs:
                first_line = self._text.count("\n", 0, mapping.keys[key.value].start) + 1
                hint = f"Keep this one or the one on line {first_line}. A new step starts with a dash."
                self._report(key, "repeated_key", f'"{key.value}" is given twice', hint=hint)
            else:
                mapping.keys[key.value], pairs[key.value], previous = key, value, value
        for other in merged:
            if not isinstance(other.value, dict):
                self._report(
                    other, "invalid_yaml", "<< takes the *label of a mapping", hint="Remove the line."
                )
            for name, key in other.keys.items():
                mapping.keys.setdefault(name, key)
                pairs.setdefault(name, other.value[name])
        return pairs

    def _mapping_as_key(self, mapping: Node, key: Node) -> None:
        written = self._text[mapping.start : mapping.end]
        self.mistakes = [mistake for mistake in self.mistakes if mistake.start < mapping.start]
        if written.startswith("{{"):
            self._report(
                mapping, "missing_dollar", "An expression needs a $ before its braces", f"${written}"
            )
        else:
            self._report(
                mapping, "invalid_yaml", "A name is needed before the colon", hint="Put it in quotes."
            )

    def _word_without_value(self, mapping: Node, key: Node, previous: Node | None) -> None:
        if re.match(r"\w+[:=](?!//)", key.value):
            fix = re.sub("[:=]", ": ", key.value, count=1)
            self._report(key, "misread_yaml", "A name needs a colon and a space after it", fix)
        elif previous and previous.is_plain and previous.start < key.start:
            if previous.is_reported and self.mistakes[-1].start == previous.start:
                self.mistakes.pop()  # the value has another comma
            previous.end = key.end
            fix = quoted(self._text[previous.start : key.end])
            self._report(
                previous, "misread_yaml", "Inside { }, a comma ends the value unless it is in quotes", fix
            )
        elif not mapping.is_reported:
            hint = "Inside { }, write name: value. If the braces are part of a text, put it all in quotes."
            self._report(key, "misread_yaml", f'"{key.value}" has no value', hint=hint)
        mapping.is_reported = mapping.is_reported or key.is_reported

    def _misread(self, node: Node, message: str) -> None:
        self._report(node, "misread_yaml", message, quoted(self._text[node.start : node.end].split("\n")[0]))

    def _report(
        self, node: Node, code: str, message: str, fix: str | None = None, hint: str | None = None
    ) -> None:
        node.is_reported = True
        self.mistakes.append(Mistake(node.start, node.end, code, message, fix, hint))
