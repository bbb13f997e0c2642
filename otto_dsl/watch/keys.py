"""A row's key: the fields by which the same row is found in the next run."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from otto_dsl.core import json_text
from otto_dsl.core.errors import CommandError, did_you_mean
from otto_dsl.formats.flatten import Record
from otto_dsl.watch import relative_times
from otto_dsl.watch.records import Snapshot

Key = tuple[str, ...]

_ID_WORDS = {"id", "uuid", "guid", "key", "sku", "isbn", "number", "no", "ref", "reference", "code", "slug"}
_NAME_WORDS = {"name", "title", "subject", "headline", "email", "username"}
# Rows can share an authorId, even if today they do not.
_SHARED_WORDS = {
    "author",
    "user",
    "owner",
    "customer",
    "parent",
    "category",
    "group",
    "room",
    "status",
    "zip",
    "country",
}
_STATE_WORDS = {"status", "state", "stock", "availability", "price"}
# How likely a field is to stay with its row, best first.
_ID, _LINK, _NAME, _LINK_WITH_QUERY, _OTHER_ID, _TEXT, _DATE = range(7)
_SAMPLE_ROWS = 20
_MAX_PARTS = 3
_HINT = "Name a field that is different in every row, with --key. For several fields together, repeat --key."


def value_at(row: Record, field: str) -> Any:
    """A field inside a field is written author.name."""
    if field in row or "." not in field:
        return row.get(field)
    outer, _, inner = field.partition(".")
    return value_at(row[outer], inner) if isinstance(row.get(outer), dict) else None


def has_field(row: Record, field: str) -> bool:
    outer, _, inner = field.partition(".")
    return field in row or (isinstance(row.get(outer), dict) and has_field(row[outer], inner))


def no_such_field(field: str, option: str, rows: list[Record]) -> CommandError:
    known = list(dict.fromkeys(name for row in rows[:_SAMPLE_ROWS] for name in row))
    hint = did_you_mean(field, known) or f"They have {', '.join(known)}."
    return CommandError(
        "invalid_watch", f'The rows have no field "{field}", which `{option}` uses.', hint=hint
    )


def keys_of(rows: list[Record], key: Key) -> list[Hashable]:
    """None for a row that has no value in any of the fields."""
    columns = [
        [_hashable(row[field] if field in row else value_at(row, field)) for row in rows] for field in key
    ]
    if len(columns) == 1:
        return columns[0]
    return [each if any(each) else None for each in zip(*columns, strict=True)] if key else [()] * len(rows)


def indexed(rows: list[Record], key: Key) -> dict[Hashable, Record]:
    """The rows by their keys, in order."""
    keys = keys_of(rows, key)
    index = dict(zip(keys, rows, strict=True))
    if None in index:
        if missing := next((each for each in key if not any(has_field(row, each) for row in rows)), None):
            raise no_such_field(missing, "key", rows)
        message = f"Row {keys.index(None) + 1} has no {' or '.join(key)}, which is the watch's key."
        raise CommandError("invalid_watch", message, hint=_HINT)
    if len(index) < len(rows):
        value, count = Counter(keys).most_common(1)[0]
        shown = ", ".join(f"{each} {json_text.dumps(value_at(index[value], each))[:100]}" for each in key)
        raise CommandError("duplicate_key", f"{count} rows have the same key: {shown}.", details={"key": key})
    return index


def positions_in(rows: list[Record]) -> set[str]:
    """The fields that only count the rows: 1, 2, 3, or "1.", "2.", "3."."""

    def counts_from(field: str, start: int) -> bool:
        numbered = enumerate(rows, start)
        return all(str(row.get(field)).strip("#. ") == str(number) for number, row in numbered)

    return {field for field in rows[0] if counts_from(field, 1) or counts_from(field, 0)} if rows else set()


def name_field(row: Record) -> str | None:
    """The field by which a person would know the row."""
    texts = [
        field for field, value in row.items() if isinstance(value, str) and value and not _is_link(value)
    ]
    return next(
        (field for field in texts if _NAME_WORDS.intersection(_words(field))), next(iter(texts), None)
    )


def choose(new: Snapshot, old: Snapshot | None, ignored: Sequence[str], locale: str | None) -> Key:
    """The key of a watch that names none. It stays the same from run to run, unless it proves unstable."""
    current = tuple(old.key) if old else ()
    if not new.rows:
        return current
    if old and current and all(any(has_field(row, field) for row in new.rows) for field in current):
        return _steadier_key(new.rows, old.rows, current, ignored, locale) or current
    fields = list(_ranked(new.rows, ignored, locale))
    for key in [*((field,) for field in fields), *(tuple(fields[:n]) for n in range(2, _MAX_PARTS + 1))]:
        if _is_unique(new.rows, key):
            return key
    message = "otto found no field that identifies a row: each has duplicates, or is likely to change."
    pairs = ((first, other) for first in fields[:1] for other in new.rows[0])
    hint = _HINT
    if pair := next((each for each in pairs if _is_unique(new.rows, each)), None):
        hint = f"If a row's {pair[1]} never changes, add --key {pair[0]} --key {pair[1]}."
    raise CommandError("duplicate_key", message, hint=hint)


def _steadier_key(
    new: list[Record], old: list[Record], current: Key, ignored: Sequence[str], locale: str | None
) -> Key | None:
    """Another field, if no row has kept its key but most have kept that. A link can differ on each visit."""
    if min(len(new), len(old)) < 2 or not set(keys_of(new, current)).isdisjoint(keys_of(old, current)):
        return None
    for field, rank in _ranked(new, ignored, locale).items():
        if rank <= _LINK_WITH_QUERY and _is_unique(new, (field,)) and _is_unique(old, (field,)):
            kept = set(keys_of(new, (field,))).intersection(keys_of(old, (field,)))
            if len(kept) > max(len(new), len(old)) / 2:
                return (field,)
    return None


def _is_unique(rows: list[Record], key: Key) -> bool:
    return len(set(keys_of(rows, key)) - {None}) == len(rows)


def _ranked(rows: list[Record], ignored: Sequence[str], locale: str | None) -> dict[str, int]:
    """The fields that could be a key, best first."""
    positions, ranks = positions_in(rows), {}
    for field in rows[0]:
        values = [row.get(field) for row in rows[:_SAMPLE_ROWS]]
        if field not in ignored and (rank := _rank(field, values, field in positions, locale)) is not None:
            ranks[field] = rank
    return dict(sorted(ranks.items(), key=lambda each: each[1]))


def _rank(field: str, values: list[Any], counts_rows: bool, locale: str | None) -> int | None:
    words = _words(field)
    if not all(type(value) in (str, int, float) for value in values):
        return None
    if counts_rows:
        return _ID if words == ["id"] else _OTHER_ID if _ID_WORDS.intersection(words[-1:]) else None
    if words and words[-1] in _ID_WORDS:
        return _OTHER_ID if _SHARED_WORDS.intersection(words) else _ID
    if _STATE_WORDS.intersection(words[-1:]):
        return None
    if field == "value" and len(values) > 1:
        return _TEXT  # a list of plain values
    if not all(isinstance(value, str) for value in values):
        return None
    if all(map(_is_link, values)):
        is_picture = all(re.search(r"(?i)\.(jpe?g|png|gif|webp|svg|avif)\b", value) for value in values)
        return _TEXT if is_picture else _LINK_WITH_QUERY if any("?" in value for value in values) else _LINK
    if _NAME_WORDS.intersection(words):
        return _NAME
    if sum(relative_times.is_relative(value, field, locale) for value in values) > len(values) / 2:
        return None
    if all(re.match(r"\d{4}-\d\d-\d\d$|\d\d?[./]\d\d?[./]\d{4}$", value) for value in values):
        return _DATE
    # Prices, counts and times change.
    is_amount = all(re.fullmatch(r"\W*(?:[A-Z]{3} )?\d[\d\s.,:%TZ+-]*\S{0,10}", value) for value in values)
    return None if is_amount else _TEXT


def _words(field: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", field)]


def _is_link(text: str) -> bool:
    return text.startswith(("http://", "https://", "/"))


def _hashable(value: Any) -> Hashable:
    """As text, so that a key survives a change of its field's type."""
    if isinstance(value, str) or value is None:
        return value or None
    return str(value) if isinstance(value, (int, float)) else json.dumps(value, sort_keys=True)
