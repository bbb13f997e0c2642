"""Selenium IDE projects (.side)."""

import re
from typing import Any
from urllib.parse import urljoin

from otto_dsl.authoring.codegen.yaml_writer import Comment, expression
from otto_dsl.authoring.importers import side_blocks, side_checks, side_forms
from otto_dsl.authoring.importers.flow import Flow, NotImported, Step, frame_at, list_at, text_at, within
from otto_dsl.authoring.importers.side_values import Values, unescaped
from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError
from otto_dsl.language.values.durations import is_duration

_UNSUPPORTED = {
    "setWindowSize": "otto's window has its own size.",
    "setSpeed": "otto waits for each element by itself.",
    "close": "otto closes its tab by itself.",
    "mouseOut": "The mouse moves on with the next step.",
    "storeWindowHandle": "otto follows the window that opened last, and keeps no handles.",
}
# "Next" commands come before the step that opens the dialog, and the others after it.
_DIALOG = re.compile(
    r"(?:webdriver)?(?P<choice>chooseOk|chooseCancel|answer|accept|dismiss)"
    r"(?:On(?P<when>Visible|Next))?(?:Alert|Confirmation|Prompt)",
    re.IGNORECASE,
)


def convert(project: dict[str, Any]) -> list[Flow]:
    if not project["tests"]:
        raise CommandError("invalid_import", "The project has no tests.", hint="Record one in Selenium IDE.")
    flows, steps = [], 0
    for test in project["tests"]:
        flows.append(_Converter(project, test).convert())
        steps += 1 + flows[-1].steps_read  # with those of the tests that it runs
        if steps > limits.IMPORT_STEPS:
            raise limits.exceeded("The project", limits.IMPORT_STEPS, "steps")
    return flows


