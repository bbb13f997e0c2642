"""From an expression to a Python closure.

Jinja only parses. Each node of its tree becomes a small function over plain data, so no attribute is
ever read and no code is ever generated, and a missing value is the same null as any other.
"""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from jinja2 import nodes

from otto_dsl.core import limits
from otto_dsl.language.expressions import operators
from otto_dsl.language.expressions.budget import charged
from otto_dsl.language.expressions.filters import NEED_CONTEXT, REPLACE_NULL, all_filters
from otto_dsl.language.expressions.operators import BINARY, Names, lookup
from otto_dsl.language.expressions.parser import BadExpression, over_limit, parse
from otto_dsl.language.expressions.periods import is_during
from otto_dsl.language.expressions.predicates import TESTS
from otto_dsl.language.values import regex
from otto_dsl.language.values.conversions import to_text
from otto_dsl.language.values.synonyms import nearest, synonym

if TYPE_CHECKING:
    from otto_dsl.language.expressions.template import Environment

Closure = Callable[[Names, "Environment"], Any]

# The position of the argument that names a test.
_NAMES_A_TEST = {"select": 0, "reject": 0, "selectattr": 1, "rejectattr": 1}


@dataclass
class Expression:
    run: Closure = field(init=False)
    names: set[str] = field(default_factory=set)
    keys: set[tuple[str, str]] = field(default_factory=set)  # ("input", "query") for input.query
    shapes: set[str] = field(default_factory=set)


@lru_cache(maxsize=8192)
def compile_expression(text: str) -> Expression:
    expression = Expression()
    try:
        expression.run = _Builder(expression).build(parse(text))
    except RecursionError:
        raise _too_deep() from None
    return expression


class _Builder:
    def __init__(self, expression: Expression) -> None:
        self._expression = expression
        self._depth = 0

    def build(self, node: Any) -> Closure:
        self._depth += 1
        if self._depth > limits.NESTING_DEPTH:
            raise _too_deep()
        closure = self._closure(node)
        self._depth -= 1
        return closure

    def _closure(self, node: Any) -> Closure:
        match node:
            case None | nodes.Name(name="null"):
                return lambda names, environment: None
            case nodes.Const(value=math.inf):
                raise BadExpression(
                    "invalid_expression", "A number in it is too large", "Write a smaller one."
                )
            case nodes.Const(value=value):
                return lambda names, environment: value
            case nodes.Name():
                return self._name(node.name)
            case nodes.Getattr(attr=key) | nodes.Getitem(arg=nodes.Const(value=str() as key)):
                return self._key(node.node, key)
            case nodes.Getitem(arg=nodes.Slice() as part):
                return self._make(operators.part_of, node.node, part.start, part.stop, part.step)
            case nodes.Getitem():
                return self._apply(lookup, node.node, node.arg)
            case nodes.List() | nodes.Tuple():
                return self._apply(lambda *items: list(items), *node.items)
            case nodes.Dict():
                return self._apply(
                    _mapping, *(part for pair in node.items for part in (pair.key, pair.value))
                )
            case nodes.Concat():
                return self._make(lambda *parts: operators.join(parts), *node.nodes)
            case nodes.And() | nodes.Or() | nodes.CondExpr():
                return self._choice(node)
            case nodes.Not():
                return self._apply(lambda value: not value, node.node)
            case nodes.UnaryExpr():
                return self._apply(BINARY[node.operator], nodes.Const(0), node.node)
            case nodes.BinExpr():
                return self._make(BINARY[node.operator], node.left, node.right)
            case nodes.Compare():
                return self._comparison(node)
            case nodes.Filter():
                return self._filter(node)
            case nodes.Test(name="during"):
                return self._during(node)
            case nodes.Test():
                test = _known(node.name, TESTS, "test")
                _check_arguments(node, test, before=1)
                return self._apply(test, node.node, *node.args, *(keyword.value for keyword in node.kwargs))
            case nodes.Call(node=nodes.Name(name="range"), kwargs=[], dyn_args=None, dyn_kwargs=None):
                return self._make(operators.count_up, *node.args)
        raise _not_callable(node)

    def _apply(self, function: Callable[..., Any], *operands: Any) -> Closure:
        parts = [self.build(operand) for operand in operands]
        if len(parts) == 1:
            (only,) = parts
            return lambda names, environment: function(only(names, environment))
        if len(parts) == 2:
            left, right = parts
            return lambda names, environment: function(left(names, environment), right(names, environment))
        return lambda names, environment: function(*[part(names, environment) for part in parts])

    def _make(self, function: Callable[..., Any], *operands: Any) -> Closure:
        """For what gives a new text or list."""
        apply = self._apply(function, *operands)
        return lambda names, environment: charged(apply(names, environment))

    def _name(self, name: str) -> Closure:
        self._expression.names.add(name)

        def read(names: Names, environment: Environment) -> Any:
            try:
                return names[name]
            except KeyError:
                return None

        return read

    def _key(self, owner: Any, key: str) -> Closure:
        if isinstance(owner, nodes.Name):
            self._expression.keys.add((owner.name, key))
        whole = self.build(owner)

        def read(names: Names, environment: Environment) -> Any:
            value = whole(names, environment)
            return value.get(key) if type(value) is dict else lookup(value, key)

        return read

    def _choice(self, node: Any) -> Closure:
        if isinstance(node, nodes.CondExpr):
            test, then, otherwise = map(self.build, (node.test, node.expr1, node.expr2))
            return lambda names, environment: (then if test(names, environment) else otherwise)(
                names, environment
            )
        left, right = self.build(node.left), self.build(node.right)
        if isinstance(node, nodes.And):
            return lambda names, environment: left(names, environment) and right(names, environment)
        return lambda names, environment: left(names, environment) or right(names, environment)

    def _comparison(self, node: nodes.Compare) -> Closure:
        tests = [BINARY[operand.op] for operand in node.ops]

        def chained(*values: Any) -> bool:
            return all(test(*values[index : index + 2]) for index, test in enumerate(tests))

        operands = [node.expr, *(operand.expr for operand in node.ops)]
        return self._apply(chained if len(tests) > 1 else tests[0], *operands)

    def _during(self, node: nodes.Test) -> Closure:
        """The one test that needs the time and the locale."""
        _check_arguments(node, is_during, before=2)
        value, period = map(self.build, (node.node, *node.args, *(keyword.value for keyword in node.kwargs)))
        return lambda names, environment: is_during(
            environment, value(names, environment), period(names, environment)
        )

    def _filter(self, node: nodes.Filter) -> Closure:
        apply = _known(node.name, all_filters(), "filter")
        needs_context, takes_null = node.name in NEED_CONTEXT, node.name in REPLACE_NULL
        _check_arguments(node, apply, before=3 if needs_context else 1)
        self._check_literals(node.name, [getattr(argument, "value", None) for argument in node.args])
        operand = self.build(node.node)
        arguments = [self.build(argument) for argument in node.args]
        keywords = {str(keyword.key): self.build(keyword.value) for keyword in node.kwargs}

        def run(names: Names, environment: Environment) -> Any:
            value = operand(names, environment)
            if value is None and not takes_null:
                return None
            given = [names, environment, value] if needs_context else [value]
            for argument in arguments:
                given.append(argument(names, environment))
            if keywords:
                result = apply(*given, **{key: each(names, environment) for key, each in keywords.items()})
            else:
                result = apply(*given)
            return result if result is value else charged(result)

        return run

    def _check_literals(self, name: str, literals: list[Any]) -> None:
        """Check the arguments that are written out and name something: a pattern, shape, filter or test."""
        named = lookup(literals, _NAMES_A_TEST.get(name, 0))
        if not isinstance(named, str):
            return
        if name in _NAMES_A_TEST:
            _known(named, TESTS, "test")
        elif name == "map":
            _known(named, all_filters(), "filter", f"For a key of each item, write map(attribute='{named}').")
            self._check_literals(named, literals[1:])
        elif name == "shape":
            self._expression.shapes.add(named)
        elif name == "match" and (fault := regex.fault(named)):
            raise BadExpression("invalid_pattern", fault, regex.HINT, named)


