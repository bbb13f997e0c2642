"""Cutting a result to a size that suits a model, and keeping the rest for the model to ask for."""

from itertools import accumulate, islice, takewhile
from typing import Any, TypedDict

from otto_dsl.actions.action import Action, Field
from otto_dsl.core import json_text, limits
from otto_dsl.core.errors import CommandError
from otto_dsl.core.messages import Payload
from otto_dsl.formats.flatten import Record

# The MCP server answers this itself, so it has nothing for the service to run.
READ = Action(
    "result_read",
    "More of a result that was cut. Take the arguments from its `_truncated`.",
    NotImplemented,
    {
        "resultId": Field("string", "The result that was cut.", required=True),
        "path": Field("string", "The part to read, as a JSON Pointer such as /rows/0/text.", ""),
        "offset": Field("integer", "How many items or characters of that part to skip.", 0, minimum=0),
    },
    read_only=True,
)
CUT_NOTE = (
    f"This result is incomplete: it was cut to {limits.MCP_RESULT_BYTES:,} bytes. `_truncated.parts` lists "
    f"what was cut. Call {READ.name} for the rest, and do not run the command again for it."
)

MAX_RESULTS_KEPT = 5
# An object whose values would each get less than this loses whole keys, as a list loses items.
MIN_SHARE_BYTES = 2000
# What `_truncated` and the warnings may take.
_NOTES_BYTES = 3000


class Cut(TypedDict):
    """The text, list or object at `path` has `total` characters, items or keys, and stops before `offset`."""

    path: str
    offset: int
    total: int


class Results:
    """Keeps the latest results that were cut. Only the server's event loop uses it."""

    def __init__(self) -> None:
        self._cache: dict[str, Record] = {}

    def first_part(self, result_id: str, result: Record) -> Record:
        if _size(result) <= limits.MCP_RESULT_BYTES - _NOTES_BYTES:
            return result
        self._cache[result_id] = result
        if len(self._cache) > MAX_RESULTS_KEPT:
            del self._cache[next(iter(self._cache))]
        part, flag = _fitted(result_id, result, "", 0)
        return dict(part) | flag

    def read(self, arguments: Payload) -> Record:
        result_id, path, offset = READ.checked(arguments).values()
        if result_id not in self._cache:
            message = f'There is no result "{result_id}". otto keeps the last {MAX_RESULTS_KEPT} that it cut.'
            raise _invalid(message)
        value: Any = self._cache[result_id]
        try:
            for name in path.split("/")[1:]:
                key = name.replace("~1", "/").replace("~0", "~")
                value = value[int(key) if isinstance(value, list) else key]
        except (LookupError, TypeError, ValueError):
            value = None
        if not isinstance(value, str | list | dict) or path[:1] not in ("", "/"):
            raise _invalid(f'The result has no text, list or object at "{path}".')
        part, flag = _fitted(result_id, value, path, offset)
        return {"result": part, **flag}


def first_warnings(warnings: list[str]) -> list[str]:
    shown = list(_fit(warnings, _NOTES_BYTES // 2, "", []))
    left = len(warnings) - len(shown)
    return [*shown, f"{left:,} more warnings are not shown."] if left else shown


def _invalid(message: str) -> CommandError:
    return CommandError("invalid_payload", message, hint="Take the arguments from the result's `_truncated`.")


def _fitted(result_id: str, value: Any, path: str, offset: int) -> tuple[Any, Record]:
    """The part that fits, and the key that flags it if it was cut."""
    cuts: list[Cut] = []
    part = _fit(value, limits.MCP_RESULT_BYTES - 2 * _NOTES_BYTES, path, cuts, offset)
    return part, {"_truncated": {"resultId": result_id, "parts": cuts}} if cuts else {}


def _fit(value: Any, budget: int, path: str, cuts: list[Cut], offset: int = 0) -> Any:
    """As much of `value` from `offset` on as fits in `budget` bytes. Each cut is added to `cuts`."""
    part: Any
    if isinstance(value, str):
        part = value[offset : offset + budget]
        while part and (size := _size(part)) > budget:
            part = part[: len(part) * budget // size]
    elif isinstance(value, list):
        part = _fit_items(value, budget, path, cuts, offset)
    elif isinstance(value, dict):
        part = _fit_keys(value, budget, path, cuts, offset)
    else:
        return value
    if offset + len(part) < len(value):
        cuts.append({"path": path, "offset": offset + len(part), "total": len(value)})
    return part


def _fit_items(items: list[Any], budget: int, path: str, cuts: list[Cut], offset: int) -> list[Any]:
    """Whole items. Only one that is too large by itself is cut."""
    sizes = accumulate(_size(item) + 2 for item in islice(items, offset, None))
    count = sum(1 for _ in takewhile(lambda size: size <= budget, sizes))
    if count or offset >= len(items):
        return items[offset : offset + count]
    return [_fit(items[offset], budget - 2, f"{path}/{offset}", cuts)]


def _fit_keys(value: Record, budget: int, path: str, cuts: list[Cut], offset: int) -> Record:
    """Small values stay whole, and the large ones share the bytes that are left."""
    sizes: dict[str, int] = {}
    needed = 0
    for key in islice(value, offset, None):
        size, key_size = _size(value[key]), _size(key) + 4
        needed += key_size + min(size, MIN_SHARE_BYTES)
        if needed > budget and (sizes or key_size > budget):
            break
        sizes[key] = size
    left = budget - sum(_size(key) + 4 for key in sizes)
    fitted = {}
    for done, key in enumerate(sorted(sizes, key=sizes.__getitem__)):
        share = left // (len(sizes) - done)
        inner = f"{path}/{key.replace('~', '~0').replace('/', '~1')}"
        fitted[key] = value[key] if sizes[key] <= share else _fit(value[key], share, inner, cuts)
        left -= _size(fitted[key])
    return {key: fitted[key] for key in sizes}


def _size(value: Any) -> int:
    return len(json_text.encode(value))
