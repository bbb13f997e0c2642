"""What every part of the compiler shares: the names in scope, and how nodes are read and reported."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from otto_dsl.core.errors import Source, did_you_mean
from otto_dsl.language.expressions.located import Located
from otto_dsl.language.expressions.template import Template
from otto_dsl.language.model.aria_roles import ROLES
from otto_dsl.language.model.grammar import Schema
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Verbs
from otto_dsl.language.source.document import Document
from otto_dsl.language.source.nodes import Node
from otto_dsl.language.values.conversions import kind_of
from otto_dsl.language.values.synonyms import nearest

GLOBAL_NAMES = frozenset(("input", "authMode", "page", "now"))
_PAGE_KEYS = ("url", "title")
MAX_NAMES_COMPARED = 200  # when looking for a misspelling
_WHAT_TO_ADD = {
    "description": "and a sentence on what the command does",
    "steps": "and the steps under it, each after a dash",
    "type": "string for text; or number, boolean, array or object",
}

# Compiles the value of the named key. On a mistake it reports, and gives None.
Form = Callable[["Reader", Node, str], Any]


class Reference(NamedTuple):
    """A step that names a command or a hook, with the values that it passes."""

    step: Step
    place: Node
    arguments: Node | None
    values: dict[str, Any]  # the arguments compiled, if they are written out
    in_test: bool


class Reader:
    def __init__(self, document: Document, forms: Mapping[str, Form], verbs: Verbs) -> None:
        self.document = document
        self.verbs = verbs
        self._forms = forms
        self.names = set(GLOBAL_NAMES)
        self.inputs: Collection[str] | None = None  # None where any input may be given
        self.shapes: dict[str, Collection[str]] = {}  # each with its keys
        self.step_options: Collection[str] = ()  # those of the step being read
        self.in_test = False
        self.references: list[Reference] = []
        self.addresses: list[tuple[str, Node]] = []
        self.unknown_names: list[tuple[str, Node, frozenset[str]]] = []

    # Reporting

    def source(self, node: Node) -> Source:
        return self.document.span(node.start, node.end)

    def report(self, node: Node, code: str, message: str, hint: str | None, word: str | None = None) -> None:
        if not node.is_reported:
            self.document.report(self.document.source(node, word), code, message, hint)

    def warn(self, node: Node, code: str, message: str, hint: str, word: str | None = None) -> None:
        self.document.report(self.document.source(node, word), code, message, hint, "warning")

    def rewrite(self, node: Node, replacement: str) -> str:
        return self.document.rewritten(node.start, node.end, replacement)

    def written(self, node: Node) -> str:
        return self.document.text[node.start : node.end]

    def wrong_kind(self, node: Node, name: str, wanted: str, hint: str | None = None) -> None:
        if node.is_plain and not node.value:
            message = f"`{name}` has no value"
            hint = hint or f"Give it {wanted}."
        else:
            got = f'"{node.value[:60]}"' if isinstance(node.value, str) else kind_of(node.value)
            message = f"`{name}` needs {wanted}, but this is {got}"
        self.report(node, "invalid_value", message, hint or f"Replace it with {wanted}.")

    def suggest(self, word: str, known: Collection[str], otherwise: str) -> str:
        """The nearest name, else all of them after `otherwise`."""
        listed = f"{otherwise} {', '.join(islice(known, 40))}." if known else "There are none."
        return self.nearest(word, known) or listed

    def nearest(self, word: str, known: Collection[str]) -> str | None:
        return None if self.document.is_full else nearest(word, list(islice(known, MAX_NAMES_COMPARED)))

    # Names

    @contextmanager
    def scope(self, names: Iterable[str], *, keeps_saved: bool = False) -> Iterator[None]:
        outer, added = self.names, set(names) - self.names
        self.names = outer | added
        yield
        self.names = self.names - added if keeps_saved else outer

    def check_names(self, template: Template, node: Node) -> None:
        for name in sorted(template.names - self.names):
            known = frozenset(
                islice(self.names, MAX_NAMES_COMPARED) if len(self.unknown_names) < MAX_NAMES_COMPARED else ()
            )
            self.unknown_names.append((name, node, known))
        for name, key in sorted(template.keys):
            if name == "input" and self.inputs is not None and key not in self.inputs:
                declare = f"Add it to `inputFields`: - {{name: {key}, type: string}}"
                message = f'The command has no input called "{key}"'
                self.report(node, "unknown_input", message, self.nearest(key, self.inputs) or declare, key)
            # Only a warning, since a step may have saved a `page` of its own.
            elif name == "page" and key not in _PAGE_KEYS and (close := did_you_mean(key, _PAGE_KEYS)):
                self.warn(node, "unknown_name", f'`page` has no "{key}"', close, key)
        for name in sorted(template.shapes):
            self.check_shape(name, node)

    def check_shape(self, name: str, node: Node) -> None:
        if name not in self.shapes:
            hint = self.nearest(name, self.shapes) or "Describe it under `shapes`, here or in site.yaml."
            self.report(node, "unknown_shape", f'There is no shape called "{name}"', hint, name)

    def report_unknown_names(self) -> None:
        for name, node, known in self.unknown_names:
            if self.document.is_full:
                break
            if name in (self.inputs or ()):
                hint = f"Write input.{name}."
            elif name in self.names:
                hint = "It is only saved further down. Move that step up."
            elif "item" in known:
                hint = did_you_mean(name, known) or f"For a key of the item, write item.{name}."
            else:
                advice = f"Save it with `as` first, or add it to `inputFields` and write input.{name}."
                hint = self.suggest(name, sorted(known), f"{advice} The names here are")
            self.report(node, "unknown_name", f'Nothing is called "{name}" here', hint, name)
        self.unknown_names.clear()

    # Reading

    def read(self, form: str, node: Node, name: str) -> Any:
        return None if node.is_reported else self._forms[form](self, node, name)

    def follow(self, schema: Schema, node: Node, name: str) -> Any:
        """Compile a value that the grammar describes."""
        if "$ref" in schema:
            return self.read(schema["$ref"].rpartition("/")[2], node, name)
        if "enum" in schema:
            return self.word(node, name, schema["enum"])
        if schema["type"] == "object":
            return self.record(node, name, schema["properties"], schema.get("required", ()))
        if schema["type"] == "array":
            items = self.items(node, name)
            if "maxItems" in schema and isinstance(node.value, list) and len(items) != schema["maxItems"]:
                self.wrong_kind(node, name, f"a list of exactly {schema['maxItems']}")
            return [self.follow(schema["items"], item, name) for item in items]
        number: Any = node.data() if node.is_plain else None
        if type(number) in (int, float) and number >= schema.get("minimum", number):
            return number
        self.wrong_kind(node, name, "a number, 0 or more" if "minimum" in schema else "a number")
        return None

    def as_word(self, node: Node, words: Collection[str]) -> str | None:
        """The word that the node is, in any letter case. The node gets that spelling, for the schema."""
        written = node.value.lower() if isinstance(node.value, str) else None
        found = next((word for word in words if word.lower() == written), None)
        node.value = found or node.value
        return found

    def word(self, node: Node, name: str, words: Collection[str]) -> str | None:
        if found := self.as_word(node, words):
            return found
        close = nearest(node.value, words) if isinstance(node.value, str) else None
        self.wrong_kind(node, name, f"one of {', '.join(words)}", close or "Use one of those words.")
        return None

    def items(self, node: Node, name: str) -> list[Node]:
        if isinstance(node.value, list):
            return node.value
        hint = "Start each item with a dash and a space."
        if isinstance(node.value, str) and node.value:
            hint = self.rewrite(node, f"[{self.written(node)}]")
        self.wrong_kind(node, name, "a list", hint)
        return []

    def entries(self, node: Node, name: str) -> dict[str, Node]:
        if isinstance(node.value, dict):
            return node.value
        hint = f"Write each as name: value, on a line of its own, indented under `{name}`."
        self.wrong_kind(
            node, name, "names and values", hint + " Use no dashes." * isinstance(node.value, list)
        )
        return {}

    def located(self, node: Node, values: Mapping[str, Any]) -> Located:
        located = Located(values)
        located.sources = {key: self.source(self.place_of(node, key)) for key in values}
        return located

    def place_of(self, mapping: Node, key: str) -> Node:
        """The value, unless it is empty or on other lines: then the key is the clearer place."""
        value: Node = mapping.value[key]
        is_beside = 0 <= value.start - mapping.keys[key].end <= 2 and value.end > value.start
        return value if is_beside or (isinstance(value.value, str) and value.value) else mapping.keys[key]

    def mapping(self, node: Node, name: str, compile_value: Form) -> Located:
        entries = self.entries(node, name)
        return self.located(node, {key: compile_value(self, child, key) for key, child in entries.items()})

    def record(
        self, node: Node, name: str, keys: Mapping[str, Schema], required: Collection[str] = ()
    ) -> Located:
        known = self.known_entries(node, name, f"`{name}`", keys, required)
        return self.located(node, {key: self.follow(keys[key], child, key) for key, child in known.items()})

    def known_entries(
        self, node: Node, name: str, owner: str, keys: Collection[str], required: Collection[str] = ()
    ) -> dict[str, Node]:
        """The entries that `owner` may have. Any other, and any that it lacks, is reported."""
        entries = self.entries(node, name)
        hints = ""
        for key in [key for key in entries if key not in keys]:
            hint = self._hint_for_key(key, keys)
            hints += hint
            self.report(node.keys[key], "unknown_key", f'{owner} has no key "{key}"', hint)
        is_misplaced = bool(entries) and all(key in self.step_options and key not in keys for key in entries)
        for key in (
            required if isinstance(node.value, dict) and not (node.is_reported or is_misplaced) else ()
        ):
            if key not in entries and f'"{key}"?' not in hints:
                first = next(iter(node.keys.values()), node)
                hint = f"Add {key}: {_WHAT_TO_ADD.get(key, 'and its value')}."
                self.report(first, "missing_key", f"{owner} needs `{key}`", hint)
        return {key: child for key, child in entries.items() if key in keys}

    def _hint_for_key(self, key: str, keys: Collection[str]) -> str:
        if key in ROLES and "role" in keys:
            return f"Write {{role: {key}, name: ...}}."
        if key in self.step_options:
            return f"`{key}` belongs to the step: give it a line of its own, lined up with the verb."
        if key in self.verbs:
            return f"A step goes under `steps`, and starts with a dash: - {key}: ..."
        if re.match(r"\w+:\S", key):
            return "Put a space after the colon."
        return self.suggest(key, keys, "Its keys are")
