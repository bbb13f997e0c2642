"""Listing and running site commands."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import MOST_MS, TAB, Call
from otto_dsl.core.errors import CommandError
from otto_dsl.runtime.request import RunRequest

_WHICH = {
    "site": Field("string", "The command's site."),
    "command": Field("string", "The command's id."),
    "file": Field("string", "A command file, in place of site and command."),
}
_HOW = {
    # The first stage of a run checks these two, and has its own codes for them.
    "input": Field(None, "The command's inputs, as a JSON object. They are never coerced."),
    "authMode": Field(None, "auto, strict_fail or skip.", "auto"),
    "textInput": Field("object", "Inputs as text, each read as its field's declared type."),
    "tabSessionId": TAB["tabSessionId"],
    "timeoutMs": Field("integer", "In place of the command's own time limit.", minimum=1, maximum=MOST_MS),
    "dryRun": Field("boolean", "Stop before the step that changes the world.", False),
    "trace": Field("boolean", "Keep a report, with a screenshot of every step.", False),
    "record": Field("string", "Save the run's traffic in this HAR file."),
    "replay": Field("string", "Run against this HAR file, with no network."),
    "streamFollowMs": Field("integer", "Follow the result's stream this long.", minimum=0, maximum=MOST_MS),
    "streamProbe": Field("boolean", "Make the stream's source speak at once.", False),
    "streamPollIntervalMs": Field(
        "integer", "How often a silent stream is polled.", minimum=1, maximum=MOST_MS
    ),
    "waitForInterrupt": Field("boolean", "Follow the result's stream until cancelled.", False),
}


def _list(call: Call) -> dict[str, Any]:
    from otto_dsl.actions import command_list

    return {
        "commands": command_list.descriptors(
            call.workspace.settings, call.command_folders, call.payload["site"]
        )
    }


def _run(call: Call) -> Any:
    payload = call.payload
    text_input = payload["textInput"] or {}
    if not all(isinstance(value, str) for value in text_input.values()):
        raise CommandError("invalid_payload", 'Each value of "textInput" must be text.')
    request = RunRequest(
        site=payload["site"],
        command=payload["command"],
        file=call.path("file"),
        input={} if payload["input"] is None else payload["input"],
        text_input=text_input,
        auth_mode=payload["authMode"],
        tab_session=payload["tabSessionId"],
        timeout_ms=payload["timeoutMs"],
        dry_run=payload["dryRun"],
        test=call.name == "command.test",
        folder=call.folder,
        trace=payload["trace"],
        record=call.path("record"),
        replay=call.path("replay"),
        stream_follow_ms=math.inf if payload["waitForInterrupt"] else payload["streamFollowMs"],
        stream_probe=payload["streamProbe"],
        stream_poll_interval_ms=payload["streamPollIntervalMs"],
    )
    return call.workspace.runner.run(request, call.library, call.caller)


def alias(name: str, site: str, command: str) -> Action:
    """The action that a site's `aliases` gives one of its commands."""

    def run(call: Call) -> Any:
        return _run(replace(call, payload=call.payload | {"site": site, "command": command, "file": None}))

    return Action(name, f"Run {command} of {site}.", run, _HOW)


ACTIONS = [
    Action(
        "command.list",
        "List the commands, and the files that do not load.",
        _list,
        {"site": Field("string", "Only this site's commands.")},
        read_only=True,
        joins_service=True,
    ),
    Action("command.run", "Run a command, and give its result.", _run, _WHICH | _HOW),
    Action("command.test", "Run a command's `test` steps, or else its `steps`.", _run, _WHICH | _HOW),
]
