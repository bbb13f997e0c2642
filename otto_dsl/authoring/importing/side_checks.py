"""Selenium IDE's commands that look at the page: store..., assert..., verify... and waitFor..."""

from __future__ import annotations

import re
from typing import Any

from otto_dsl.authoring.importing.flow import NotCarried, Step, text_at, within
from otto_dsl.authoring.importing.side_values import Values
from otto_dsl.authoring.writing import expression, string_literal

_STATES = {"Present": "attached", "Visible": "visible", "Editable": "enabled"}
_OF_ELEMENT = {"Text": "found.text", "Value": "found.value"}


def store(values: Values, what: str, command: Any) -> list[Step]:
    target, variable = text_at(command, "target"), text_at(command, "value")
    steps: list[Step] = []
    value: str
    match what:
        case "":
            value = values.text(target)
        case "Json":
            value = expression(f"({values.code(target)}) | parseJson")
        case "Title":
            value, variable = expression("page.title"), variable or target
        case "XpathCount":
            steps = [{"deep-query": values.target(command), "all": True, "as": "found"}]
            value = expression("found | length")
        case "Text" | "Value":
            steps, value = _find(values.target(command)), expression(_OF_ELEMENT[what])
        case "Attribute":
            locator, _, attribute = target.rpartition("@")
            steps = _find(values.target({"target": locator}))
            value = expression(f"found.attributes[{string_literal(attribute)}]")
        case _:
            raise NotCarried("otto has no such step.")
    return [*steps, {"set": {values.store(variable): value}}]


def check(values: Values, verb: str, wanted: bool, what: str, command: Any) -> list[Step]:
    """`verb` is assert or wait. `wanted` is false for the commands with Not in their name."""
    target, value = text_at(command, "target"), text_at(command, "value")
    equals = "==" if wanted else "!="
    match what:
        case "":
            return [{verb: expression(f"{values.reference(target)} | string {equals} {values.code(value)}")}]
        case "Title":
            return [{verb: expression(f"page.title {equals} {values.code(target)}")}]
        case "Checked":
            return [*_find(values.target(command)), {"assert": expression(f"found.checked {equals} true")}]
        case "Value" | "SelectedValue":
            test = f"found.value {equals} {values.code(value)}"
            return [*_find(values.target(command)), {"assert": expression(test)}]
        case "Text":
            element = within(values.target(command), text=values.text(value))
            return [{verb: element} if wanted else {"wait": element, "state": "hidden"}]
        case "Present" | "Visible" | "Editable" if wanted or what != "Editable":
            state = _STATES[what] if wanted else "hidden"
            step = {"wait": values.target(command)} | ({"state": state} if state != "visible" else {})
            return [step | ({"timeout": f"{value}ms"} if re.fullmatch("[1-9][0-9]{0,7}", value) else {})]
    raise NotCarried("otto has no such check.")


def _find(element: Any) -> list[Step]:
    return [{"wait": element, "state": "attached"}, {"deep-query": element, "as": "found"}]