class _Converter:
    def __init__(self, project: dict[str, Any], test: Any) -> None:
        self._project = project
        self._running = [test]
        self._flow = Flow(text_at(test, "name").strip() or "Untitled", "Selenium IDE")
        self._flow.home = text_at(project, "url").strip() or None
        self._values = Values(self._flow)
        self._blocks = side_blocks.Blocks(self._flow, self._values)
        self._frames = self._values.frames
        self._forms = side_forms.Forms(self._flow, self._values)
        self._window: str | None = None
        self._openers: dict[str, Step] = {}  # by the locator of the window that each opens
        self._next_dialog: Step = {}

    def convert(self) -> Flow:
        self._add_test(self._running[0])
        self._blocks.finish()
        if self._values.stored:
            self._add({"return": {name: expression(name) for name in self._values.stored}})
        return self._flow

    def _add(self, step: Step) -> None:
        self._flow.steps.append(step)

    def _add_test(self, test: Any) -> None:
        for number, command in enumerate(list_at(test, "commands"), 1):
            name, target, value = (text_at(command, key) for key in ("command", "target", "value"))
            if isinstance(command, dict) and command.get("skip"):
                name = f"//{name}"
            place = f'step {number} of "{text_at(test, "name")}"'
            if comment := text_at(command, "comment"):
                self._flow.steps.append(Comment(comment))
            with self._flow.importing(place, name or "a step without a command"):
                if name in side_blocks.COMMANDS:
                    self._blocks.add(place, name, target, value)
                elif name or target or value or not isinstance(command, dict):
                    before = self._flow.last("click", "press")
                    try:
                        self._add_command(command, name, target, value)
                    finally:
                        if (action := self._flow.last("click", "press")) and action is not before:
                            self._after_action(action, command)

    def _after_action(self, action: Step, command: Any) -> None:
        action |= self._next_dialog
        self._next_dialog = {}
        if command.get("opensWindow"):
            self._openers[f"handle=${{{text_at(command, 'windowHandleName')}}}"] = action

    def _add_command(self, command: Any, name: str, target: str, value: str) -> None:
        flow, text = self._flow, self._values.text
        match name:
            case "open":
                url = self._absolute(unescaped(target))
                self._frames.clear()
                flow.navigate(
                    re.sub(r"\$\{.*", "", url) if not url.startswith("${") else flow.home or "", text(url)
                )
            case "click" | "clickAt" | "doubleClick" | "doubleClickAt":
                flow.click(
                    self._values.target(command), **({"double": True} if name.startswith("double") else {})
                )
                if name.endswith("At") and value.strip():
                    raise NotImported(f"otto clicks the middle of the element, and not the point {value}.")
            case "type" | "editContent":
                flow.fill(self._values.target(command), text(unescaped(value)), side_forms.locators(command))
            case "sendKeys":
                self._forms.send_keys(command, unescaped(value))
            case "select" | "addSelection" | "removeSelection":
                self._forms.select(name, command, unescaped(value))
            case "check" | "uncheck":
                self._add(
                    {"check": self._values.target(command)} | ({"with": False} if name == "uncheck" else {})
                )
            case "mouseOver":
                self._add({"hover": self._values.target(command)})
            case "submit":
                self._forms.submit(command)
            case "pause" if re.fullmatch("[0-9]{1,8}", (target or value).strip()):
                self._add({"wait": f"{int(target or value)}ms"})
            case "executeScript" | "executeAsyncScript" | "runScript":
                self._script(name, target, value.strip() if name != "runScript" else "")
            case "selectFrame":
                self._select_frame(target)
            case "selectWindow":
                self._select_window(target.strip())
            case "run":
                self._run(target)
            case "echo":
                flow.steps.append(Comment(target))
            case _ if name in _UNSUPPORTED or name.startswith("//"):
                raise NotImported(_UNSUPPORTED.get(name, "It is switched off in the project."))
            case _ if answer := _DIALOG.fullmatch(name):
                self._answer_dialog(answer["choice"].lower(), answer["when"] == "Next", unescaped(target))
            case _ if name.startswith("store"):
                flow.steps += side_checks.store(self._values, name.removeprefix("store"), command)
            case _ if check := re.fullmatch(r"(assert|verify|waitFor)(?:Element)?(Not)?(\w*)", name):
                verb = "wait" if check[1] == "waitFor" else "assert"
                flow.steps += side_checks.check(self._values, verb, not check[2], check[3], command)
            case _:
                raise NotImported("otto has no such step.")

    def _absolute(self, address: str) -> str:
        try:
            return address if address.startswith("${") else urljoin(self._flow.home or "", address.strip())
        except ValueError:
            raise NotImported(f"{address} is not an address.") from None

    def _script(self, name: str, code: str, variable: str) -> None:
        # The IDE waits for the promise that an asynchronous script ends in, even without `return`.
        if name == "executeAsyncScript" and re.search(r";\s*\S", code) and not re.search(r"\breturn\b", code):
            raise NotImported("Put `return` before the promise that its script ends in.")
        self._add(self._values.script(code) | ({"as": self._values.store(variable)} if variable else {}))

    def _select_window(self, locator: str) -> None:
        """The IDE stays where it is until this command, while otto follows a window as it opens."""
        if locator != self._window:
            steps = self._flow.latest_first()
            opener = next((each for each in steps if not is_duration(each.get("wait"))), None)
            if opener is None or opener is not self._openers.get(locator):
                raise NotImported("otto changes window only as one opens, so check the steps after this.")
            opener["popup"], self._window = True, locator
        self._frames.clear()

    def _select_frame(self, locator: str) -> None:
        if locator.startswith("relative="):
            del self._frames[-1 if locator == "relative=parent" else 0 :]
            return
        if len(self._frames) >= limits.NESTING_DEPTH:
            raise limits.exceeded("The nesting", limits.NESTING_DEPTH, "levels")
        if index := re.fullmatch(r"index=([0-9]{1,3})", locator):
            self._frames.append(frame_at(int(index[1]), self._frames[-1] if self._frames else None))
        else:
            self._frames.append(within(self._values.target({"target": locator})))

    def _run(self, name: str) -> None:
        test = next((test for test in self._project["tests"] if text_at(test, "name") == name), None)
        if (
            test is None
            or any(test is each for each in self._running)
            or len(self._running) > limits.CALL_DEPTH
        ):
            raise NotImported(f'The project has no test "{name}", or that test runs itself.')
        self._running.append(test)
        self._add_test(test)
        self._running.pop()

    def _answer_dialog(self, choice: str, is_next: bool, answer: str) -> None:
        opener = self._next_dialog if is_next else self._flow.last("click", "press")
        if opener is None:
            raise NotImported("otto answers a dialog only after a click or a key.")
        opener["dialog"] = "dismiss" if choice in ("choosecancel", "dismiss") else "accept"
        opener |= {"answer": self._values.text(answer)} if choice == "answer" and answer else {}
