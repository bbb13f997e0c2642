"""Validates a file against its JSON Schema. The compiler's errors come first, because they name the fix."""

import hashlib
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from otto_dsl.language.compiler import schema_cache
from otto_dsl.language.model.grammar import Schema
from otto_dsl.language.source.diagnostics import errors_in
from otto_dsl.language.source.document import Document


class SchemaCheck:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._schema_hash = hashlib.blake2b(ascii(schema).encode()).digest()

    def validate(self, document: Document) -> None:
        if document.root is None or errors_in(document.problems):
            return
        data = document.root.data() or {}
        digest = hashlib.blake2b(ascii(data).encode(), digest_size=16, key=self._schema_hash).hexdigest()
        if schema_cache.has_passed(digest):
            return
        errors = list(self._validator.iter_errors(data))
        if not errors:
            schema_cache.add(digest)
        for error in errors:
            node, name = document.root, "the file"
            for part in error.absolute_path:
                node, name = node.value[part], f"`{part}`" if isinstance(part, str) else name
            message = f"This value is not valid for {name}"
            document.report(document.source(node), "invalid_value", message, "Compare it with the reference.")

    @cached_property
    def _validator(self) -> Any:
        from jsonschema import Draft7Validator, validators

        return validators.extend(Draft7Validator, {"allOf": _all_of})(self._schema)  # type: ignore[no-untyped-call]


def _all_of(validator: Any, cases: list[Schema], instance: Any, schema: Schema) -> Iterator[Any]:
    """A step's schema has a case for each verb. This skips the cases of absent verbs, to save time."""
    for case in cases:
        required = case["if"].get("required", ()) if "if" in case and "else" not in case else ()
        if not isinstance(instance, dict) or all(key in instance for key in required):
            yield from validator.descend(instance, case)
