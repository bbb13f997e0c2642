"""Selenium IDE's flat `if`, `while`, `times`, `do` and `forEach` ... `end` become nested steps."""

import re
from dataclasses import dataclass
from typing import Any

from otto_dsl.authoring.codegen.yaml_writer import expression
from otto_dsl.authoring.importers.flow import Flow, NotImported, Step
from otto_dsl.authoring.importers.side_values import Values
from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError

OPENING = ("if", "while", "times", "do", "forEach")
COMMANDS = (*OPENING, "elseIf", "else", "end", "repeatIf")
_MAX_TURNS = 1000  # the IDE's own limit, unless the loop's value gives another


@dataclass
class _Block:
    command: str
    step: Step
    outer: list[Any]
    condition: str
    stored_before: int


class Blocks:
    def __init__(self, flow: Flow, values: Values) -> None:
        self._flow = flow
        self._values = values
        self._open: list[_Block] = []

    def add(self, place: str, command: str, target: str, value: str) -> None:
        """Leaving one of these out would change what the others do, so a fault here stops the import."""
        block = self._open[-1] if self._open else None
        try:
            if command in OPENING:
                self._start(command, target, value)
            elif (
                block
                and command in ("elseIf", "else")
                and block.command == "if"
                and "otherwise" not in block.step
            ):
                self._next_branch(block, target if command == "elseIf" else None)
            elif block and command == ("repeatIf" if block.command == "do" else "end"):
                self._end(self._open.pop(), target, value)
            else:
                raise NotImported("It belongs to no block that is open.")
        except NotImported as reason:
            raise self._broken(f"{place}, `{command}`: {reason}") from None

    def finish(self) -> None:
        if self._open:
            raise self._broken(f"`{self._open[-1].command}` has no end.")

    def _broken(self, fault: str) -> CommandError:
        message = f'"{self._flow.name}" cannot be imported. {fault}'
        return CommandError("invalid_import", message, hint="Fix the test in Selenium IDE.")

    def _start(self, command: str, target: str, value: str) -> None:
        if len(self._open) >= limits.NESTING_DEPTH:
            raise limits.exceeded("The nesting", limits.NESTING_DEPTH, "levels")
        values, body, stored = self._values, list[Any](), len(self._values.stored)
        step: Step = {"repeat": _max_turns(value), "do": body}
        if command == "if":
            step = {"choose": [{"when": expression(self._test(target)), "do": body}]}
        elif command == "while":
            step = {"repeat": _max_turns(value), "if": expression(self._test(target)), "do": body}
        elif command == "times":
            step["repeat"] = self._count(target)
        elif command == "forEach":
            step = {"each": expression(values.reference(target)), "do": body}
            body.append({"set": {values.store(value): expression("item")}})
        self._open.append(_Block(command, step, self._flow.steps, target, stored))
        self._flow.steps.append(step)
        self._flow.steps = body

    def _count(self, target: str) -> Any:
        if target.startswith("${") and target.endswith("}"):
            return expression(f"{self._values.reference(target[2:-1])} | int")
        if not target.strip().isdecimal() or len(target) > 9:
            raise NotImported("It needs a number.")
        return int(target)

    def _next_branch(self, block: _Block, condition: str | None) -> None:
        body: list[Any] = []
        if condition is None:
            block.step["otherwise"] = body
        elif test := self._values.comparison(condition):
            block.step["choose"].append({"when": expression(test), "do": body})
        else:
            # Its script may run only once the branches before it have failed.
            block.step["otherwise"] = self._flow.steps = []
            block.step = {"choose": [{"when": expression(self._test(condition)), "do": body}]}
            self._flow.steps.append(block.step)
        self._flow.steps = body

    def _end(self, block: _Block, target: str, value: str) -> None:
        if block.command == "do" and value:
            block.step["repeat"] = _max_turns(value)
        if block.command in ("while", "do"):
            test = self._test(block.condition if block.command == "while" else target)
            block.step["until"] = expression(f"not {test}" if test.isidentifier() else f"not ({test})")
        elif block.command == "forEach" and (inside := self._values.stored[block.stored_before :]):
            # What a turn of `each` saves outlives it only under a name that exists already.
            block.outer.insert(len(block.outer) - 1, {"set": dict.fromkeys(inside)})
        self._flow.steps = block.outer

    def _test(self, code: str) -> str:
        """An expression for the condition. If it takes JavaScript, a step that runs it comes first."""
        if test := self._values.comparison(code):
            return test
        if not code.strip():
            raise NotImported("It has no condition.")
        self._flow.steps.append(
            self._values.script(f"return Boolean({code.strip().removesuffix(';')})") | {"as": "holds"}
        )
        return "holds"


def _max_turns(value: str) -> int:
    return int(value) if re.fullmatch("[1-9][0-9]{0,8}", value.strip()) else _MAX_TURNS
