"""Conditions: an expression, a target or {url: pattern}."""

from collections.abc import Sequence
from typing import Any

from otto_dsl.browser.elements.targets import Condition
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.language.expressions.template import Template
from otto_dsl.language.values import durations
from otto_dsl.steps.run import Run
from otto_dsl.steps.scope import Names
from otto_dsl.steps.targets import resolve_target

# How a wait says that its time ran out.
NOT_THERE = ("target_not_found", "condition_not_met")


def is_expression(condition: Any) -> bool:
    return isinstance(condition, bool) or (isinstance(condition, Template) and condition.is_expression)


def is_on_page(condition: Any) -> bool:
    return not is_expression(condition) and not durations.is_duration(condition)


def for_page(run: Run, condition: Any, names: Names | None = None, state: str = "visible") -> Condition:
    """A target or URL condition in the form that `Page` takes."""
    if isinstance(condition, dict) and condition.keys() == {"url"}:
        return {"url": run.evaluate(condition["url"], names)}
    return {"target": resolve_target(run, condition, names), "state": state}


def block_signs(run: Run) -> list[Condition]:
    """The targets and addresses in the site's `blockedWhen`."""
    signs = run.command.site.blocked_when
    return [for_page(run, sign, state="displayed") for sign in signs if not is_expression(sign)]


def holds(run: Run, condition: Any, names: Names | None = None) -> bool:
    """Whether the condition is true now, without waiting."""
    if is_expression(condition):
        return bool(run.evaluate(condition, names))
    run.browser.settle()
    return (
        run.browser.page().first_holding([for_page(run, condition, names)], run.wait_deadline()) is not None
    )


def first_holding(run: Run, conditions: Sequence[Any]) -> int | None:
    return next((index for index, condition in enumerate(conditions) if holds(run, condition)), None)


def can_change(condition: Any) -> bool:
    """Whether waiting could make a difference: saved values stay as they are, the page does not."""
    return not is_expression(condition) or "page" in getattr(condition, "names", ())


def wait_for_any(run: Run, conditions: Sequence[Any], deadline: Deadline) -> int:
    """Wait for the conditions together, and give the index of the first that holds."""
    expressions = [condition for condition in conditions if is_expression(condition)]
    if not any(can_change(expression) or holds(run, expression) for expression in expressions):
        on_page = [index for index, condition in enumerate(conditions) if not is_expression(condition)]
        if on_page:
            return on_page[
                run.browser.page().wait_for_any([for_page(run, conditions[i]) for i in on_page], deadline)
            ]
    while (index := first_holding(run, conditions)) is None:
        if deadline.expired or not any(map(can_change, conditions)):
            raise CommandError("condition_not_met", "What this step waits for did not happen.")
        run.browser.raise_if_blocked()
        run.browser.page().wait_for_change(deadline)
    return index
