"""Real mouse and keyboard events, sent by the browser itself."""

from __future__ import annotations

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.elements import keyboard
from otto_dsl.browser.elements.frames import Point
from otto_dsl.browser.process.connection import Params
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline

BUTTONS = ("left", "middle", "right")


def move(tab: Tab, point: Point, deadline: Deadline) -> None:
    # BiDi sends nothing if its own last move ended at this point, though a click has moved the mouse since.
    reply = cdp.post(tab.window, "Input.dispatchMouseEvent", {"type": "mouseMoved", **point})
    reply.result(deadline, "waiting for the page to take a move of the mouse")


def click(tab: Tab, point: Point, button: str, count: int, deadline: Deadline) -> None:
    events: list[Params] = [{"type": "mouseMoved"}]
    for number in range(1, count + 1):
        events.append({"type": "mousePressed", "button": button, "clickCount": number, "force": 0.5})
        events.append({"type": "mouseReleased", "button": button, "clickCount": number})
    # Sent together, the move need not wait for a frame, and the page has no time to change under the press.
    for reply in [cdp.post(tab.window, "Input.dispatchMouseEvent", {**event, **point}) for event in events]:
        reply.result(deadline, "waiting for the page to take a click")


def press(tab: Tab, held: list[str], deadline: Deadline) -> None:
    press_each(tab, [held], deadline)


def press_each(tab: Tab, chords: list[list[str]], deadline: Deadline) -> None:
    actions: list[Params] = []
    for chord in chords:
        held = keyboard.for_system(chord, tab.browser.driver.is_on_mac)
        actions += [{"type": "keyDown", "value": key} for key in held]
        actions += [{"type": "keyUp", "value": key} for key in reversed(held)]
    source = {"type": "key", "id": "key", "actions": actions}
    tab.send("input.performActions", {"context": tab.context, "actions": [source]}, deadline)
