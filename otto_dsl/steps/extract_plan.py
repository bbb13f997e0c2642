"""From the fields of `extract` to what the page is asked to read."""

from collections.abc import Mapping
from typing import Any, Final

from otto_dsl.browser.lists.reader import FieldPlan, Plan
from otto_dsl.core.errors import CommandError, Source
from otto_dsl.language.model.grammar import TARGET_KEYS
from otto_dsl.language.model.program import Step
from otto_dsl.language.values import conversions
from otto_dsl.steps.fields import Field, parse_fields
from otto_dsl.steps.run import Run
from otto_dsl.steps.targets import resolve_target

_TEXTS: Final = ("attr", "column")
_FLAGS: Final = ("html", "exists", "all")


def plan_of(run: Run, step: Step) -> Plan:
    written = step.options.get("fields", {})
    return Plan(
        resolve_target(run, step.main), _plan_fields(run, parse_fields(written, from_page=True), written)
    )


def _plan_fields(run: Run, fields: list[Field], written: Mapping[str, Any]) -> list[FieldPlan]:
    plans = []
    for field in fields:
        try:
            if field.from_page:
                plans.append(_plan(run, field, written[field.name]))
        except CommandError as error:
            error.source = error.source or field.source
            raise
    return plans


def source_of_field(written: Any, path: str) -> Source | None:
    """Where the field with this dotted name is written."""
    sources: dict[str, Source] = getattr(written, "sources", {})
    outer, _, inner = path.partition(".")
    if path in written or outer not in written:
        return sources.get(path)
    return source_of_field(written[outer]["fields"], inner)


def _plan(run: Run, field: Field, written: Any) -> FieldPlan:
    options = field.options
    plan: FieldPlan = {"name": field.name, "optional": "default" in options}
    target = (
        {key: options[key] for key in TARGET_KEYS if key in options} if isinstance(written, dict) else written
    )
    if target != {}:
        plan["target"] = resolve_target(run, target)
        if "frame" in plan["target"]:
            raise CommandError(
                "invalid_step_value", "A field cannot look into a frame. Use a field with `do`."
            )
    for key in _TEXTS:
        if key in options:
            plan[key] = conversions.to_text(run.evaluate(options[key])) or ""
    for flag in _FLAGS:
        if run.evaluate(options.get(flag)):
            plan[flag] = True
    if "without" in options:
        parts = options["without"] if isinstance(options["without"], list) else [options["without"]]
        plan["without"] = [resolve_target(run, part) for part in parts]
    if field.children:
        plan["fields"] = _plan_fields(run, field.children, options["fields"])
    return plan
