"""The steps as cards in plain sentences."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from nicegui import ui

from otto_dsl.authoring.codegen import text_edits
from otto_dsl.authoring.codegen.text_edits import DataPath
from otto_dsl.authoring.editing import outline
from otto_dsl.authoring.editing.outline import InnerSteps, Place, WrittenStep
from otto_dsl.core.errors import CommandError
from otto_dsl.language.source.diagnostics import Problem
from otto_dsl.language.source.nodes import Node
from otto_dsl.ui.model.sentences import sentence, target_words
from otto_dsl.ui.widgets import messages
from otto_dsl.ui.widgets.basics import Handler, badge, box, button, icon_button, quoted, text


class StepActions(NamedTuple):
    edit: Callable[[WrittenStep], Any]
    add: Callable[[Place], Any]
    move: Callable[[WrittenStep, int], Any]
    remove: Callable[[WrittenStep], Any]
    run_to: Callable[[WrittenStep], Any]
    record: Callable[[Place, bool], Any]  # it is told whether the step at the place is replaced


class StepCards:
    def __init__(self, actions: StepActions) -> None:
        self._actions = actions
        self._place = box("stack tight")
        self._source, self._problems = "", list[Problem]()
        # The button that opens each step's menu, so that the keyboard can follow a step that moves.
        self.menus: dict[DataPath, ui.button] = {}

    def draw(self, source: str, problems: list[Problem]) -> None:
        self._source, self._problems, self.menus = source, problems, {}
        with self._place.clear():
            try:
                root = text_edits.parse(source)
            except CommandError:
                messages.note(
                    "The steps appear here once the mistake in the YAML is fixed. Undo takes it back."
                )
            else:
                self._list(root, ("steps",), "")

    def _list(self, root: Node, path: DataPath, prefix: str) -> None:
        steps = outline.steps_at(self._source, root, path)
        for number, step in enumerate(steps, 1):
            self._card(root, step, f"{prefix}{number}", is_last=number == len(steps))
        # No step after a `return` would run.
        end = len(steps) - bool(steps and "return" in steps[-1].node.keys)
        with box("row"):
            name = f"Add a step inside step {prefix.rstrip('.')}" if prefix else None
            button("Add a step", partial(self._actions.add, Place(path, end)), "quiet", "add", name)
            if not prefix:
                button(
                    "Record more steps",
                    partial(self._actions.record, Place(path, end), False),
                    "quiet",
                    "fiber_manual_record",
                )

    def _card(self, root: Node, step: WrittenStep, number: str, *, is_last: bool) -> None:
        actions, inner = self._actions, list(outline.inner_steps(step))
        nested = {
            n
            for each in inner
            for child in outline.steps_at(self._source, root, each.path)
            for n in child.lines
        }
        problems = [
            each
            for each in self._problems
            if each.source.line in step.lines and each.source.line not in nested
        ]
        with box(f"step {'has-error' * any(each.severity == 'error' for each in problems)}"):
            with box("step-head"):
                text(number, "step-number", "span")
                with box("grow"):
                    text(sentence(step))
                    _details(step)
                    for problem in problems:
                        text(quoted(problem.message), "problem")
                if step.verb:
                    icon_button("edit", f"Change step {number}", partial(actions.edit, step))
                    icon_button("play_arrow", f"Run to here: step {number}", partial(actions.run_to, step))
                with (
                    icon_button("more_vert", f"More for step {number}", lambda: None) as self.menus[
                        step.path
                    ],
                    ui.menu().props("role=menu"),
                ):
                    _menu_item("Move up", partial(actions.move, step, -1)).set_enabled(
                        step.place.position > 0
                    )
                    _menu_item("Move down", partial(actions.move, step, 1)).set_enabled(not is_last)
                    _menu_item("Add a step before", partial(actions.add, step.place))
                    if step.place.steps == ("steps",):
                        _menu_item("Record this step again", partial(actions.record, step.place, True))
                    _menu_item("Remove", partial(actions.remove, step))
            for each in inner:
                with box("inner stack tight"):
                    text(_title(each), "muted")
                    self._list(root, each.path, f"{number}.")


def _menu_item(label: str, on_click: Handler) -> ui.menu_item:
    return ui.menu_item(label, on_click).props("role=menuitem")


def _details(step: WrittenStep) -> None:
    values = step.node.data() if step.node.keys else {}
    with box("row job details"):
        if values.get("name"):
            text(str(values["name"]), "muted")
        if values.get("commit"):
            badge("changes the site", "warning")
        if "if" in values:
            badge(f"only if {target_words(values['if'])}")
        if values.get("optional"):
            badge("optional")
        if "as" in values:
            badge(f"saved as {values['as']}")


def _title(inner: InnerSteps) -> str:
    if inner.condition:
        return f"When there is {target_words(inner.condition.data())}"
    is_column = inner.path[-3] == "fields"
    return (
        f"For the column {inner.key}"
        if is_column
        else "Otherwise"
        if inner.key == "otherwise"
        else "With these steps"
    )
