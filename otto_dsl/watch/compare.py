"""What has changed between two runs, row by row."""

import json
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

from otto_dsl.formats.flatten import Record
from otto_dsl.watch import keys, relative_times
from otto_dsl.watch.records import AbsentRow, Changes, FieldChange, Snapshot

Index = dict[Hashable, Record]


class Difference(NamedTuple):
    old: Record | None  # None for a row that was added
    new: Record | None  # None for a row that was removed
    fields: dict[str, FieldChange]
    is_first_seen: bool = False


@dataclass
class Comparison:
    differences: list[Difference] = field(default_factory=list)
    # The rows that have left the list, and those that have come back to it.
    gone: list[AbsentRow] = field(default_factory=list)
    back: list[AbsentRow] = field(default_factory=list)

    @property
    def has_losses(self) -> bool:
        """Whether a row or a value is missing, as it would be after an incomplete run."""
        values = (change["new"] for each in self.differences for change in each.fields.values())
        return any(each.new is None for each in self.differences) or None in values


def compare(
    old: Snapshot,
    new: Snapshot,
    absent_rows: Callable[[], list[AbsentRow]] = list,
    ignored: Collection[str] = (),
    locale: str | None = None,
) -> Comparison:
    """Both are matched by the key of `new`."""
    before, after = keys.indexed(old.rows, new.key), keys.indexed(new.rows, new.key)
    fields = _FieldComparer(old, new, ignored, locale)
    slid_out, slid_in = _slid(before, after, old, new)
    absent = absent_rows() if after.keys() - before.keys() else []
    known = dict(zip(keys.keys_of([each.row for each in absent], new.key), absent, strict=True))
    result = Comparison()
    for key, row in after.items():
        previous = before.get(key)
        if previous is None and (seen := known.get(key)):
            result.back.append(seen)
            previous = None if seen.is_removed else seen.row
        if previous is None:
            if key not in slid_in:
                result.differences.append(Difference(None, row, {}, is_first_seen=key not in known))
        elif previous != row and (changed := fields.compare(previous, row)):
            result.differences.append(Difference(previous, row, changed))
    for key, row in before.items():
        if key not in after:
            result.gone.append(AbsentRow(row, is_removed=key not in slid_out))
            if key not in slid_out:
                result.differences.append(Difference(row, None, {}))
    return result


def as_changes(differences: Iterable[Difference], key: keys.Key) -> Changes:
    changes: Changes = {"added": [], "changed": [], "removed": []}
    for old, new, fields, _ in differences:
        if old is not None and new is not None:
            identity = {name: keys.value_at(new, name) for name in key}
            changes["changed"].append({"key": identity, "fields": fields, "row": new})
        elif new is not None:
            changes["added"].append(new)
        elif old is not None:
            changes["removed"].append(old)
    return changes


def _slid(before: Index, after: Index, old: Snapshot, new: Snapshot) -> tuple[set[Hashable], set[Hashable]]:
    """The rows that other rows have pushed past the limit, and those that have moved up from beyond it."""
    cut = new.cut or old.cut
    if not cut or not before or not after:
        return set(), set()
    was, now = list(before), list(after)
    # In a ranking that changes, any row can fall past the limit, and a new row can start at the bottom.
    if [key for key in was if key in after] != [key for key in now if key in before]:
        return set(was) if new.cut else set(), set()
    # A list that loses its first rows and gains last ones has its newest rows at the end.
    if cut == "start" or (cut == "either" and was[0] not in after and now[0] in before):
        was, now = was[::-1], now[::-1]
    slid_out = set(takewhile(lambda key: key not in after, reversed(was))) if new.cut else set()
    slid_in = set(takewhile(lambda key: key not in before, reversed(now))) if old.cut else set()
    # A row can only move up into a place that another has left. If no row has stayed, all are new.
    has_room = len(slid_in) <= len(before.keys() - after.keys()) and len(slid_in) < len(now)
    return slid_out, slid_in if has_room else set()


class _FieldComparer:
    def __init__(self, old: Snapshot, new: Snapshot, ignored: Collection[str], locale: str | None) -> None:
        self._ignored = set(ignored)
        if len(new.rows) > 1:
            self._ignored |= keys.positions_in(old.rows) & keys.positions_in(new.rows)
        if old.command_hash != new.command_hash and old.rows:
            # The command was given another field, or has lost one. The site has not changed.
            self._ignored |= set().union(*old.rows) ^ set().union(*new.rows)
        self._were_relative, self._are_relative = set(old.relative_times), set(new.relative_times)
        self._elapsed = new.read_at - old.read_at
        self._locale = locale

    def compare(self, old: Record, new: Record, prefix: str = "") -> dict[str, FieldChange]:
        changed: dict[str, FieldChange] = {}
        for name in old | new:
            before, after = old.get(name), new.get(name)
            if before == after or (path := prefix + name) in self._ignored:
                continue
            if isinstance(before, dict) and isinstance(after, dict):
                changed |= self.compare(before, after, f"{path}.")
            elif not self._is_same(before, after, path):
                changed[path] = {"old": before, "new": after}
        return changed

    def _is_same(self, old: Any, new: Any, path: str) -> bool:
        if isinstance(old, str) and isinstance(new, str):
            if old in self._were_relative or new in self._are_relative:
                return new in self._are_relative or relative_times.is_date(new, self._locale)
            return relative_times.only_time_passed(old, new, path, self._elapsed, self._locale)
        if isinstance(old, dict) and isinstance(new, dict):
            return not self.compare(old, new, f"{path}.")
        if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            in_order = zip(old, new, strict=True)
            is_same = all(a == b or self._is_same(a, b, path) for a, b in in_order)
            return is_same or sorted(map(json.dumps, old)) == sorted(map(json.dumps, new))
        return False
