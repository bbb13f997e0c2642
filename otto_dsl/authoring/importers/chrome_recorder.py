"""Chrome DevTools Recorder JSON."""

import re
from typing import Any

from otto_dsl.authoring.importers.flow import Flow, NotImported, best_of, frame_at, list_at, text_at, within
from otto_dsl.browser.elements import keyboard
from otto_dsl.browser.elements.targets import Target
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.aria_roles import ROLES

_MODIFIERS = ("Control", "Alt", "Meta", "Shift")
_BUTTONS = {"secondary": "right", "auxiliary": "middle"}
_UNSUPPORTED = {
    "setViewport": "otto's window has its own size.",
    "scroll": "otto scrolls to each element by itself. For an endless list, add `scroll: bottom`.",
    "emulateNetworkConditions": "otto does not slow the network.",
    "close": "otto closes its tab by itself.",
}
_MAX_CHAINED = 10
_UNUSABLE: Target = {"name": ""}


def convert(recording: dict[str, Any], file_name: str) -> Flow:
    flow = Flow(text_at(recording, "title").strip() or file_name, "Chrome's Recorder")
    converter = _Converter(flow)
    for number, step in enumerate(recording["steps"], 1):
        with flow.importing(f"step {number}", text_at(step, "type") or "a step without a type"):
            converter.add(step)
    return flow


class _Converter:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._held: set[str] = set()
        self._windows = ["main"]

    def add(self, step: Any) -> None:
        flow, kind = self._flow, text_at(step, "type")
        if kind in _UNSUPPORTED:
            raise NotImported(_UNSUPPORTED[kind])
        if kind == "keyUp":
            self._held.discard(text_at(step, "key"))
            return
        window = text_at(step, "target")
        self._enter_window(window if ":" in window else "main")  # any other is named by its address
        before = flow.steps[-1:]
        match kind:
            case "navigate":
                self._held.clear()  # their release is lost with the page
                flow.navigate(text_at(step, "url"))
            case "click" | "doubleClick":
                self._click(step, {"double": True} if kind == "doubleClick" else {})
            case "hover":
                flow.steps.append({"hover": _target(step)})
            case "change":
                self._change(step)
            case "keyDown":
                self._press(text_at(step, "key"))
            case "waitForElement":
                self._wait(step)
            case "waitForExpression":
                self._wait_for_script(text_at(step, "expression"))
            case _:
                raise NotImported("otto has no step like this.")
        for event in list_at(step, "assertedEvents"):
            flow.visits(text_at(event, "url"))
        timeout, written = text_at(step, "timeout"), flow.steps[-1:]
        # Recorder's own default, 5000, is shorter than otto's.
        if re.fullmatch(r"[1-9]\d{4,8}", timeout) and written != before and isinstance(written[0], dict):
            written[0]["timeout"] = f"{timeout}ms"

    def _enter_window(self, window: str) -> None:
        if window in self._windows[:-1]:
            raise NotImported("It happens in an earlier window, and otto stays in the one that opened last.")
        if window not in self._windows:
            self._windows.append(window)
            self._flow.visits(window)
            if opener := self._flow.last("click", "press"):
                opener["popup"] = True

    def _click(self, step: Any, options: dict[str, bool]) -> None:
        button = text_at(step, "button") or "primary"
        if button != "primary" and button not in _BUTTONS:
            raise NotImported(f"otto has no {button} mouse button.")
        self._flow.click(
            _target(step), **options, **({"button": _BUTTONS[button]} if button in _BUTTONS else {})
        )
        if self._held:
            raise NotImported(f"otto clicks, but without holding {'+'.join(sorted(self._held))}.")

    def _change(self, step: Any) -> None:
        target, value = _target(step), text_at(step, "value")
        is_box = value == "on" or re.search(
            r"""(role|type)=["']?(checkbox|radio)""", str(step.get("selectors"))
        )
        if is_box and self._flow.last("click"):
            raise NotImported("It is taken for a checkbox, which the click before it has set.")
        self._flow.fill(target, value, step.get("selectors"))

    def _press(self, key: str) -> None:
        if key in _MODIFIERS:
            self._held.add(key)
        elif key not in ("CapsLock", "Dead", "Process", "Unidentified", "AltGraph"):  # parts of typing
            chord = "+".join(
                [*(each for each in _MODIFIERS if each in self._held), key.replace(" ", "Space")]
            )
            try:
                keyboard.codes(chord)
            except CommandError as error:
                raise NotImported(error.message) from error
            self._flow.steps.append({"press": chord})

    def _wait(self, step: Any) -> None:
        target, count = _target(step), text_at(step, "count") or "1"
        operator = text_at(step, "operator") or ">="
        if not re.fullmatch(r"[0-9]{1,6}", count) or (step.get("visible") is False and count != "1"):
            raise NotImported("otto cannot wait for such a count of elements.")
        if operator != "<=" and int(count) > 0:
            wait = {"wait": within(target, nth=int(count)) if int(count) > 1 else target}
            self._flow.steps.append(wait | ({"state": "hidden"} if step.get("visible") is False else {}))
        if operator != ">=" and step.get("visible") is not False:
            surplus = within(target, nth=int(count) + 1) if int(count) else target
            self._flow.steps.append({"wait": surplus, "state": "hidden"})
        if step.get("attributes") or step.get("properties"):
            raise NotImported("otto waits for the element, but not for its attributes and properties.")

    def _wait_for_script(self, condition: str) -> None:
        if not condition.strip() or "${{" in condition:
            raise NotImported("Its JavaScript is empty, or holds ${{.")
        code = f"while (!(await ({condition.strip().removesuffix(';')}))) {{\n"
        self._flow.steps.append({"script": code + "  await new Promise((done) => setTimeout(done, 50));\n}"})


