"""`${{ }}`: templates, and their values."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError, Source, did_you_mean
from otto_dsl.language.expressions import budget, escaping, parser
from otto_dsl.language.expressions.located import Located
from otto_dsl.language.expressions.operators import Names, failure


@dataclass(slots=True)
class Environment:
    """What filters need."""

    shapes: Mapping[str, Any]
    locale: str | None
    now: datetime  # in the user's time zone
    base_url: Callable[[], str]
    extra_filters: Mapping[str, Callable[[str], Any]] = field(default_factory=dict)
    timezone: str | None = None  # the site's

    def apply_shape(self, name: str, value: Any, names: Names) -> Any:
        """The shape made of the value, or of each item of a list."""
        if name not in self.shapes:
            raise failure(f'There is no shape called "{name}".', did_you_mean(str(name), self.shapes))
        shape, inner = self.shapes[name], _ShapeNames(names)
        if not isinstance(value, list):
            return None if value is None else evaluate(shape, inner.with_item(value), self)
        results = []
        for index, item in enumerate(value, 1):
            inner["index"] = index
            results.append(None if item is None else evaluate(shape, inner.with_item(item), self))
        return results


class _ShapeNames(dict[str, Any]):
    """`item` and `index`, in front of the names where the outermost shape was applied."""

    __slots__ = ("depth", "made", "outer")

    def __init__(self, names: Names) -> None:
        if isinstance(names, _ShapeNames):
            self.outer: Names = names.outer
            self.depth: int = names.depth + 1
            self.made: list[int] = names.made
            if "index" in names:
                self["index"] = names["index"]
        else:
            self.outer, self.depth, self.made = names, 1, [0]

    def __missing__(self, name: str) -> Any:
        return self.outer[name]

    def with_item(self, item: Any) -> _ShapeNames:
        self.made[0] += 1
        if self.depth > limits.SHAPE_DEPTH:
            raise limits.exceeded("The nesting of shapes", limits.SHAPE_DEPTH, "levels")
        if self.made[0] > limits.EXPRESSION_ITEMS:
            raise limits.exceeded("What the shape makes", limits.EXPRESSION_ITEMS, "items")
        budget.check_time()
        self["item"] = item
        return self


class Template:
    """Text with at least one `${{ }}` in it. Making one raises `BadExpression` if it has a mistake."""

    def __init__(self, text: str, into: escaping.Insertion = escaping.TEXT, source: Source | None = None):
        from otto_dsl.language.expressions.compiler import compile_expression

        parts = parser.split(text)
        self.text = text
        self.source = source
        self.texts = parts[::2]  # what is written around the expressions
        self._insertion = into
        self._expressions = [(each, compile_expression(each)) for each in parts[1::2]]
        compiled = [expression for _, expression in self._expressions]
        self._only = compiled[0].run if self.texts == ["", ""] else None
        self.names = frozenset(name for each in compiled for name in each.names)
        self.keys = frozenset(key for each in compiled for key in each.keys)
        self.shapes = frozenset(name for each in compiled for name in each.shapes)

    def __repr__(self) -> str:
        return self.text

    @property
    def is_expression(self) -> bool:
        return self._only is not None

    def evaluate(self, names: Names, environment: Environment) -> Any:
        if type(names) is not _ShapeNames:  # a shape spends from the budget of the expression that applies it
            budget.start()
        try:
            if self._only is None:
                return self._combine(
                    self.texts, [each.run(names, environment) for _, each in self._expressions]
                )
            value = self._only(names, environment)
            return value if isinstance(value, self._insertion.keeps) else self._combine(("", ""), [value])
        except CommandError as error:
            error.source = error.source or self.source
            raise
        except Exception as error:  # filters are given whatever a page held
            raise self._explained(error) from error

    def _combine(self, texts: Any, values: list[Any]) -> str:
        if self._insertion.place and None in values:
            expression = self._expressions[values.index(None)][0]
            raise failure(
                f"`{expression}` is null, so it cannot be put into {self._insertion.place}.",
                "Give it a value with `| default(...)`, or add an `if` to the step.",
            )
        return self._insertion.combine(texts, values)

    def _explained(self, cause: Exception) -> CommandError:
        if isinstance(cause, RecursionError):
            error = limits.exceeded("The nesting of the data", limits.SHAPE_DEPTH, "levels")
        elif isinstance(cause, MemoryError):
            error = limits.exceeded("All that the expression makes", limits.EXPRESSION_BYTES, "bytes")
        else:
            reasons: dict[type, str] = {
                ZeroDivisionError: "it divides by zero",
                OverflowError: "a number is too large",
            }
            reason = reasons.get(type(cause), f"a filter cannot use what it was given ({cause})")
            error = failure(f"{self.text.strip()} cannot be evaluated: {reason}.")
        error.source = self.source
        return error


def evaluate(value: Any, names: Names, environment: Environment) -> Any:
    """A compiled value as plain data. What an expression gives is never evaluated again."""
    kind = type(value)
    if kind is Template:
        return value.evaluate(names, environment)
    if kind is Located or kind is dict:
        result = {}
        for key, child in value.items():
            if type(child) is Template:
                result[key] = child.evaluate(names, environment)
            else:
                result[key] = child if type(child) is str else evaluate(child, names, environment)
        return result
    if kind is list:
        return [evaluate(child, names, environment) for child in value]
    return value


def apply_shape(name: str, value: Any, environment: Environment, names: Names) -> Any:
    budget.start()
    return environment.apply_shape(name, value, names)
