"""For `otto repair`: what one step's targets matched in a recording, and what has become of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

from otto_dsl.authoring.repair.findings import Finding
from otto_dsl.browser.elements.targets import Target
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Kind
from otto_dsl.language.values import durations
from otto_dsl.steps.conditions import holds, is_expression
from otto_dsl.steps.extract_plan import plan_of
from otto_dsl.steps.run import Run
from otto_dsl.steps.targets import resolve_target

_WAIT_SECONDS = 30


def has_target(step: Step) -> bool:
    """Whether the step looks for something on the page that should be there."""
    return _key_of_target(step) is not None and "from" not in step.options


def remember(run: Run, step: Step) -> Any:
    if step.verb.name == "extract":
        return _ask(run, step, "repair_list.rememberList", bool, *_list_arguments(run, step))
    return _ask(run, step, "repair_element.rememberElement", bool)


def inspect(run: Run, step: Step, memory: Any) -> list[Finding]:
    if step.verb.name == "extract":
        return _inspect_list(run, step, memory)
    found = _ask(
        run, step, "repair_element.fixElement", lambda answer: answer["state"] == "unchanged", memory
    )
    # What may be absent is broken only if something has clearly taken its place.
    may_be_absent = step.verb.name == "deep-query" or run.option(step, "optional")
    if found["state"] == "unchanged" or (found["state"] == "broken" and may_be_absent):
        return []
    return [cast(Finding, {"path": [_key_of_target(step)], **found.get("fix", {})})]


def _inspect_list(run: Run, step: Step, memory: Any) -> list[Finding]:
    run.browser.raise_if_signed_out()
    found = _ask(
        run, step, "repair_list.fixList", lambda answer: not answer, *_list_arguments(run, step), memory
    )
    if found == [{"path": ["extract"]}] and "empty" in step.options:
        return [] if holds(run, step.options["empty"]) else found
    return list(found)


def _list_arguments(run: Run, step: Step) -> list[Any]:
    following = resolve_target(run, step.options["next"]) if "next" in step.options else None
    return [plan_of(run, step).fields, following]


def _ask(run: Run, step: Step, function: str, is_found: Callable[[Any], object], *arguments: Any) -> Any:
    key = _key_of_target(step)
    target: Target = resolve_target(run, step.main if key == step.verb.name else step.options[str(key)])
    page = run.browser.page()

    page.raise_if_blocked(run.deadline)
    return page.once_drawn(
        lambda: page.call_with(target, function, *arguments, deadline=run.deadline),
        is_found,
        run.wait_deadline(_WAIT_SECONDS),
    )


def _key_of_target(step: Step) -> str | None:
    kind, main = step.verb.main.kind, step.main
    if step.verb.name == "press":
        return "on" if "on" in step.options else None
    if is_expression(main) or main in step.verb.main.words or step.options.get("state") == "hidden":
        return None
    if kind is Kind.CONDITION_OR_DURATION:
        is_target = "url" not in main if isinstance(main, dict) else not durations.is_duration(main)
    else:
        is_target = kind is Kind.TARGET or (kind is Kind.TARGET_OR_URL and isinstance(main, dict))
    return step.verb.name if is_target else None
