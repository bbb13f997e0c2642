"""One run of a command."""

from typing import NamedTuple

from otto_dsl.core import envelope
from otto_dsl.core.messages import Event
from otto_dsl.core.run_options import RunOptions
from otto_dsl.formats.flatten import records_of
from otto_dsl.language.model.program import Command
from otto_dsl.ui.model.jobs import Job
from otto_dsl.ui.model.sentences import sentence_at
from otto_dsl.ui.model.tables import Table


class RunResult(NamedTuple):
    table: Table
    seconds: float
    stopped_before: str | None  # in a dry run, the step that would have changed the site


def run(
    job: Job[RunResult], command: Command, inputs: dict[str, str], *, dry_run: bool, may_write: bool
) -> RunResult:
    """Without `may_write`, a write that the file did not show is held back, and the run fails."""

    def hold_back_write(event: Event) -> None:
        if event["type"] == "commit" and not may_write:
            job.deadline.cancel("confirmation_required", "The command was about to change the site.")

    options = RunOptions(site=command.site.name, command=command.id, text_input=inputs, dry_run=dry_run)
    answer = job.call("command.run", options.payload(), hold_back_write)
    if answer["error"] and not answer["error"]["committed"]:
        job.deadline.raise_if_cancelled()
    value, seconds = envelope.value_of(answer), answer["durationMs"] / 1000
    if answer["status"] == "dry_run":
        step = value["stoppedBefore"]
        said = sentence_at(step["file"], step["line"]) if "line" in step else None
        return RunResult(Table(command.id, []), seconds, said or step["step"])
    return RunResult(Table(command.id, records_of(value)), seconds, None)
