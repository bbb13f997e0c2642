"""A dry run of an unsaved command, as far as one place in it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from otto_dsl.actions.call import Call
from otto_dsl.authoring.codegen import text_edits
from otto_dsl.authoring.editing import outline
from otto_dsl.language.library.library import Library
from otto_dsl.language.library.loader import Loader
from otto_dsl.language.model.program import Command, Step
from otto_dsl.language.source.diagnostics import as_error, errors_in
from otto_dsl.runtime.request import RunRequest
from otto_dsl.runtime.runner import Runner
from otto_dsl.steps.registry import VERBS
from otto_dsl.steps.run import Run

# It marks the place. Like any step that looks at the page, it first waits until the page has settled.
_MARKER = "- scroll: top"


class Outcome(NamedTuple):
    is_reached: bool
    value: Any  # what `at_place` gave, or else the run's own result


class _Reached(BaseException):
    """Ends the run. It is no `Exception`, so that no `optional` or `retry` goes on past it."""


def run_to_place(
    call: Call, at_place: Callable[[Run, Any], object], tab_session: str | None = None
) -> Outcome:
    """`at_place` is also given the value of the step before the place."""
    file, steps, position = (
        call.folder / call.payload["file"],
        tuple(call.payload["steps"]),
        call.payload["position"],
    )
    text = text_edits.insert_items(call.payload["text"], steps, position, _MARKER)
    *before, marker = outline.steps_at(text, text_edits.parse(text), steps)[: position + 1]
    command, problems = Loader(call.command_folders, VERBS, {file: text.encode()}).command(file)
    if command is None:
        raise as_error(errors_in(problems))
    last_value = None

    def keep_value(run: Run, step: Step) -> Any:
        nonlocal last_value
        last_value = VERBS[step.verb.name].run(run, step)
        return last_value

    def stop(run: Run, step: Step) -> None:
        raise _Reached(at_place(run, last_value))

    def watcher(run: Run, step: Step) -> Step:
        line = step.source.line if step.source and step.source.file == str(file) else 0
        if line in marker.lines:
            return replace(step, verb=replace(step.verb, run=stop))
        if before and line in before[-1].lines:
            return replace(step, verb=replace(step.verb, run=keep_value))
        return step

    class Unsaved(Library):
        def file(self, path: Path) -> Command:
            assert command
            return command

    inputs = call.payload["inputs"]
    request = RunRequest(call.folder, file=file, dry_run=True, text_input=inputs, tab_session=tab_session)
    runner = Runner(call.session, call.workspace.settings.runs_folder, watcher)
    try:
        return Outcome(False, runner.run(request, Unsaved(call.command_folders, VERBS), call.caller))
    except _Reached as reached:
        return Outcome(True, reached.args[0])
