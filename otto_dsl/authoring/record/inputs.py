"""The inputs of a recorded command."""

from __future__ import annotations

from dataclasses import dataclass

from otto_dsl.authoring.codegen.yaml_writer import Written, expression
from otto_dsl.authoring.record import roles
from otto_dsl.authoring.record.entries import RecordedStep, as_name

_SEPARATOR = ";"
_MAX_EXAMPLE = 40


@dataclass
class Input:
    name: str
    step: RecordedStep
    # Only in a command that reads. In one that writes, a blank cell would post the example.
    has_default: bool
    # Without it, the field is left as it is.
    is_optional: bool

    @property
    def is_boolean(self) -> bool:
        return isinstance(self.step.example, bool)

    @property
    def is_secret(self) -> bool:
        return bool(self.step.gesture.get("secret"))

    @property
    def example(self) -> str | bool | None:
        """None for a file or a secret, which the recording does not keep."""
        example: str | bool | list[str] | None = self.step.example
        return f"{_SEPARATOR} ".join(example) if isinstance(example, list) else example

    @property
    def value(self) -> Written:
        is_list = isinstance(self.step.example, list)
        return expression(f"input.{self.name}" + f" | split('{_SEPARATOR}') | map('trim')" * is_list)

    @property
    def is_given(self) -> Written:
        return expression(f"input.{self.name} is not empty")

    def declaration(self) -> dict[str, object]:
        field: dict[str, object] = {"name": self.name, "type": "boolean" if self.is_boolean else "string"}
        field["description"] = self._description()
        if self.has_default:
            field["default"] = self.example
        elif self.is_optional:
            field["optional"] = True
        elif not self.is_boolean:
            field["notBlank"] = True
        return field | ({"secret": True} if self.is_secret else {})

    def _description(self) -> str:
        label, example = self.step.label or self.name, self.example
        is_short = isinstance(example, str) and 0 < len(example) <= _MAX_EXAMPLE and example.isprintable()
        return f'{label}, such as "{example}"' if is_short and not self.has_default else label


def inputs_of(steps: list[RecordedStep]) -> dict[RecordedStep, Input]:
    writes, inputs = roles.writes(steps), dict[RecordedStep, Input]()
    # A form with one field has nothing else to send.
    has_several = sum(step.is_field for step in steps) > 1
    for step in steps:
        if step.input_name:
            name = as_name(step.input_name, "text", [each.name for each in inputs.values()])
            has_default = not writes and step.example not in (None, "")
            is_optional = writes and has_several and _may_be_left_alone(step, steps)
            inputs[step] = Input(name, step, has_default, is_optional)
    return inputs


def _may_be_left_alone(step: RecordedStep, steps: list[RecordedStep]) -> bool:
    """Only a field of the form that is saved. One that finds the record to change must have a value."""
    gesture = step.gesture
    if not step.is_field or gesture.get("required") or gesture.get("isSearch") or gesture.get("secret"):
        return False
    later, commits = steps[steps.index(step) + 1 :], roles.commits(steps)
    before_commit = later[: later.index(commits[-1])] if commits and commits[-1] in later else later
    leads = any(roles.leader_of(each, steps) is step for each in later)
    return not leads and not any(each.has_arrived or each.verb == "press" for each in before_commit)
