"""A dry run of a recorded command that has not been saved."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path

from otto_dsl.actions.call import Call, library_of
from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.record.codegen import Script, Step
from otto_dsl.authoring.record.entries import RecordedStep
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model import program
from otto_dsl.runtime.request import Caller, RunRequest
from otto_dsl.runtime.runner import Runner
from otto_dsl.steps.run import Run

# Enough to show that paging works.
_MAX_PAGES = 2


@dataclass
class Outcome:
    reached: RecordedStep | None = None  # the last step that began
    error: CommandError | None = None
    was_stopped: bool = False  # before a write


def dry_run(
    call: Call,
    script: Script,
    end: RecordedStep | None,
    inputs: dict[str, str] | None = None,
    tab_session: str | None = None,
) -> Outcome:
    """Run the steps before `end`. Inputs that are not given have their values from the recording."""
    outcome, caller = Outcome(), Caller(deadline=call.deadline, tz=call.caller.tz)
    steps = script.steps[: script.origins.index(end) if end else None]
    command = script.command() | {"steps": list(map(_shortened, steps))}
    # The run ends before any step whose input has no example.
    examples = {each.name: "-" if each.example is None else each.example for each in script.inputs.values()}
    with tempfile.TemporaryDirectory(prefix="otto-") as name:
        folder = Path(name)
        file = yaml_writer.save(yaml_writer.to_yaml(command), None, folder, "recorded")
        for id, each in script.auth_pair().items():
            yaml_writer.save(yaml_writer.to_yaml(each), None, folder / "commands" / script.site, id)
        # A site's existing pair comes first, as it will once the command is saved.
        library = library_of([*call.command_folders, folder / "commands"])

        def note(run: Run, step: program.Step) -> program.Step:
            if step in (own := library.file(file).steps):
                outcome.reached = script.origins[own.index(step)]
            return step

        request = RunRequest(
            folder,
            file=file,
            input=examples | (inputs or {}),
            dry_run=True,
            auth_mode="strict_fail",
            tab_session=tab_session,
        )
        try:
            Runner(call.session, watcher=note).run(request, library, caller)
        except CommandError as error:
            outcome.error = error
    outcome.was_stopped = caller.status == "dry_run"
    return outcome


def _shortened(step: Step) -> Step:
    return step | {"maxPages": _MAX_PAGES} if "next" in step or "scroll" in step else step
