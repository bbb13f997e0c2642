"""The service's half of `otto repair`: two dry runs of a command, with its targets watched.

Against the recording, each step's targets are noted with what they matched. Against the live site, the run
stops at the first step whose targets no longer match that, and tells what it found in their place.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import Call
from otto_dsl.authoring.repair import baselines
from otto_dsl.authoring.repair.diagnosis import has_target, inspect, remember
from otto_dsl.authoring.repair.findings import Report
from otto_dsl.core.errors import CommandError
from otto_dsl.language.library.library import Library
from otto_dsl.language.library.loader import Loader
from otto_dsl.language.model.program import Command, Step, walk
from otto_dsl.language.source.diagnostics import as_error, errors_in
from otto_dsl.runtime import secrets
from otto_dsl.runtime.request import RunRequest
from otto_dsl.runtime.runner import Runner
from otto_dsl.steps.registry import VERBS
from otto_dsl.steps.run import Run


class _Found(BaseException):
    """Ends the run. It is not an `Exception`, so that no `optional`, `retry` or hook goes on past it."""

    def __init__(self, report: Report | None) -> None:
        self.report = report


class _EditedLibrary(Library):
    """It reads `edits` in place of the files that they are for."""

    def __init__(self, folders: list[Path], edits: dict[str, str]) -> None:
        super().__init__(folders, VERBS)
        self._edits = {Path(file): text.encode() for file, text in edits.items()}

    def file(self, path: Path) -> Command:
        command, problems = Loader(self.folders, VERBS, self._edits).command(path)
        if command is None:
            raise as_error(errors_in(problems))
        return command


def _dry_run(call: Call, on_target: Callable[[Run, Step, str], None], **request: Any) -> Any:
    """`on_target` is given each step that has a target, with a name that stays when its file is edited."""

    def watcher(run: Run, step: Step) -> Step:
        if step.source and has_target(step):
            on_target(run, step, _name_of(run.command, step))
        if step.verb.name != "extract":
            return step
        # One page shows all there is to know about the targets.
        options = copy(step.options)
        options["maxPages"] = 1
        return replace(step, options=options)

    payload = call.payload
    library = _EditedLibrary(call.command_folders, payload.get("edits") or {})
    asked = RunRequest(
        file=call.path("file"),
        auth_mode=payload["authMode"],
        dry_run=True,
        folder=call.folder,
        input=payload["input"] or {},
        text_input=payload["textInput"] or {},
        **request,
    )
    # A runner of its own keeps no failure reports: failing is what these runs are for.
    return Runner(call.session, watcher=watcher).run(asked, library, call.caller)


def _remember(call: Call) -> dict[str, object]:
    memories: dict[str, object] = {}

    def on_target(run: Run, step: Step, name: str) -> None:
        if name not in memories:
            memories[name] = remember(run, step)

    try:
        _dry_run(call, on_target, replay=call.path("recording"))
    except CommandError as error:
        if error.code == "cancelled" or not any(memories.values()):
            raise
    return {name: memory for name, memory in memories.items() if memory}


def _save_baseline(call: Call) -> bool:
    command = call.library.file(call.folder / call.payload["file"])
    names = {_name_of(command, step): name for step, name in baselines.signatures(command).items()}
    left = {_name_of(command, step) for step in baselines.signatures(command) if has_target(step)}
    snapshots = {}

    def on_target(run: Run, step: Step, name: str) -> None:
        if name in left and (snapshot := remember(run, step)):
            snapshots[names[name]] = secrets.redact(snapshot, call.caller.secrets)
        left.discard(name)
        if not left:
            raise _Found(None)

    try:
        if left:
            _dry_run(call, on_target)
    except _Found:
        pass
    except CommandError as error:
        if error.code == "cancelled":
            raise
    if snapshots:
        given = call.payload["textInput"] or {}
        inputs = {name: text for name, text in given.items() if name not in command.secret_inputs}
        baseline = baselines.Baseline(str(command.file.resolve()), time.time(), inputs, snapshots)
        baselines.save(call.workspace.settings, command, baseline)
    return bool(snapshots)


def _name_of(command: Command, step: Step) -> str:
    """A name that stays when repair edits the step."""
    owner = next(each for each in (command, *command.callees.values()) if step in walk(each.steps))
    return f"{owner.file}#{list(walk(owner.steps)).index(step)}"


def _inspect(call: Call) -> Report | None:
    memories = call.payload["memories"]

    def on_target(run: Run, step: Step, name: str) -> None:
        findings = inspect(run, step, memories.pop(name)) if name in memories else []
        if findings and step.source:
            file, line, column = step.source[:3]
            raise _Found(Report(step=name, file=file, line=line, column=column, findings=findings))

    try:
        _dry_run(call, on_target)
    except _Found as found:
        return found.report
    return None


_RUN = {
    "file": Field("string", "The command's file.", required=True),
    "input": Field("object", "The check's inputs that are lists or mappings."),
    "textInput": Field("object", "The check's other inputs."),
    "authMode": Field("string", "The check's auth mode.", "auto"),
}

ACTIONS = [
    Action(
        "repair.saveBaseline",
        "Note what each of a command's targets matches on the site, in a dry run.",
        _save_baseline,
        _RUN,
        read_only=True,
    ),
    Action(
        "repair.remember",
        "Note what each of a command's targets matched in a recording.",
        _remember,
        _RUN | {"recording": Field("string", "The HAR file.", required=True)},
        read_only=True,
    ),
    Action(
        "repair.inspect",
        "Find the first step whose targets no longer match that.",
        _inspect,
        _RUN
        | {
            "memories": Field("object", "From repair.remember.", required=True),
            "edits": Field("object", "Texts to use in place of these files."),
        },
        read_only=True,
    ),
]
