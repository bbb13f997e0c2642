"""What an expression can do to values. Only plain data is ever touched, so nothing leads to Python."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError
from otto_dsl.language.expressions.budget import check_size
from otto_dsl.language.values.conversions import kind_of, to_json, to_text

Names = Mapping[str, Any]
Binary = Callable[[Any, Any], Any]

MAX_BITS = 1023


def failure(message: str, hint: str | None = None) -> CommandError:
    return CommandError("expression_failed", message, hint=hint)


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def lookup(value: Any, key: Any) -> Any:
    """A mapping's key or a list's item, and null when there is none."""
    if isinstance(value, dict):
        return value.get(key if isinstance(key, str) else to_text(key))
    if isinstance(value, list | str) and is_number(key):
        return value[int(key)] if -len(value) <= key < len(value) and not key % 1 else None
    if isinstance(value, list) and key == "length":
        raise failure('A list has no key "length".', "Write `| length`.")
    return None


def part_of(value: Any, start: Any, stop: Any, step: Any) -> Any:
    return value[start:stop:step] if isinstance(value, list | str) else None


def join(values: Iterable[Any], separator: str = "") -> str:
    texts = [to_text(value) for value in values if value is not None]
    check_size(sum(map(len, texts)) + len(separator) * len(texts), of_text=True)
    return separator.join(texts)


def contains(container: Any, value: Any) -> bool:
    if isinstance(container, str | dict):
        return value is not None and to_text(value) in container
    if container is None or isinstance(container, list):
        return value in (container or ())
    raise failure(f"`in` looks inside text, a list or a mapping, but got {kind_of(container)}.")


def count_up(*bounds: Any) -> list[int] | None:
    """`range`, as a list."""
    if None in bounds:
        return None
    numbers = range(*bounds)
    check_size(len(numbers[: limits.EXPRESSION_ITEMS + 1]), of_text=False)
    return list(numbers)


def _mismatch(doing: str, left: Any, right: Any) -> CommandError:
    hint = None
    if left is None or right is None:
        hint = "Say what a missing value counts as, such as `price | default(0)`."
    elif isinstance(left, str) or isinstance(right, str):
        hint = "Make text a number with `| number`, or the field's `type: number`. Join texts with `~`."
    return failure(f"Cannot {doing} {kind_of(left)} and {kind_of(right)}.", hint)


def _ordering(compare: Binary) -> Binary:
    def ordered(left: Any, right: Any) -> Any:
        if (is_number(left) and is_number(right)) or kind_of(left) == kind_of(right) in ("text", "a list"):
            return compare(left, right)
        raise _mismatch("compare", left, right)

    return ordered


def _arithmetic(doing: str, calculate: Binary, otherwise: Binary | None = None) -> Binary:
    def calculated(left: Any, right: Any) -> Any:
        if is_number(left) and is_number(right):
            return _normalised(calculate(left, right))
        if left is None or right is None:
            return None
        if otherwise and (result := otherwise(left, right)) is not None:
            return result
        raise _mismatch(doing, left, right)

    return calculated


def _normalised(number: Any) -> Any:
    if isinstance(number, complex):
        raise failure("A negative number has no such root.")
    if not math.isfinite(number):
        raise OverflowError
    return (
        int(number) if isinstance(number, float) and number.is_integer() and abs(number) < 2**53 else number
    )


def _power(base: Any, exponent: Any) -> Any:
    if abs(base) > 1 and exponent * math.log2(abs(base)) > MAX_BITS:
        raise OverflowError
    return base**exponent


def _appended(left: Any, right: Any) -> Any:
    if isinstance(left, str | list) and kind_of(left) == kind_of(right):
        check_size(len(left) + len(right), isinstance(left, str))
        return left + right
    return None


def _repeated(value: Any, times: Any) -> Any:
    # "5" * 2 is almost always a number that was left as text, so only text without digits repeats.
    if type(times) is int and (isinstance(value, list) or (isinstance(value, str) and not _has_digit(value))):
        check_size(len(value) * times, isinstance(value, str))
        if isinstance(value, list):  # it may hold large values, which a comparison would go through each time
            check_size(len(to_json(value)) * times, of_text=True)
        return value * times
    return None


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


# By the names that Jinja's parser gives them.
BINARY: dict[str, Binary] = {
    "+": _arithmetic("add", operator.add, _appended),
    "-": _arithmetic("subtract", operator.sub),
    "*": _arithmetic("multiply", operator.mul, _repeated),
    "/": _arithmetic("divide", operator.truediv),
    "//": _arithmetic("divide", operator.floordiv),
    "%": _arithmetic("divide", operator.mod),
    "**": _arithmetic("take a power of", _power),
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": _ordering(operator.lt),
    "lteq": _ordering(operator.le),
    "gt": _ordering(operator.gt),
    "gteq": _ordering(operator.ge),
    "in": lambda value, container: contains(container, value),
    "notin": lambda value, container: not contains(container, value),
}
