"""The service's half of the editor. Each action first makes a dry run as far as a place in the command."""

import base64
from contextlib import closing
from typing import Any, TypedDict

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import Call
from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.editing.outline import Place
from otto_dsl.authoring.editing.partial_run import Outcome, run_to_place
from otto_dsl.authoring.editing.pointing import wait_for_click
from otto_dsl.authoring.editing.recorded_steps import with_recorded_steps
from otto_dsl.authoring.record.codegen import Script
from otto_dsl.authoring.record.recorder import Recorder
from otto_dsl.browser.elements.targets import Target
from otto_dsl.browser.tabs import capture
from otto_dsl.core import json_text
from otto_dsl.core.errors import CommandError
from otto_dsl.runtime import secrets
from otto_dsl.steps.run import Run
from otto_dsl.steps.scope import Scope

_LOAD_SECONDS = 60


class Snapshot(TypedDict):
    url: str | None
    picture: str | None  # a JPEG, in base64
    values: dict[str, Any]  # those that steps have saved
    last: Any  # the value of the last step, or the command's result
    note: str | None  # why the run ended before the place


def _run_to(call: Call) -> Snapshot:
    def look(run: Run, last: Any) -> Snapshot:
        tab, values = run.browser.tab(), _saved(run.scope)
        # A picture could show a secret input.
        image = (
            None if run.command.secret_inputs else capture.screenshot(tab, run.deadline, "jpeg", quality=70)
        )
        url, values, last = secrets.redact(
            json_text.decode(json_text.encode([run.browser.url(), values, last])), call.caller.secrets
        )
        picture = base64.b64encode(image).decode() if image else None
        return Snapshot(url=url, picture=picture, values=values, last=last, note=None)

    outcome = run_to_place(call, look)
    if outcome.is_reached:
        snapshot: Snapshot = outcome.value
        return snapshot
    result = None if call.caller.status == "dry_run" else outcome.value
    return Snapshot(url=None, picture=None, values={}, last=result, note=_why_not_reached(call, outcome))


def _saved(scope: Scope | None) -> dict[str, object]:
    return _saved(scope.outer) | scope.saved if scope else {}


def _point(call: Call) -> Target:
    def ask_person(run: Run, last: Any) -> Target:
        call.session.show(tab := run.browser.tab(), run.deadline)
        call.caller.notify({"type": "notice", "message": "Click the thing that you mean, in otto's window."})
        return wait_for_click(tab, call.deadline, wants_rows=call.payload["rows"])

    _require_window(call)
    target: Target = _reached(call, run_to_place(call, ask_person))
    return target


def _record(call: Call) -> str | None:
    """The command's text with the new steps. What the person does on the site is real, and not a dry run."""
    _require_window(call)
    loading = call.deadline.within(_LOAD_SECONDS)
    with closing(call.session.open_tab(loading)) as tab:
        url = _reached(call, run_to_place(call, lambda run, _: run.browser.url(), call.session.keep(tab)))
        with call.using(tab):
            call.session.show(tab, call.deadline.within(_LOAD_SECONDS))
            message = "Do the steps in otto's window. Press Finish there when you are done."
            call.caller.notify({"type": "notice", "message": message})
            transcript = Recorder(tab, url, call.deadline).run()
    call.deadline.raise_if_cancelled()
    if transcript.missed:
        call.caller.warn(transcript.missed)
    if not (steps := transcript.steps())[1:]:
        return None
    recorded = yaml_writer.to_yaml(Script(steps, None).command())
    place = Place(tuple(call.payload["steps"]), call.payload["position"])
    return with_recorded_steps(call.payload["text"], place, recorded, replaces=call.payload["replaces"])


def _require_window(call: Call) -> None:
    call.session.start(call.deadline.within(_LOAD_SECONDS))
    if call.session.headless:
        hint = "Use otto on a computer with a screen, and turn off the setting `headless`."
        raise CommandError("no_display", "This needs otto's browser window, and it has none.", hint=hint)


def _reached(call: Call, outcome: Outcome) -> Any:
    if not outcome.is_reached:
        raise CommandError(
            "edit_not_possible", _why_not_reached(call, outcome), hint="Type the target instead."
        )
    return outcome.value


def _why_not_reached(call: Call, outcome: Outcome) -> str:
    if call.caller.status == "dry_run":
        line = outcome.value["stoppedBefore"].get("line")
        return f"The dry run stopped at line {line}, because that step would change the site."
    return "The command ended without going on from this step."


_PLACE = {
    "file": Field("string", "Where the command is, or will be, saved.", required=True),
    "text": Field("string", "The command as it is now.", required=True),
    "steps": Field("array", "The keys and positions that lead to a list of steps.", ["steps"]),
    "position": Field("integer", "How many of those steps to run.", required=True, minimum=0),
    "inputs": Field("object", "The command's inputs, as text.", {}),
}

ACTIONS = [
    Action(
        "editing.runTo", "Give a picture of the page, and the values so far.", _run_to, _PLACE, read_only=True
    ),
    Action(
        "editing.point",
        "Give a target for the element that a person clicks.",
        _point,
        _PLACE | {"rows": Field("boolean", "Give a target for all rows of the element's list.", False)},
        read_only=True,
    ),
    Action(
        "editing.record",
        "Give the command's text with the steps that a person then takes.",
        _record,
        _PLACE | {"replaces": Field("boolean", "They replace the step at the place.", False)},
    ),
]
