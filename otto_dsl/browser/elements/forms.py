"""Filling in forms: text, lists, boxes and files."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path
from typing import NotRequired, TypedDict, cast

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.bidi.events import FileDialogEvent
from otto_dsl.browser.bidi.page_rpc import DocumentChanged, with_time_to_answer
from otto_dsl.browser.elements import actionability
from otto_dsl.browser.elements.actionability import NotYet
from otto_dsl.browser.elements.frames import Place, Point
from otto_dsl.browser.elements.input_dispatch import Aim, InputDispatch, Outcome
from otto_dsl.browser.elements.page import Page
from otto_dsl.browser.elements.targets import Target, show
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_QUOTED_CHARACTERS = 200
# How long a page may take to show that a box was ticked.
_TICK_SECONDS = 2


class _FillAim(TypedDict):
    """The page gives `list` for a drop-down list, or an Outcome if it has filled the field itself."""

    point: Point
    typed: bool


class _SelectAim(TypedDict):
    """With `by`, the page draws the list itself, and an option is chosen by clicks, radio or text."""

    point: Point
    ref: str
    by: NotRequired[str]
    open: bool
    searchable: bool
    instead: NotRequired[Target]  # the drawn list that stands for a hidden one
    options: NotRequired[list[str]]


def fill(page: Page, target: Target, text: str, deadline: Deadline, loading: Deadline) -> None:
    """Replace what the field holds, in one insertion and with no Enter key, and read it back."""
    text = re.sub(r"\r\n?", "\n", text)

    def attempt() -> None:
        place = page.aim(target, deadline)
        dispatch = InputDispatch(place, page.observer, loading)
        # Unless the observer must be told first, a plain field is checked, filled and read back in one call.
        page.observer.typing(text)
        if at_once := not (page.observer.needs_notice() or place.frame):
            dispatch.begin()
        aim: _FillAim = place.ask("fill.aimFill", text, at_once)
        if "list" in aim:
            select(page, target, [text], deadline, loading)
            return

        def insert() -> None:
            if aim["typed"]:
                cdp.send(page.tab.window, "Input.insertText", {"text": text}, dispatch.deadline)
            else:
                place.call("fill.insert", text)

        if "verdict" in aim:
            seen = dispatch.conclude(cast(Outcome, aim))
        else:
            seen = dispatch.send(insert, aim["point"], ("fill.readBack", text))
        if "holds" in seen:
            raise CommandError(
                "fill_failed",
                f'{seen["what"]} did not keep the text: it holds "{seen["holds"][:_QUOTED_CHARACTERS]}".',
                details={"holds": seen["holds"]},
            )

    page.wait(attempt, deadline)


def select(page: Page, target: Target, options: list[str], deadline: Deadline, loading: Deadline) -> None:
    def attempt() -> None:
        place = page.aim(target, deadline)
        aim: _SelectAim = place.ask("select.aimSelect", options)
        way = aim.get("by")
        if way is None:
            dispatch = InputDispatch(place, page.observer, loading)
            dispatch.send(lambda: place.call("select.choose", aim["ref"], options), aim["point"])
        elif way == "clicks":
            _select_by_clicks(page, place, aim.get("options", options), aim, loading)
        elif len(options) != 1:
            message = f"{show(target)} takes one option, and not {len(options)}."
            raise CommandError("select_failed", message)
        elif way == "radio":
            button: Target = {"role": "radio", "label": options[0], "in": place.target}
            check(page, place.framed(button), True, deadline, loading)
        else:
            fill(page, target, options[0], deadline, loading)

    page.wait(attempt, deadline)


def _select_by_clicks(
    page: Page, place: Place, options: list[str], aim: _SelectAim, loading: Deadline
) -> None:
    """A list that the page draws itself is opened or searched, and its options clicked."""
    deadline, is_open = place.deadline, aim["open"]
    drawn_list = place.framed(aim.get("instead", place.target))
    drawn_option = place.framed({"css": "[role=option]"})

    def shows(target: Target) -> bool:
        return page.first_holding([{"target": target}], deadline) is not None

    def require(option: str) -> None:
        if not shows(drawn_option | {"name": option}):
            raise NotYet(lambda: actionability.in_the_way(place.target, place.call("select.lackOf", option)))

    for option in options:
        wanted = drawn_option | {"name": option}
        if not is_open:
            page.click(drawn_list, deadline, loading)
        if aim["searchable"] and not shows(wanted):
            fill(page, drawn_list, option, deadline, loading)
        page.wait(partial(require, option), deadline)
        page.click(wanted, deadline, loading)
        is_open = shows(drawn_option)


def check(page: Page, target: Target, wanted: bool, deadline: Deadline, loading: Deadline) -> None:
    def attempt() -> Place | None:
        place = page.aim(target, deadline)
        aim: Aim = place.ask("pointer.aimCheck", wanted)
        if "radio" in aim:
            raise CommandError("check_failed", "A radio button cannot be cleared.", hint="Check another one.")
        if "done" in aim:
            return None
        InputDispatch(place, page.observer, loading, aim["errors"]).click(aim["point"])
        return place

    def confirm(place: Place) -> None:
        try:
            state = place.call("pointer.checkedNow")
        except DocumentChanged:
            return
        if state not in (wanted, None):
            outcome = "ticked" if wanted else "cleared"
            raise NotYet(CommandError("check_failed", f"{show(target)} was clicked, but is not {outcome}."))

    if clicked := page.wait(attempt, deadline):
        page.wait(lambda: confirm(clicked), deadline.renewed(min(_TICK_SECONDS, deadline.seconds)))


def upload(page: Page, target: Target, files: list[Path], deadline: Deadline, loading: Deadline) -> None:
    def attempt() -> None:
        place = page.aim(target, deadline)
        aim = place.ask("select.aimUpload", len(files))
        if "button" in aim:
            dialog = _open_file_dialog(page, target, deadline)
            if len(files) > 1 and not dialog["multiple"]:
                raise CommandError("upload_failed", f"The page asks for one file, and not {len(files)}.")
            place.call("reaction.begin")
            page.tab.reaction.begin([place.context])
            _give(page, files, dialog["context"], dialog["element"]["sharedId"], loading)
            return
        element = place.call_for_handle("refs.elementOf", aim["ref"])
        if "sharedId" not in element:
            raise NotYet(place.nothing_matched)
        context = place.context or page.tab.context
        dispatch = InputDispatch(place, page.observer, loading)
        dispatch.send(lambda: _give(page, files, context, element["sharedId"], dispatch.deadline))

    page.wait(attempt, deadline)


def _open_file_dialog(page: Page, button: Target, deadline: Deadline) -> FileDialogEvent:
    """While otto listens for it, the dialog is reported and not shown."""
    opened: list[FileDialogEvent] = []
    with page.tab.listening({"input.fileDialogOpened": opened.append}, with_time_to_answer(deadline)):
        page.click(button, deadline)
        page.tab.window.wait_until(lambda: opened, with_time_to_answer(deadline))
    if not opened or "element" not in opened[0]:
        raise CommandError(
            "upload_failed", f"{show(button)} was clicked, but the page did not ask for a file."
        )
    return opened[0]


def _give(page: Page, files: list[Path], context: str, shared_id: str, deadline: Deadline) -> None:
    element = {"sharedId": shared_id}
    node = page.tab.browser.driver.node
    paths = [node.send(file, deadline) if node else str(file) for file in files]
    page.tab.send("input.setFiles", {"context": context, "element": element, "files": paths}, deadline)
