"""Filters of lists. Each gives a list, never an iterator, and sorting and sums skip nulls."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import zip_longest
from typing import Any

from otto_dsl.core import limits
from otto_dsl.language.expressions.budget import check_size, check_time
from otto_dsl.language.expressions.operators import BINARY, failure, join, lookup
from otto_dsl.language.expressions.parser import jinja_environment
from otto_dsl.language.expressions.predicates import TESTS
from otto_dsl.language.values.conversions import kind_of, to_json, to_text


def items_of(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    if isinstance(value, str | dict):
        check_size(len(value), of_text=False)
        return list(value)
    raise failure(f"A list is needed here, but the value is {kind_of(value)}.")


def timed_items(value: Any) -> Iterator[Any]:
    """The items. It raises when the expression runs out of time."""
    for item in items_of(value):
        check_time()
        yield item


def getter(attribute: Any) -> Callable[[Any], Any]:
    """Reads a dotted path, such as author.name, from an item. With no path it gives the item."""
    path = [] if attribute is None else to_text(attribute).split(".")
    keys = [int(key) if key.isdecimal() else key for key in path]
    return lambda item: reduce(lookup, keys, item)


def _sort_key(attribute: Any, case_sensitive: bool) -> Callable[[Any], Any]:
    read = getter(attribute)

    def key(item: Any) -> Any:
        value = read(item)
        return value.casefold() if isinstance(value, str) and not case_sensitive else value

    return key


def _sortable(value: Any, key: Callable[[Any], Any]) -> list[Any]:
    items = [item for item in items_of(value) if key(item) is not None]
    for item in timed_items(items[1:]):
        BINARY["lt"](key(items[0]), key(item))  # refuses a mix of types, by name
    return items


def _sort(value: Any, reverse: bool = False, case_sensitive: bool = False, attribute: Any = None) -> Any:
    items = items_of(value)
    for each in reversed(attribute.split(",") if isinstance(attribute, str) else [attribute]):
        key = _sort_key(each, case_sensitive)
        nulls = [item for item in items if key(item) is None]
        items = sorted(_sortable(items, key), key=key, reverse=reverse) + nulls
    return items


def _extreme(pick: Callable[..., Any]) -> Callable[..., Any]:
    def extreme(value: Any, case_sensitive: bool = False, attribute: Any = None) -> Any:
        key = _sort_key(attribute, case_sensitive)
        return pick(_sortable(value, key), key=key, default=None)

    return extreme


def _groups(value: Any, key: Callable[[Any], Any]) -> list[list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for item in timed_items(value):
        own = key(item)
        groups.setdefault((to_json(own),) if isinstance(own, list | dict) else own, []).append(item)
    return list(groups.values())


def _unique(value: Any, case_sensitive: bool = False, attribute: Any = None) -> list[Any]:
    return [group[0] for group in _groups(value, _sort_key(attribute, case_sensitive))]


def _groupby(value: Any, attribute: Any, default: Any = None, case_sensitive: bool = False) -> list[Any]:
    groups = _groups(_sort(value, False, case_sensitive, attribute), _sort_key(attribute, case_sensitive))
    named = [(getter(attribute)(group[0]), group) for group in groups]
    return [{"grouper": default if name is None else name, "list": group} for name, group in named]


def _sum(value: Any, attribute: Any = None, start: Any = 0) -> Any:
    for each in map(getter(attribute), timed_items(value)):
        start = start if each is None else BINARY["+"](start, each)
    return start


def _selection(wanted: bool) -> Callable[..., list[Any]]:
    def select(value: Any, attribute: Any, test: str | None = None, *arguments: Any) -> list[Any]:
        if test is not None and test not in TESTS:
            raise failure(f'"{test}" is not a test.')
        holds, read = bool if test is None else TESTS[test], getter(attribute)
        return [item for item in timed_items(value) if holds(read(item), *arguments) is wanted]

    return select


def _flatten(value: Any, depth: int = limits.NESTING_DEPTH) -> list[Any]:
    flat: list[Any] = []
    for item in timed_items(value):
        flat += _flatten(item, depth - 1) if isinstance(item, list) and depth > 0 else [item]
        check_size(len(flat), of_text=False)
    return flat


def _zip(value: Any, *others: Any) -> list[Any]:
    lists = [items_of(each or []) for each in (value, *others)]
    check_size(max(map(len, lists)) * len(lists), of_text=False)
    return [list(row) for row in zip_longest(*lists)]


def _in_parts(jinja_name: str) -> Callable[..., list[Any]]:
    def in_parts(value: Any, count: int, fill_with: Any = None) -> list[Any]:
        check_size(count, of_text=False)
        return list(jinja_environment().call_filter(jinja_name, items_of(value), (count, fill_with)))

    return in_parts


def _mapping(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise failure(f"A mapping is needed here, but the value is {kind_of(value)}.")
    return value


def _pairs(value: Any) -> list[Any]:
    return [list(pair) for pair in _mapping(value).items()]


def _from_pairs(value: Any, key: Any = 0, attribute: Any = 1) -> dict[str, Any]:
    """From pairs, or from rows and the names of two of their fields."""
    mapping: dict[str, Any] = {}
    for item in timed_items(value):
        if (key, attribute) == (0, 1) and not (isinstance(item, list) and len(item) == 2):
            raise failure(
                "`mapping` needs pairs, or the names of two fields, as in mapping('name', 'price')."
            )
        name, held = getter(key)(item), getter(attribute)(item)
        if name is None or isinstance(name, list | dict):
            raise failure(f"A key of `mapping` must be text or a number, but one is {kind_of(name)}.")
        if mapping.setdefault(to_text(name), held) != held:
            raise failure(f'`mapping` was given two different values for "{to_text(name)}".')
    return mapping


def _length(value: Any) -> int:
    return len(value if isinstance(value, str) else items_of(value))


_select, _reject = _selection(True), _selection(False)

LIST_FILTERS: dict[str, Callable[..., Any]] = {
    "batch": _in_parts("batch"),
    "count": _length,
    "dictsort": lambda value, case_sensitive=False, by="key", reverse=False: _sort(
        _pairs(value), reverse, case_sensitive, int(by == "value")
    ),
    "first": lambda value: lookup(items_of(value), 0),
    "flatten": _flatten,
    "groupby": _groupby,
    "items": _pairs,
    "join": lambda value, d="", attribute=None: join(
        map(getter(attribute), items_of(value)), to_text(d) or ""
    ),
    "keys": lambda value: list(_mapping(value)),
    "last": lambda value: lookup(items_of(value), -1),
    "length": _length,
    "list": items_of,
    "max": _extreme(max),
    "mapping": _from_pairs,
    "merge": lambda value, other: {**_mapping(value), **_mapping(other or {})},
    "min": _extreme(min),
    "reject": lambda value, test=None, *arguments: _reject(value, None, test, *arguments),
    "rejectattr": _reject,
    "reverse": lambda value: (value if isinstance(value, str) else items_of(value))[::-1],
    "select": lambda value, test=None, *arguments: _select(value, None, test, *arguments),
    "selectattr": _select,
    "slice": _in_parts("slice"),
    "sort": _sort,
    "sum": _sum,
    "unique": _unique,
    "values": lambda value: list(_mapping(value).values()),
    "zip": _zip,
}
