"""Changing one part of a YAML file, and leaving the rest as it is written, with its comments.

A value is given as YAML text. Each function reads its own result back, and refuses the edit unless the data
is exactly what was meant. So an unusual layout, or an alias, gives an error and never a wrong file.
"""

import re
import textwrap
from typing import Any

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.core.errors import CommandError
from otto_dsl.language.compiler.fields import UNLIKELY_FIELDS
from otto_dsl.language.source.document import Document
from otto_dsl.language.source.nodes import Node
from otto_dsl.language.source.yaml_fixes import quoted

# The keys and list positions that lead to a value.
DataPath = tuple[str | int, ...]

_FLOW_START = re.compile(r"(&\S+\s+)?[\[{]")


def parse(text: str) -> Node:
    document = Document(text, "")
    if document.problems or document.root is None:
        problem = document.problems[0]
        raise CommandError("invalid_command", f"{problem.message}.", hint=problem.hint or "Correct the YAML.")
    return document.root


def node_at(root: Node, path: DataPath) -> Node:
    for part in path:
        root = root.value[part]
    return root


def written(text: str, node: Node) -> str:
    """A value's YAML, without the indent that it has in the file."""
    first, *rest = text[node.start : end_of(text, node)].split("\n")
    if _is_block(text, node):
        return textwrap.dedent("\n".join([" " * _column(text, node.start) + first, *rest]))
    return "\n".join([first, *([textwrap.indent(textwrap.dedent("\n".join(rest)), "  ")] if rest else [])])


def as_item(text: str, node: Node) -> str:
    """A value's YAML, as an item of a list."""
    return "- " + written(text, node).replace("\n", "\n  ")


def end_of(text: str, node: Node) -> int:
    """A block's own end lies past the comments and blank lines that follow it."""
    end = node.start + len(text[node.start : node.end].rstrip())
    if not _is_block(text, node):
        return end
    while text[(line := _line_start(text, end)) : end].lstrip().startswith("#"):
        end = len(text[:line].rstrip())
    last = end_of(text, list(node.value.values() if isinstance(node.value, dict) else node.value)[-1])
    # An alias has the position of its anchor, further up.
    return last if last >= line else end


def set_entry(text: str, path: DataPath, key: str, value: str) -> str:
    """Give the mapping at `path` this key. A new one comes last."""
    root = parse(text)
    mapping, entry = node_at(root, path), _entry(key, value)
    expected = root.data()
    _data_at(expected, path)[key] = parse(f"{entry}\n").data()[key]
    first = next(iter(mapping.keys.values()), mapping)
    entry = entry.replace("\n", "\n" + " " * _column(text, first.start))
    old = mapping.value.get(key)
    if old and "#" in text[mapping.keys[key].end : old.start]:
        # A comment stands between the key and its value.
        start, end = old.start, end_of(text, old)
        entry = textwrap.indent(value, " " * _column(text, start)).lstrip()
    elif old:
        start = mapping.keys[key].start
        end = end_of(text, old) if old.start > start else _line_end(text, start)
    elif _is_block(text, mapping):
        start = end = _line_end(text, end_of(text, mapping))
        entry = "\n" + " " * _column(text, first.start) + entry
    else:
        start = end = end_of(text, list(mapping.value.values())[-1]) if mapping.value else mapping.start + 1
        entry = f", {entry}" if mapping.value else entry
    return _checked(text[:start] + entry + text[end:], expected)


def remove_entry(text: str, path: DataPath, key: str) -> str:
    root = parse(text)
    mapping, expected = node_at(root, path), root.data()
    del _data_at(expected, path)[key]
    keys = list(mapping.keys)
    at, start, end = keys.index(key), mapping.keys[key].start, end_of(text, mapping.value[key])
    if _is_block(text, mapping) and not text[_line_start(text, start) : start].strip():
        start, end = _line_start(text, start), _line_end(text, end) + 1
    elif at:
        start = end_of(text, mapping.value[keys[at - 1]])
    elif keys[1:]:
        end = mapping.keys[keys[1]].start
    return _checked(text[:start] + text[end:], expected)


