"""Changing a target in a command's text, and nothing else in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.repair.findings import Finding
from otto_dsl.language.model.grammar import TARGET_KEYS
from otto_dsl.language.source.document import Document
from otto_dsl.language.source.nodes import Node

_NAME = re.compile(r"[.#][A-Za-z_][\w-]*|\[[\w-]+[~|^$*]?=[^\]]*\]")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def node_at(document: Document, line: int, column: int, path: list[str]) -> Node:
    """The value at `path` in the step whose verb stands at this line and column."""
    assert document.root
    node = next(
        each
        for each in _mappings(document.root)
        if any(document.source(key)[1:3] == (line, column) for key in each.keys.values())
    )
    for key in path:
        node = node.value[key]
    return node


def edits_for(text: str, node: Node, finding: Finding) -> list[Edit] | None:
    """None if the target holds an expression, which a new target would turn into a fixed value."""
    old = text[node.start : node.end]
    if renames := finding.get("renames"):
        return [Edit(node.start, node.end, _NAME.sub(lambda name: renames.get(name[0], name[0]), old))]
    parts = finding["parts"]
    if not isinstance(node.value, dict):
        return (
            None
            if "${{" in old
            else [Edit(node.start, node.end, yaml_writer.inline(yaml_writer.target(parts)))]
        )
    replaced = [key for key in node.keys if key != "frame" and (key in TARGET_KEYS or key in parts)]
    if any("${{" in text[node.value[key].start : node.value[key].end] for key in replaced):
        return None
    return list(_replacing_pairs(text, node, replaced, parts))


def applied(text: str, edits: list[Edit]) -> str:
    for start, end, replacement in sorted(set(edits), reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def _replacing_pairs(
    text: str, mapping: Node, replaced: list[str], parts: Mapping[str, object]
) -> Iterator[Edit]:
    """The new pairs stand where the first old one stood, and the other keys stay as they are written."""
    keys = list(mapping.keys)
    first = mapping.keys[keys[0]].start
    is_flow = "{" in text[mapping.start : first]
    between = ", " if is_flow else "\n" + " " * (first - text.rfind("\n", 0, first) - 1)
    pairs = between.join(f"{key}: {yaml_writer.inline(value)}" for key, value in parts.items())
    if not replaced:
        yield Edit(first, first, pairs + between)
        return
    yield Edit(mapping.keys[replaced[0]].start, _end_of(mapping.value[replaced[0]], text), pairs)
    for key in replaced[1:]:
        end = _end_of(mapping.value[key], text)
        start = mapping.keys[key].start
        before = _end_of(mapping.value[keys[keys.index(key) - 1]], text)
        yield Edit(before if is_flow else text.rfind("\n", 0, start), end, "")


def _end_of(node: Node, text: str) -> int:
    """A block's own end is the start of whatever follows it, past any comments."""
    if isinstance(node.value, str) or text[node.start] in "[{":
        return node.end
    children = list(node.value.values()) if isinstance(node.value, dict) else node.value
    return _end_of(children[-1], text)


def _mappings(node: Node) -> Iterator[Node]:
    if isinstance(node.value, dict):
        yield node
    if not isinstance(node.value, str):
        for child in node.value.values() if isinstance(node.value, dict) else node.value:
            yield from _mappings(child)


def written(text: str, node: Node) -> str:
    """The value as it is in the file, on one line."""
    return " ".join(text[node.start : _end_of(node, text)].split())
