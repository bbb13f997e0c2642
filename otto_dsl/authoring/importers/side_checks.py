"""Selenium IDE's commands that look at the page: store..., assert..., verify... and waitFor..."""

import re
from typing import Any

from otto_dsl.authoring.codegen.yaml_writer import expression, string_literal
from otto_dsl.authoring.importers.flow import NotImported, Step, text_at, within
from otto_dsl.authoring.importers.side_values import Values, unescaped

# What each command reads from the element. A list's text is the label of its chosen option.
_OF_ELEMENT = {"Text": "text", "SelectedLabel": "text", "Value": "value", "SelectedValue": "value"}
_LOCKED = "@disabled or @readonly"


def store(values: Values, what: str, command: Any) -> list[Step]:
    target, variable = unescaped(text_at(command, "target")), text_at(command, "value")
    steps: list[Step] = []
    value: str
    match what:
        case "":
            value = values.text(target)
        case "Json":
            value = expression(f"({values.code(target)}) | parseJson")
        case "Title":
            value, variable = expression("page.title"), variable or target
        case "XpathCount" | "ElementCount":
            steps = find(values.target({"target": text_at(command, "target")}))[1:]
            value = expression("found | length")
        case "Text" | "Value":
            steps, value = find(values.target(command)), expression(f"found[0].{_OF_ELEMENT[what]}")
        case "Attribute":
            locator, _, attribute = text_at(command, "target").strip().rpartition("@")
            steps = find(values.target({"target": locator}))
            value = expression(f"found[0].attributes[{string_literal(attribute)}]")
        case _:
            raise NotImported("otto has no such step.")
    return [*steps, {"set": {values.store(variable): value}}]


def check(values: Values, verb: str, wanted: bool, what: str, command: Any) -> list[Step]:
    """`verb` is assert or wait. `wanted` is false for the commands with Not in their name."""
    target, value = (unescaped(text_at(command, key)) for key in ("target", "value"))
    equals = "==" if wanted else "!="
    timeout = {"timeout": f"{value}ms"} if re.fullmatch("[1-9][0-9]{0,7}", value) else {}
    match what:
        case "":
            return [{verb: expression(f"{values.reference(target)} | string {equals} {values.code(value)}")}]
        case "Title":
            return [{verb: expression(f"page.title {equals} {values.code(target)}")}]
        case "Checked":
            return [*find(values.target(command)), {"assert": expression(f"found[0].checked {equals} true")}]
        case "Text" if wanted and value:
            first = within(values.element(command), nth=1)
            return [{verb: values.framed({"anyOf": [first], "text": values.text(value)})}]
        case _ if what in _OF_ELEMENT and verb == "assert":
            test = f"found[0].{_OF_ELEMENT[what]} {equals} {values.code(value)}"
            return [*find(values.target(command)), {"assert": expression(test)}]
        case "Visible" if wanted:
            return [{"wait": values.target(command), **timeout}]
        case "Visible":
            return [{"wait": values.framed(_only_locator(values, command)), "state": "hidden", **timeout}]
        case "Present" if wanted:
            element = values.element(command)
        case "Present":
            element = {"css": ":root", "hasNot": _only_locator(values, command)}
        case "Editable":
            test = f"not({_LOCKED})" if wanted else _LOCKED
            element = {"xpath": f"self::*[{test}]", "in": within(values.element(command), nth=1)}
        case "Alert" | "Confirmation" | "Prompt":
            raise NotImported("otto answers a dialog, but cannot check its text.")
        case _:
            raise NotImported("otto has no such check.")
    return [{"wait": values.framed(element), "state": "attached", **timeout}]


def find(element: Any) -> list[Step]:
    """Saves every match as `found`. The IDE reads the first, whether it shows or not."""
    return [{"wait": element, "state": "attached"}, {"deep-query": element, "all": True, "as": "found"}]


def _only_locator(values: Values, command: Any) -> Any:
    """When the element has gone, the IDE's other locators for it may match its neighbour."""
    return values.element({"target": text_at(command, "target")})
