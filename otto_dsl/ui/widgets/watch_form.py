"""The form that adds a watch."""

from functools import partial
from typing import NamedTuple

from nicegui import run, ui

from otto_dsl.authoring.codegen.yaml_writer import file_stem
from otto_dsl.core.errors import CommandError
from otto_dsl.ui.model.workbench import LOGIN_COMMANDS, Workbench, is_bundled
from otto_dsl.ui.widgets import messages
from otto_dsl.ui.widgets.basics import box, button, dialog, field, select
from otto_dsl.ui.widgets.input_form import InputForm
from otto_dsl.watch.watches import Watches

_AT = "at"
_SCHEDULES = {
    "15m": "Every 15 minutes",
    "1h": "Every hour",
    "6h": "Every 6 hours",
    _AT: "At a time of day",
    "": "Only when I ask",
}


class Added(NamedTuple):
    name: str
    allows_writes: bool


async def ask_for_watch(bench: Workbench, watches: Watches) -> Added | None:
    listed = [
        each for each in bench.descriptors() if "error" not in each and each["id"] not in LOGIN_COMMANDS
    ]
    commands = {
        f"{each['site']}/{each['id']}": each
        for each in sorted(listed, key=lambda each: is_bundled(each["file"]))
    }
    form: InputForm

    def show_inputs() -> None:
        nonlocal form
        chosen = commands[command.value]
        name.set_value(file_stem(chosen["id"]))
        allows_writes.set_value(False)
        allows_writes.set_visibility(bool(chosen.get("commits")))
        with inputs.clear():
            form = InputForm(
                chosen.get("inputFields", ()), dict(bench.command(chosen["site"], chosen["id"]).inputs)
            )

    async def add() -> None:
        added = Added("-".join((name.value or "").split()), bool(allows_writes.value))
        options = {
            "text_input": form.values,
            "every": schedule.value if schedule.value not in (_AT, "") else None,
            "at": times.value if schedule.value == _AT else None,
            "key": _names(key),
            "ignore": _names(ignore),
            "when": when.value or None,
            "notify": (notify.value or "").split(),
            "send_test": bool((notify.value or "").strip()),
            "allow_writes": added.allows_writes,
        }
        bench.command(*command.value.split("/")).prepare_site()
        adding.disable()
        try:
            await run.io_bound(partial(watches.add, added.name, command.value, **options))
        except CommandError as error:
            with problem.clear():
                messages.error(error)
        else:
            asking.submit(added)
        adding.enable()

    asking, body = dialog("Add a watch")
    with body:
        with box("form"):
            command = select("Command", {each: each for each in commands}, next(iter(commands)))
            name = field("Name of the watch")
        inputs = box("stack")
        with box("form"):
            schedule = select("When it runs", _SCHEDULES, "1h")
            times = field("Time", "08:00 Mon-Fri", "Or several: 08:00,17:00")
            times.bind_visibility_from(schedule, "value", value=_AT)
        hint = "An Apprise address, such as ntfy://topic. otto sends a test message to it."
        notify = field("Send changes to (optional)", hint=hint, is_secret=True)
        allows_writes = ui.checkbox("This command changes the site. Allow that at every run.")
        with ui.expansion("More options").classes("more"), box("stack"):
            key = field(
                "Columns that identify a row", hint="With commas between them. Without any, otto chooses."
            )
            ignore = field("Columns to ignore", hint="Changes in these do not count.")
            when = field("Notify only when", hint="For example: new.price < old.price")
        problem = box("job")
        with box("row end"):
            button("Cancel", asking.close)
            adding = button("Add", add, "primary")
    command.on_value_change(show_inputs)
    show_inputs()
    answer: Added | None = await asking
    return answer


def _names(typed: ui.input) -> list[str]:
    return [name for each in (typed.value or "").split(",") if (name := each.strip())]
