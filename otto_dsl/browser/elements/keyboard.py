"""From a key as people write it, such as `Control+a`, to WebDriver's codes."""

from __future__ import annotations

import re

from otto_dsl.core.errors import CommandError, did_you_mean

_MODIFIERS = {
    "Shift": "\ue008",
    "Control": "\ue009",
    "Alt": "\ue00a",
    "Meta": "\ue03d",
    # `for_system` never changes these.
    "ControlRight": "\ue051",
    "MetaRight": "\ue053",
}

_KEYS = {
    **_MODIFIERS,
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Escape": "\ue00c",
    "Space": " ",
    "PageUp": "\ue00e",
    "PageDown": "\ue00f",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
    "Insert": "\ue016",
    "Delete": "\ue017",
    **{f"F{number}": chr(0xE030 + number) for number in range(1, 13)},
}

_OTHER_NAMES = {
    "ctrl": "Control",
    "cmd": "Meta",
    "command": "Meta",
    "option": "Alt",
    "controlormeta": "Control",
    "return": "Enter",
    "esc": "Escape",
    "del": "Delete",
    "left": "ArrowLeft",
    "up": "ArrowUp",
    "right": "ArrowRight",
    "down": "ArrowDown",
}

_NAMES = {name.lower(): name for name in _KEYS} | _OTHER_NAMES


def codes(chord: str) -> list[str]:
    """The keys to hold down, in order."""
    parts = re.split(r"(?<=[^+])\+(?=.)", chord)
    held = [_code(part) for part in parts]
    if any(code not in _MODIFIERS.values() for code in held[:-1]):
        raise CommandError(
            "invalid_step_value",
            f'"{chord}" holds down a key that is not Control, Shift, Alt or Meta.',
            hint="Press one key a step. To type text, use `fill`.",
        )
    if len(held) > 1 and _MODIFIERS["Shift"] not in held:
        # Keyboards print "A", so Control+A does not mean Shift.
        held[-1] = held[-1].lower()
    return held


def for_system(held: list[str], is_mac: bool) -> list[str]:
    """Shortcuts are pressed with Meta (Cmd) on a Mac, and with Control elsewhere. Either name means that key.

    Keys that move the cursor stay as they are written, since the systems use them differently.
    """
    control, meta = _MODIFIERS["Control"], _MODIFIERS["Meta"]
    is_shortcut = held[-1] not in _KEYS.values() or is_enter(held)
    if not is_shortcut or (control in held and meta in held):
        return held
    return [(meta if is_mac else control) if key in (control, meta) else key for key in held]


def types_text(held: list[str]) -> bool:
    """Whether the keys could put characters in a field, by typing or by pasting."""
    return held[-1] == " " or held[-1] not in _KEYS.values()


def is_enter(held: list[str]) -> bool:
    return held[-1] == _KEYS["Enter"]


def _code(part: str) -> str:
    key = part.strip() or part
    if len(key) == 1:
        return key
    name = _NAMES.get(key.lower().replace(" ", ""))
    if name is None:
        hint = did_you_mean(key, _KEYS) or "Name one key, as Enter or Control+a. To type text, use `fill`."
        raise CommandError("invalid_step_value", f'"{key}" is not a key.', hint=hint)
    return _KEYS[name]
