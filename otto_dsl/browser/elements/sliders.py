"""Moving a slider that the page draws itself, with the arrow keys."""

from __future__ import annotations

import math
from typing import TypedDict

from otto_dsl.browser.elements.widget import Widget, not_kept
from otto_dsl.core.errors import CommandError

# The keys that raise and lower the value: first by large steps, and then by small ones.
_KEYS = (("PageUp", "PageDown"), ("ArrowRight", "ArrowLeft"), ("ArrowUp", "ArrowDown"))
_KEYS_AT_ONCE = 50


class _Slider(TypedDict):
    what: str
    now: float | None
    min: float | None
    max: float | None


def move(widget: Widget, ref: str, text: str) -> None:
    slider: _Slider = widget.read("slider.look", ref)
    wanted, now = _number_for(slider, text), slider["now"] or 0

    def press(key: str, count: int) -> float:
        widget.press(*[key] * count, on=ref)
        return float(widget.read("slider.look", ref)["now"])

    for up, down in _KEYS:
        step = 0.0
        while not math.isclose(now, wanted) and not widget.loading.expired:
            count = round(abs(wanted - now) / step) if step else 1
            count, before = min(count, _KEYS_AT_ONCE), now
            if count:
                now = press(up if wanted > now else down, count)
            if now == before or (step and abs(wanted - now) >= abs(wanted - before)):
                break
            step = abs(now - before) / count
    if not math.isclose(now, wanted):
        raise not_kept(slider["what"], f"{now:g}")


def _number_for(slider: _Slider, text: str) -> float:
    if slider["now"] is None:
        raise CommandError("fill_failed", f"{slider['what']} does not tell its value, so otto cannot set it.")
    low = -math.inf if slider["min"] is None else slider["min"]
    high = math.inf if slider["max"] is None else slider["max"]
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        message = f'{slider["what"]} cannot take "{text}": it needs a number from {low:g} to {high:g}.'
        raise CommandError("fill_failed", message)
    return number
