"""The service's half of `otto repair`: two dry runs of a command, with its targets watched.

Against the recording, each step's targets are noted with what they matched. Against the live site, the run
stops at the first step whose targets no longer match that, and tells what it found in their place.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import Call
from otto_dsl.authoring.repair.diagnosis import Finding, has_target, inspect, remember
from otto_dsl.core.errors import CommandError
from otto_dsl.language.library.library import Library
from otto_dsl.language.library.loader import Loader
from otto_dsl.language.model.program import Command, Step, walk
from otto_dsl.language.model.verb import Verb
from otto_dsl.language.source.diagnostics import as_error, errors_in
from otto_dsl.runtime.request import RunRequest
from otto_dsl.runtime.runner import Runner
from otto_dsl.steps.protocol import Run
from otto_dsl.steps.registry import VERBS

# Given the run, the step, and a name for the step that outlasts edits to its file.
Watcher = Callable[[Run, Step, str], None]


class _Found(BaseException):
    """Ends the run. It is no `Exception`, so that no `optional`, `retry` or hook goes on past it."""

    def __init__(self, report: dict[str, Any]) -> None:
        self.report = report


class _WatchedLibrary(Library):
    """Its commands have `edits` in place of their files, and show each step to the watcher before it runs."""

    def __init__(self, folders: list[Path], watcher: Watcher, edits: dict[str, str]) -> None:
        verbs = {name: _watched(verb, watcher) for name, verb in VERBS.items()}
        super().__init__(folders, verbs)
        self._loader = Loader(
            self.folders, verbs, {Path(file): text.encode() for file, text in edits.items()}
        )

    def file(self, path: Path) -> Command:
        command, problems = self._loader.command(path)
        if command is None:
            raise as_error(errors_in(problems))
        for step in walk(command.steps):
            # Looking for a list's new targets takes longer than reading it.
            if step.verb.name == "extract":
                step.options.pop("timeout", None)
        return command


def _watched(verb: Verb, watcher: Watcher) -> Verb:
    def run_watched(run: Run, step: Step) -> Any:
        if step.source and has_target(step):
            watcher(run, step, f"{run.command.file}#{list(walk(run.command.steps)).index(step)}")
        if verb.name == "extract":
            # One page says all there is to know about the targets.
            step = replace(step, options=_with(step.options, maxPages=1))
        return verb.run(run, step)

    return replace(verb, run=run_watched)


def _with(options: dict[str, Any], **changes: Any) -> dict[str, Any]:
    changed = copy(options)
    changed.update(changes)
    return changed


def _dry_run(call: Call, watcher: Watcher, **request: Any) -> Any:
    payload = call.payload
    library = _WatchedLibrary(call.command_folders, watcher, payload.get("edits") or {})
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
    return Runner(call.session).run(asked, library, call.caller)


def _remember(call: Call) -> dict[str, Any]:
    memories: dict[str, Any] = {}

    def watcher(run: Run, step: Step, name: str) -> None:
        if name not in memories:
            memories[name] = remember(run, step)

    try:
        _dry_run(call, watcher, replay=call.path("recording"))
    except CommandError as error:
        if error.code == "cancelled" or not any(memories.values()):
            raise
    return {name: memory for name, memory in memories.items() if memory}


def _inspect(call: Call) -> dict[str, Any]:
    memories = call.payload["memories"]

    def watcher(run: Run, step: Step, name: str) -> None:
        findings: list[Finding] = inspect(run, step, memories.pop(name)) if name in memories else []
        if findings and step.source:
            place = {"file": step.source.file, "line": step.source.line, "column": step.source.column}
            raise _Found({"step": name, **place, "findings": findings})

    try:
        _dry_run(call, watcher)
    except _Found as found:
        return found.report
    return {"findings": []}


_RUN = {
    "file": Field("string", "The command's file.", required=True),
    "input": Field("object", "The check's inputs that are lists or mappings."),
    "textInput": Field("object", "The check's other inputs."),
    "authMode": Field("string", "The check's auth mode.", "auto"),
}

ACTIONS = [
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
