"""Checks a file against its JSON Schema. The compiler's own messages come first, as they can say the mend."""

from __future__ import annotations

from typing import Any

from otto_dsl.language.model import schema
from otto_dsl.language.model.verb import Verbs
from otto_dsl.language.source.diagnostics import errors_in
from otto_dsl.language.source.document import Document

# By the table's identity. Each entry keeps its table alive, so that no other can take that identity.
_validators: dict[int, tuple[Verbs | None, Any]] = {}


def validate(document: Document, verbs: Verbs | None) -> None:
    """Against the schema of commands with these verbs, or of site.yaml if there are none."""
    if document.root is None or errors_in(document.problems):
        return
    if id(verbs) not in _validators:
        import jsonschema_rs

        rules = schema.site_schema() if verbs is None else schema.command_schema(verbs)
        _validators[id(verbs)] = verbs, jsonschema_rs.Draft7Validator(rules)
    for error in _validators[id(verbs)][1].iter_errors(document.root.data() or {}):
        node, name = document.root, "the file"
        for part in error.instance_path:
            node = node.value[part if isinstance(node.value, list) else str(part)]
            name = f"`{part}`" if isinstance(part, str) else name
        hint = "Compare it with the examples in docs/steps.md."
        document.report(
            document.source(node), "invalid_value", f"This is not a value that {name} can have", hint
        )
