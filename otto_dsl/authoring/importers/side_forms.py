"""Selenium IDE's commands that work a form: sendKeys, the selections and submit."""

import re
from typing import Any

from otto_dsl.authoring.codegen.yaml_writer import Comment, expression, joined
from otto_dsl.authoring.importers.flow import Flow, NotImported, refuse_password
from otto_dsl.authoring.importers.side_checks import find
from otto_dsl.authoring.importers.side_values import Values

_KEYS = {
    **dict.fromkeys(("ENTER", "RETURN"), "Enter"),
    **dict.fromkeys(("ESC", "ESCAPE"), "Escape"),
    **dict.fromkeys(("BKSP", "BACKSPACE", "BACK_SPACE"), "Backspace"),
    **dict.fromkeys(("DEL", "DELETE"), "Delete"),
    **dict.fromkeys(("PGUP", "PAGE_UP"), "PageUp"),
    **dict.fromkeys(("PGDN", "PAGE_DOWN"), "PageDown"),
    **{key.upper(): key for key in ("Tab", "Space", "Home", "End", *(f"F{n}" for n in range(1, 13)))},
    **{
        start + way.upper(): f"Arrow{way}"
        for way in ("Up", "Down", "Left", "Right")
        for start in ("", "ARROW_")
    },
}
# After these, the keyboard is no longer at the end of the field's text.
_MOVES = ("Tab", "Home", "ArrowLeft", "ArrowUp", "PageUp")
_PRESENT_TEXT = "found[0].text if found[0].value is none else found[0].value"

# A click on a button is guarded and waited for like any other, which a script's submit() is not.
_ADD_SUBMIT_BUTTONS = """\
for (const form of document.forms) {
  form.insertAdjacentHTML("beforeend", "<button formnovalidate data-otto-submit>Submit</button>");
}
addEventListener("submit", () => setTimeout(() => {
  document.querySelectorAll("[data-otto-submit]").forEach((button) => button.remove());
}), { capture: true, once: true });"""


def locators(command: Any) -> list[Any]:
    return [command.get("target"), command.get("targets")]


class Forms:
    def __init__(self, flow: Flow, values: Values) -> None:
        self._flow = flow
        self._values = values

    def send_keys(self, command: Any, keys: str) -> None:
        target = self._values.target(command)
        parts = re.split(r"\$\{KEY_(\w+)\}", keys)
        if unknown := [key for key in parts[1::2] if key not in _KEYS]:
            raise NotImported(f"otto cannot press KEY_{unknown[0]} this way. Write a `press` step.")
        on = {"on": target}
        for position, part in enumerate(parts):
            if position % 2 == 0:
                if part:
                    self._append(command, target, self._values.text(part), has_focus=bool(on))
                continue
            # WebDriver starts at the end of a field that it has to focus.
            if _KEYS[part] == "Backspace" and on and not self._is_typing_in(target):
                self._append(command, target, "", has_focus=True)
            self._flow.steps.append({"press": _KEYS[part], **on})
            on = {} if _KEYS[part] == "Tab" else on

    def _is_typing_in(self, target: Any) -> bool:
        step = self._flow.last("fill", "press") or {}
        return target in (step.get("fill"), step.get("on"))

    def _append(self, command: Any, target: Any, text: str, has_focus: bool) -> None:
        """Keys add to what the field holds, while `fill` replaces it."""
        refuse_password(locators(command))
        if not has_focus or self._has_moved_in(target):
            raise NotImported("Its text follows a key that moves the cursor. Write a `fill` step for it.")
        earlier = self._flow.last("fill") or {}
        if earlier.get("fill") == target:
            earlier["with"] = joined(earlier["with"], text)
        else:
            self._flow.steps += [
                *find(target),
                {"fill": target, "with": joined(expression(_PRESENT_TEXT), text)},
            ]

    def _has_moved_in(self, target: Any) -> bool:
        for step in self._flow.latest_first():
            if step.get("on") != target or step.get("press") in ("End", "Tab"):
                return False
            if step.get("press") in _MOVES:
                return True
        return False

    def select(self, name: str, command: Any, locator: str) -> None:
        target = self._values.target(command)
        strategy, _, option = locator.partition("=")
        option = option.removeprefix("mostly-equals:") if strategy in ("label", "value") else locator
        if strategy in ("index", "id") or option.startswith(("regexp:", "regexpi:", "glob:")):
            raise NotImported("otto chooses an option by its text or value. Write a `select` step with one.")
        if name == "select" and strategy != "value":
            self._flow.select(target, self._values.text(option))
            return
        # `select` takes a label before a value, and replaces the whole choice. So the labels are looked up.
        options = self._values.framed({"css": "option", "in": self._values.element(command)})
        key, wanted = "value" if strategy == "value" else "text", self._values.code(option)
        named = f"found | selectattr('{key}', 'eq', {wanted}) | map(attribute='text')"
        chosen = "chosen | map(attribute='text')"
        steps = [
            *find(options),
            {"assert": expression(named), "message": self._values.text(f"There is no option {locator}.")},
        ]
        if name != "select":
            steps.append({"deep-query": options | {"css": "option:checked"}, "all": True, "as": "chosen"})
        labels = {
            "select": f"{named} | first",
            "addSelection": f"({chosen}) + ({named})",
            "removeSelection": f"{chosen} | reject('in', {named})",
        }
        self._flow.steps += [*steps, {"select": target, "with": expression(labels[name])}]

    def submit(self, command: Any) -> None:
        """The IDE submits the form that the element is in, without a button and without validation."""
        if self._values.frames:
            raise NotImported("otto cannot submit a form in a frame this way. Click the form's button.")
        element = self._values.element(command)
        button = {"xpath": "ancestor-or-self::form/button[@data-otto-submit]", "in": element}
        self._flow.steps += [
            Comment("These steps submit the form. If it has a button, one `click` on that is better."),
            {"wait": element, "state": "attached"},
            {"script": _ADD_SUBMIT_BUTTONS},
            {"click": button},
        ]
