"""The last stage: a result is plain data, of a bounded size, and what `returns` promises."""

import json
from functools import cache
from typing import Any

from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.bundled import SCHEMAS
from otto_dsl.language.model.program import Command


def check_plain(value: Any, what: str = "The result") -> None:
    try:
        size = len(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise CommandError("invalid_command_result", f"{what} is not plain JSON data: {error}.") from error
    if size > limits.RESULT_BYTES:
        raise limits.exceeded(what, limits.RESULT_BYTES, "bytes")


def check_result(command: Command, result: Any) -> None:
    for key, kind in command.metadata.get("returns", {}).items():
        if not isinstance(result, dict) or key not in result:
            raise CommandError(
                "invalid_command_result", f'`returns` promises "{key}", but the result has no such key.'
            )
        # The validator refuses subclasses of str, which dates and fetched text can be.
        value = json.loads(json.dumps(result[key], default=str))
        entities = (
            {f"{key}[{i}]": each for i, each in enumerate(value)} if isinstance(value, list) else {key: value}
        )
        for place, entity in entities.items():
            if problem := next(_validator(kind).iter_errors(entity), None):
                path = ".".join([place, *map(str, problem.instance_path)])
                raise CommandError(
                    "invalid_command_result",
                    f"{path} is not a valid {kind}: {problem.message[:300]}",
                    details={"path": path, "kind": kind},
                )


@cache
def _validator(kind: str) -> Any:
    # For 5,000 comments, jsonschema takes 2.4 s and jsonschema-rs 4 ms.
    import jsonschema_rs

    folder = SCHEMAS / "entities"

    def sibling(uri: str) -> Any:
        return json.loads((folder / uri.rpartition("/")[2]).read_bytes())

    return jsonschema_rs.validator_for(sibling(f"{kind}.schema.json"), retriever=sibling)