def _mapping(*parts: Any) -> dict[str, Any]:
    return {to_text(key) or "": value for key, value in zip(parts[::2], parts[1::2], strict=True)}


def _known(name: str, table: Mapping[str, Any], what: str, hint: str | None = None) -> Any:
    if name not in table:
        hint = hint or nearest(name, table) or f"The {what}s are {', '.join(sorted(table))}."
        raise BadExpression(f"unknown_{what}", f'"{name}" is not a {what}', hint, name)
    return table[name]


_signature = cache(inspect.signature)


def _check_arguments(node: nodes.Filter | nodes.Test, function: Callable[..., Any], before: int) -> None:
    signature = _signature(function)
    try:
        if node.dyn_args or node.dyn_kwargs or (node.name == "map" and not node.args and not node.kwargs):
            raise TypeError
        signature.bind(*range(before), *node.args, **{str(keyword.key): None for keyword in node.kwargs})
    except TypeError:
        takes = ", ".join(list(signature.parameters)[before:])
        hint = f"Write {node.name}({takes})." if takes else f"Write {node.name} with nothing after it."
        message = f"`{node.name}` has the wrong arguments"
        raise BadExpression("invalid_expression", message, hint, node.name) from None


def _not_callable(node: Any) -> BadExpression:
    called = getattr(node, "node", None)
    name = getattr(called, "attr", None) or getattr(called, "name", None)
    hint = "Values are changed with filters, as in `title | upper`."
    if meant := name if name in all_filters() else synonym(name or "", all_filters()):
        hint = f"Write it as a filter: `value | {meant}`."
    return BadExpression(
        "invalid_expression", "An expression has no functions or methods to call", hint, name
    )


def _too_deep() -> BadExpression:
    return over_limit("The expression's nesting", limits.NESTING_DEPTH, "levels")
