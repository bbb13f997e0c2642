"""A dry run of a command that has not been saved, as far as its list."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Generic, TypeVar

from otto_dsl.actions.call import Call
from otto_dsl.core.errors import CommandError
from otto_dsl.language.library.library import Library
from otto_dsl.language.library.loader import Loader
from otto_dsl.language.model.program import Command, Step
from otto_dsl.language.source.diagnostics import as_error, errors_in
from otto_dsl.runtime.request import Caller, RunRequest
from otto_dsl.runtime.runner import Runner
from otto_dsl.steps.registry import VERBS
from otto_dsl.steps.run import Run

T = TypeVar("T")


class _Done(BaseException, Generic[T]):
    """Ends the run. It is no `Exception`, so that no `optional` or `retry` goes on past it."""

    def __init__(self, result: T) -> None:
        self.result = result


def run_to_list(call: Call, file: Path, text: str, at_list: Callable[[Run, Step], T]) -> T | None:
    """What `at_list` gives in place of the command's list step. None if the run stops before a write."""

    def extract(run: Run, step: Step) -> object:
        if step.source and step.source == list_step(command).source:
            raise _Done(at_list(run, step))
        return VERBS["extract"].run(run, step)

    class Unsaved(Library):
        def file(self, path: Path) -> Command:
            return command

    verbs = {**VERBS, "extract": replace(VERBS["extract"], run=extract)}
    loaded = Loader(call.command_folders, verbs, {file: text.encode()}).command(file)
    if loaded.command is None:
        raise as_error(errors_in(loaded.problems))
    command = loaded.command
    list_step(command)
    request = RunRequest(
        file=file, dry_run=True, folder=call.folder, text_input=call.payload.get("inputs") or {}
    )
    try:
        Runner(call.session).run(
            request, Unsaved(call.command_folders, verbs), Caller(deadline=call.deadline)
        )
    except _Done as done:
        result: T = done.result
        return result
    return None


def list_step(command: Command) -> Step:
    """The last `extract` that names its fields and reads the page."""
    for step in reversed(command.steps):
        if step.verb.name == "extract" and "fields" in step.options and "from" not in step.options:
            return step
    message = f"{command.file.name} has no `extract` step with `fields`, so otto cannot add a column to it."
    raise CommandError("invalid_usage", message, hint="Give the page's address, to write a new command.")
