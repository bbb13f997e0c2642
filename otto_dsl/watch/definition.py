"""A watch as its YAML file describes it: reading that file, and finding its mistakes."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from otto_dsl.core.errors import CommandError, Source
from otto_dsl.formats import writers
from otto_dsl.language.compiler import scalars
from otto_dsl.language.compiler.context import Form, Reader
from otto_dsl.language.compiler.dispatch import FORMS, mapping_of
from otto_dsl.language.compiler.schema_check import SchemaCheck
from otto_dsl.language.expressions.template import Template
from otto_dsl.language.model import folders
from otto_dsl.language.source.diagnostics import Problem, errors_in
from otto_dsl.language.source.document import Document
from otto_dsl.language.source.nodes import Node
from otto_dsl.watch.schedule import Schedule, parse_at, parse_every
from otto_dsl.watch.schema import DEFAULT_KEEP_DAYS, VERSION, WATCH, watch_schema

_SCHEMA = SchemaCheck(watch_schema())


class InputValue(NamedTuple):
    data: Any
    text: str | None  # as it was written, unless it is a list, a mapping or null


@dataclass(frozen=True, kw_only=True)
class Watch:
    """`schema.py` explains each field."""

    name: str
    command: str
    input: dict[str, InputValue]
    schedule: Schedule
    key: list[str]
    ignore: list[str]
    when: Template | None
    out: Path | None
    force: bool
    allow_writes: bool
    keep_days: int
    profile: str | None
    commands: list[str]
    folder: Path
    sources: dict[str, Source]  # where each key is in the file


def is_file(command: str) -> bool:
    return command.lower().endswith(folders.SUFFIXES)


def load(path: Path, content: bytes | None = None) -> Watch:
    """With `content`, the watch that the file would hold."""
    watch, problems = parse(path, content)
    if watch is None:
        first = errors_in(problems)[0]
        source = first.source if content is None else None
        raise CommandError("invalid_watch", f"{first.message}.", hint=first.hint, source=source)
    return watch


def parse(path: Path, content: bytes | None = None) -> tuple[Watch | None, list[Problem]]:
    """The watch is None if the file has errors."""
    read = folders.read_file(path) if content is None else content
    if not isinstance(read, bytes):
        message = f"The file cannot be read: {read or 'it is not there'}"
        return None, [Problem(Source(str(path), 1, 1), "unreadable_file", message, "Check its name.")]
    reader = Reader(document := Document(read, str(path)), _FORMS, {})
    reader.names = {"old", "new"}
    keys = _read_keys(reader, document.root) if document.root else {}
    _SCHEMA.validate(document)
    if not document.root or errors_in(document.problems):
        return None, document.problems
    folder = _absolute(path.parent, keys.get("folder", ""))
    watch = Watch(
        name=path.stem,
        command=keys["watch"],
        input=keys.get("input", {}),
        schedule=Schedule(keys.get("every"), keys.get("at"), keys.get("timezone")),
        key=keys.get("key", []),
        ignore=keys.get("ignore", []),
        when=keys.get("when"),
        out=_absolute(folder, keys["out"]) if "out" in keys else None,
        force=keys.get("force", False),
        allow_writes=keys.get("allowWrites", False),
        keep_days=keys.get("keepDays", DEFAULT_KEEP_DAYS),
        profile=keys.get("profile"),
        commands=[str(_absolute(folder, each)) for each in keys.get("commands", [])],
        folder=folder,
        sources=reader.located(document.root, keys).sources,
    )
    return watch, document.problems


def _absolute(folder: Path, name: str) -> Path:
    return Path(os.path.abspath(folder / os.path.expanduser(name)))


def _read_keys(reader: Reader, root: Node) -> dict[str, Any]:
    if (version := root.at("version")) and version.value != str(VERSION):
        message = f"This otto reads watches of version {VERSION} only"
        reader.report(version, "invalid_value", message, "Upgrade otto, or add the watch again.")
        return {}
    if notify := root.keys.pop("notify", None):
        del root.value["notify"]
        # Without the text of the line, which may hold the secret.
        source = reader.source(notify)._replace(text="")
        message = "Notification addresses are secrets, so they are not kept in this file"
        hint = "Remove `notify`, and give the address to `otto watch add --replace --notify`."
        reader.document.report(source, "unknown_key", message, hint)
    known = reader.known_entries(root, "the file", "A watch", WATCH["properties"], WATCH["required"])
    keys = {key: reader.follow(WATCH["properties"][key], node, key) for key, node in known.items()}
    for name, node, _ in reader.unknown_names:
        hint = f"Write new.{name} for a row's value now, or old.{name} for its value before."
        reader.report(node, "unknown_name", f'Nothing is called "{name}" here', hint, name)
    if "every" in keys and "at" in keys:
        message = "A watch cannot have both `every` and `at`"
        reader.report(root.keys["at"], "conflicting_keys", message, "Keep one of them.")
    if keys.get("out") and writers.format_of(Path(keys["out"])) not in writers.APPENDABLE:
        reader.wrong_kind(known["out"], "out", "a .csv, .xlsx or .ndjson file")
    return keys


def _watched(reader: Reader, node: Node, name: str) -> str | None:
    if (text := scalars.literal(reader, node, name)) is not None:
        site, command_id = folders.split_call(text, "")
        if not is_file(text) and not (folders.is_site_name(site) and command_id):
            reader.wrong_kind(node, name, "SITE/COMMAND, or the path of a .yaml file")
    return text


def _input(reader: Reader, node: Node, name: str) -> InputValue:
    return InputValue(node.data(), node.value if isinstance(node.value, str) and not node.is_null else None)


def _literals(reader: Reader, node: Node, name: str) -> list[str | None]:
    items = node.value if isinstance(node.value, list) else [node]
    return [scalars.literal(reader, item, name) for item in items]


def _schedule_form(check: Callable[[str], object]) -> Form:
    def compile_value(reader: Reader, node: Node, name: str) -> str | None:
        if (text := scalars.literal(reader, node, name)) is not None:
            try:
                check(text)
            except CommandError as error:
                reader.report(node, "invalid_value", error.message, error.hint)
        return text

    return compile_value


_FORMS = FORMS | {
    "count": scalars.number,
    "watched": _watched,
    "inputs": mapping_of(_input),
    "interval": _schedule_form(parse_every),
    "times": _schedule_form(parse_at),
    "literals": _literals,
}
