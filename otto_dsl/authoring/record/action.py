"""The service's half of `otto record`."""

from __future__ import annotations

from contextlib import closing
from typing import TypedDict

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import Call, web_address
from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.record.codegen import Script
from otto_dsl.authoring.record.recorder import Recorder
from otto_dsl.authoring.record.transcript import Transcript
from otto_dsl.authoring.record.trial import Report, try_out
from otto_dsl.core.errors import CommandError

_LOAD_SECONDS = 60


class Recorded(TypedDict):
    text: str
    authPair: dict[str, str]  # the texts of `checkLogin` and `gotoLogin`, if the person signed in
    examples: dict[str, str | bool | None]  # of the inputs that are not secret
    dryRun: Report | None  # None if otto was interrupted


def _record(call: Call) -> Recorded | None:
    url = web_address(call.payload["url"])
    loading = call.deadline.within(_LOAD_SECONDS)
    call.session.start(loading)
    if call.session.headless:
        raise CommandError(
            "no_display",
            "Recording needs a browser window, and this browser has none.",
            hint="Run it on a computer with a screen, and without --headless. `otto learn` needs no window.",
        )
    with closing(call.session.open_tab(loading)) as tab, call.using(tab):
        tab.navigate(url, loading)
        call.session.show(tab, loading)
        message = "Use the site in the window that has opened. Press Finish there when you are done."
        call.caller.notify({"type": "notice", "message": message})
        transcript = Recorder(tab, url, call.deadline).run()
    return write_command(call, transcript) if len(transcript.entries) > 1 or transcript.sign_in else None


def write_command(call: Call, transcript: Transcript) -> Recorded:
    """Whatever the trial meets, the recording is kept."""
    script, report = Script(transcript.steps(), transcript.sign_in), None
    if transcript.missed:
        call.caller.warn(transcript.missed)
    if not call.deadline.cancelled:
        call.caller.notify({"type": "notice", "message": "Trying the command in a dry run."})
        script, report = try_out(call, script)
    return Recorded(
        text=yaml_writer.to_yaml(script.command()),
        authPair={name: yaml_writer.to_yaml(each) for name, each in script.auth_pair().items()},
        examples={each.name: each.example for each in script.inputs.values() if not each.is_secret},
        dryRun=None if call.deadline.cancelled else report,
    )


ACTIONS = [
    Action(
        "record",
        "Let a person use a site, and give the command that does the same.",
        _record,
        {"url": Field("string", "The page to start on.", required=True)},
    )
]