def _target(step: Any) -> Any:
    chains = [each if isinstance(each, list) else [each] for each in list_at(step, "selectors")[:20]]
    usable = [
        chain
        for chain in chains
        if 0 < len(chain) <= _MAX_CHAINED and all(type(part) is str for part in chain)
    ]
    target = best_of([_chain(chain) for chain in usable])
    frame = None
    for index in list_at(step, "frame")[:_MAX_CHAINED]:
        if type(index) is not int or not 0 <= index < 1000:
            raise NotImported("The recording does not say which frame it is in.")
        frame = frame_at(index, frame)
    return within(target, frame=frame) if frame else target


def _chain(parts: list[str]) -> Target:
    """Each part is looked for inside the one before it."""
    target: Target = {}
    for part in map(_selector, parts):
        if part.keys() == {"css"} == target.keys() and "," not in part["css"] + target["css"]:
            target = {"css": f"{target['css']} {part['css']}"}
        elif "name" in target and part in ({"role": "img"}, {"role": "paragraph"}, _UNUSABLE):
            continue  # the pointer happened to be over an icon or a span of the named control
        else:
            target = part | {"in": target} if target else part
    return target


def _selector(selector: str) -> Target:
    kind, _, rest = selector.partition("/")
    if kind == "aria":
        name, *attributes = re.split(r"""\[(role|name)=["'](.*?)["']\]""", rest)
        stated = dict(zip(attributes[::3], attributes[1::3], strict=True))
        role, name = stated.get("role", "").replace("image", "img"), stated.get("name", name).strip()
        # Chrome has roles of its own, such as StaticText, and otto's `generic` is only what says so.
        known: Target = {"role": role} if role in ROLES and role != "generic" else {}
        return known | {"name": name} if name else known or _UNUSABLE
    if kind == "text":
        return {"contains": rest.strip()}  # the Recorder cuts a long text short
    return {"xpath": rest} if kind == "xpath" else {"css": rest if kind == "pierce" else selector}