def rename_keys(text: str, path: DataPath, names: dict[str, str]) -> str:
    """All at once, so that two keys can swap their names."""
    root = parse(text)
    keys, expected = node_at(root, path).keys, root.data()
    mapping = _data_at(expected, path)
    renamed = {names.get(key, key): value for key, value in mapping.items()}
    mapping.clear()
    mapping.update(renamed)
    for old in reversed([key for key in keys if key in names]):
        text = text[: keys[old].start] + _key(names[old]) + text[keys[old].end :]
    return _checked(text, expected)


def insert_items(text: str, path: DataPath, index: int, items: str) -> str:
    """`items` is a YAML list. The list at `path` may be empty, or absent."""
    root, new = parse(text), parse(f"{items}\n").data()
    holder, key = node_at(root, path[:-1]), str(path[-1])
    found = holder.value.get(key)
    old = found.value if found and isinstance(found.value, list) else []
    if not (found and old and _is_block(text, found)):
        lines = [as_item(text, each) for each in old]
        return set_entry(text, path[:-1], key, "\n".join([*lines[:index], items, *lines[index:]]))
    expected = root.data()
    _data_at(expected, path)[index:index] = new
    text = text if text.endswith("\n") else f"{text}\n"
    spans = _item_spans(text, found)
    at = spans[index - 1][1] if index else spans[0][0]
    lines = [textwrap.indent(items, " " * _column(text, found.start)), "\n"]
    return _checked("".join([text[:at], *lines, text[at:]]), expected)


def remove_item(text: str, path: DataPath, index: int) -> str:
    """The comment lines just above the item go with it."""
    root = parse(text)
    found, expected = node_at(root, path), root.data()
    del _data_at(expected, path)[index]
    if len(found.value) == 1:
        return set_entry(text, path[:-1], str(path[-1]), "[]")
    start, end = _item_spans(text, found)[index]
    return _checked(text[:start] + text[end:], expected)


def swap_items(text: str, path: DataPath, index: int) -> str:
    """Swap an item with the next. Each keeps the comment lines just above it."""
    text = text if text.endswith("\n") else f"{text}\n"
    root = parse(text)
    expected = root.data()
    items = _data_at(expected, path)
    items[index : index + 2] = items[index + 1], items[index]
    (a, b), (c, d) = _item_spans(text, node_at(root, path))[index : index + 2]
    return _checked(text[:a] + text[c:d] + text[b:c] + text[a:b] + text[d:], expected)


def _entry(key: str, value: str) -> str:
    name = key if key.isidentifier() else _key(key)
    as_document = Document(value, "").root
    if as_document and _is_block(value, as_document):
        return f"{name}:\n{textwrap.indent(value, '  ')}"
    return f"{name}: {value}"


def _key(name: str) -> str:
    """Lint takes a field with the name of a step's option for a mistake, unless it has quotes."""
    return quoted(name) if name in UNLIKELY_FIELDS else yaml_writer.inline(yaml_writer.Written(name))


def _item_spans(text: str, items: Node) -> list[tuple[int, int]]:
    """Whole lines."""
    spans: list[tuple[int, int]] = []
    for item in items.value:
        floor = spans[-1][1] if spans else 0
        start = _line_start(text, max(text.rfind("-", 0, item.start), 0))
        while start > floor and text[(above := _line_start(text, start - 1)) : start].lstrip().startswith(
            "#"
        ):
            start = above
        spans.append((start, _line_end(text, end_of(text, item)) + 1))
    return spans


def _checked(text: str, expected: Any) -> str:
    document = Document(text, "")
    if document.problems or not document.root or document.root.data() != expected:
        raise CommandError("edit_not_possible", "otto cannot make this change without changing more.")
    return text


def _data_at(data: Any, path: DataPath) -> Any:
    for part in path:
        data = data[part]
    return data


def _is_block(text: str, node: Node) -> bool:
    return not isinstance(node.value, str) and bool(node.value) and not _FLOW_START.match(text, node.start)


def _line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def _line_end(text: str, position: int) -> int:
    return f"{text}\n".index("\n", position)


def _column(text: str, position: int) -> int:
    return position - _line_start(text, position)
