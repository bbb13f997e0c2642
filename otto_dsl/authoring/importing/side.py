"""Selenium IDE projects (.side)."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import urljoin

from otto_dsl import limits
from otto_dsl.authoring.importing import side_blocks, side_checks
from otto_dsl.authoring.importing.flow import Flow, NotCarried, Step, frame_at, list_at, text_at, within
from otto_dsl.authoring.importing.side_values import Values
from otto_dsl.authoring.writing import Comment, expression, joined
from otto_dsl.errors import CommandError

_KEYS = {
    **dict.fromkeys(("ENTER", "RETURN"), "Enter"),
    **dict.fromkeys(("ESC", "ESCAPE"), "Escape"),
    **dict.fromkeys(("BKSP", "BACKSPACE", "BACK_SPACE"), "Backspace"),
    **dict.fromkeys(("DEL", "DELETE"), "Delete"),
    **dict.fromkeys(("PGUP", "PAGE_UP"), "PageUp"),
    **dict.fromkeys(("PGDN", "PAGE_DOWN"), "PageDown"),
    **{key.upper(): key for key in ("Tab", "Space", "Home", "End")},
    **{way.upper(): f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")},
}
_NO_EQUAL = {
    "setWindowSize": "otto's window has its own size.",
    "setSpeed": "otto waits for each element by itself.",
    "close": "otto closes its tab by itself.",
    "mouseOut": "The mouse moves on with the next step.",
    "storeWindowHandle": "otto follows the window that opened last, and keeps no handles.",
}
_DIALOG = re.compile(
    r"webdriver(ChooseOk|ChooseCancel|Answer)OnVisible\w+|(accept|dismiss)(Alert|Confirmation|Prompt)"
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
        self._window: str | None = None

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
            place = f'step {number} of "{text_at(test, "name")}"'
            if comment := text_at(command, "comment"):
                self._flow.steps.append(Comment(comment))
            with self._flow.carrying(place, name or "a step without a command"):
                if name in side_blocks.COMMANDS:
                    self._blocks.add(place, name, target, value)
                elif name or target or value or not isinstance(command, dict):
                    self._add_command(command, name, target, value)

    def _add_command(self, command: Any, name: str, target: str, value: str) -> None:
        flow, text = self._flow, self._values.text
        match name:
            case "open":
                url = self._absolute(target)
                self._frames.clear()
                flow.navigate(
                    re.sub(r"\$\{.*", "", url) if not url.startswith("${") else flow.home or "", text(url)
                )
            case "click" | "clickAt" | "doubleClick" | "doubleClickAt":
                flow.click(
                    self._values.target(command), **({"double": True} if name.startswith("double") else {})
                )
                if command.get("opensWindow"):
                    self._follow_popup(text_at(command, "windowHandleName"))
            case "type" | "editContent":
                flow.fill(self._values.target(command), text(value), [target, command.get("targets")])
            case "sendKeys":
                self._send_keys(command, value)
            case "select" | "addSelection":
                self._select(self._values.target(command), value, adds=name == "addSelection")
            case "check" | "uncheck":
                self._add(
                    {"check": self._values.target(command)} | ({"with": False} if name == "uncheck" else {})
                )
            case "mouseOver":
                self._add({"hover": self._values.target(command)})
            case "submit":
                self._add(
                    {"press": "Enter", "on": {"css": "input", "in": self._values.target(command), "nth": 1}}
                )
            case "pause" if re.fullmatch("[0-9]{1,8}", (target or value).strip()):
                self._add({"wait": f"{int(target or value)}ms"})
            case "executeScript" | "executeAsyncScript" | "runScript":
                if self._frames:
                    raise NotCarried("otto runs scripts in the page, and not in a frame.")
                self._add(self._values.script(target) | ({"as": self._values.store(value)} if value else {}))
            case "selectFrame":
                self._select_frame(target)
            case "selectWindow" if target == f"handle=${{{self._window}}}":
                self._frames.clear()
            case "selectWindow":
                raise NotCarried("otto stays in the window that opened last, so check the steps after this.")
            case "run":
                self._run(target)
            case "echo":
                flow.steps.append(Comment(target))
            case _ if name in _NO_EQUAL or name.startswith("//"):
                raise NotCarried(_NO_EQUAL.get(name, "It is switched off in the project."))
            case _ if answer := _DIALOG.fullmatch(name):
                self._answer_dialog(answer[1] or answer[2], target)
            case _ if name.startswith("store"):
                flow.steps += side_checks.store(self._values, name.removeprefix("store"), command)
            case _ if check := re.fullmatch(r"(assert|verify|waitFor)(?:Element)?(Not)?(\w*)", name):
                verb = "wait" if check[1] == "waitFor" else "assert"
                flow.steps += side_checks.check(self._values, verb, not check[2], check[3], command)
            case _:
                raise NotCarried("otto has no such step.")

    def _absolute(self, address: str) -> str:
        try:
            return address if address.startswith("${") else urljoin(self._flow.home or "", address.strip())
        except ValueError:
            raise NotCarried(f"{address} is not an address.") from None

    def _follow_popup(self, handle: str) -> None:
        if opener := self._flow.last("click"):
            opener["popup"], self._window = True, handle

    def _send_keys(self, command: Any, keys: str) -> None:
        target = self._values.target(command)
        parts = re.split(r"\$\{KEY_(\w+)\}", keys)
        if unknown := [key for key in parts[1::2] if key not in _KEYS]:
            raise NotCarried(f"otto cannot press KEY_{unknown[0]} this way. Write a `press` step.")
        for position, part in enumerate(parts):
            if position % 2:
                self._add({"press": _KEYS[part], "on": target})
            elif part:
                # Keys add to what the field holds, while `fill` replaces it.
                earlier = self._flow.last("fill") or {}
                typed = [earlier["with"]] if earlier.get("fill") == target else []
                whole = joined(*typed, self._values.text(part))
                self._flow.fill(target, whole, [command.get("target"), command.get("targets")])

    def _select(self, target: Any, locator: str, adds: bool) -> None:
        strategy, _, option = locator.partition("=")
        if strategy in ("index", "id"):
            raise NotCarried("otto chooses an option by its text or value. Write a `select` step with one.")
        chosen: Any = self._values.text(option if strategy in ("label", "value") else locator)
        earlier = self._flow.last("select") or {}
        if adds and earlier.get("select") == target:
            earlier["with"] = [
                *(earlier["with"] if isinstance(earlier["with"], list) else [earlier["with"]]),
                chosen,
            ]
        else:
            self._flow.select(target, chosen)

    def _select_frame(self, locator: str) -> None:
        if locator.startswith("relative="):
            del self._frames[-1 if locator == "relative=parent" else 0 :]
            return
        if len(self._frames) >= limits.NESTING_DEPTH:
            raise limits.exceeded("The nesting", limits.NESTING_DEPTH, "levels")
        index = re.fullmatch(r"index=([0-9]{1,3})", locator)
        if index:
            self._frames.append(
                frame_at(int(index[1])) | ({"frame": self._frames[-1]} if self._frames else {})
            )
        else:
            self._frames.append(within(self._values.target({"target": locator})))

    def _run(self, name: str) -> None:
        test = next((test for test in self._project["tests"] if text_at(test, "name") == name), None)
        if (
            test is None
            or any(test is each for each in self._running)
            or len(self._running) > limits.CALL_DEPTH
        ):
            raise NotCarried(f'The project has no test "{name}", or that test runs itself.')
        self._running.append(test)
        self._add_test(test)
        self._running.pop()

    def _answer_dialog(self, choice: str, answer: str) -> None:
        opener = self._flow.last("click", "press")
        if opener is None:
            raise NotCarried("otto answers a dialog only after a click or a key.")
        opener["dialog"] = "dismiss" if choice in ("ChooseCancel", "dismiss") else "accept"
        opener |= {"answer": self._values.text(answer)} if choice == "Answer" else {}
