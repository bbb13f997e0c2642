"""Small elements in otto's style. Text is always set as text, and never as markup or as a string of props."""

import re
from collections.abc import Callable
from typing import Any, Literal

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

Handler = Callable[[], Any]
Look = Literal["", "primary", "danger", "quiet"]


def box(classes: str = "", tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def text(content: str, classes: str = "", tag: str = "p") -> TextElement:
    return TextElement(tag=tag, text=content).classes(classes)


def quoted(message: str) -> str:
    """otto's messages mark a word of the language as `word`."""
    return re.sub(r"`([^`]*)`", r"“\1”", message)


def badge(content: str, tone: str = "") -> None:
    text(content, f"badge {tone}", "span")


def button(
    label: str,
    on_click: Handler | None = None,
    look: Look = "",
    icon: str | None = None,
    name: str | None = None,
) -> ui.button:
    """`name` is what a screen reader says, where the label alone would not tell two buttons apart."""
    made = ui.button(label, on_click=on_click, color=None, icon=icon).classes(f"button {look}")
    made.props.update(
        {"flat": True, "no-caps": True, "ripple": False} | ({"aria-label": name} if name else {})
    )
    return made


def icon_button(icon: str, name: str, on_click: Handler) -> ui.button:
    made = button("", on_click, "quiet", icon, name).classes("icon")
    made.props["title"] = name
    return made


def link_button(label: str, path: str, look: Look = "", icon: str | None = None) -> ui.link:
    with ui.link(target=path).classes(f"button {look}") as link:
        if icon:
            ui.icon(icon)
        text(label, tag="span")
    return link


def field(
    label: str, value: str = "", hint: str = "", *, is_long: bool = False, is_secret: bool = False
) -> ui.input:
    made = (
        ui.textarea(label, value=value).props("autogrow")
        if is_long
        else ui.input(label, value=value, password=is_secret)
    )
    _outline(made, hint)
    return made


def select(label: str, options: dict[Any, str], value: Any = None, hint: str = "") -> ui.select:
    made = ui.select(options, label=label, value=value if value in options else None)
    _outline(made, hint)
    return made


def _outline(element: ui.element, hint: str) -> None:
    element.classes("field").props("outlined stack-label")
    if hint:
        element.props["hint"] = quoted(hint)


def empty_state(icon: str, title: str, advice: str) -> ui.element:
    with box("empty") as made:
        ui.icon(icon)
        text(title, tag="h2")
        text(advice, "muted")
    return made


def dialog(title: str) -> tuple[ui.dialog, ui.element]:
    """An open dialog and its body. It stays when the part of the page that opened it is drawn again."""
    with ui.context.client.content, ui.dialog(value=True) as made, box("card dialog stack") as body:
        made.props["aria-label"] = title
        text(title, tag="h2")
    made.on("hide", made.delete)
    return made, body


async def confirm(title: str, explanation: str, action: str) -> bool:
    asking, body = dialog(title)
    with body:
        text(explanation)
        with box("row end"):
            button("Cancel", asking.close).props("autofocus")
            button(action, lambda: asking.submit(True), "danger")
    return bool(await asking)
