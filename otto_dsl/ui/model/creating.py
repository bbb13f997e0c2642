"""A new command, from a list on a page or from a recording, until it is saved."""

from pathlib import Path
from typing import Any, NamedTuple

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.learn.action import Learnt
from otto_dsl.authoring.record.action import Recorded
from otto_dsl.authoring.repair.proposal import save_baseline
from otto_dsl.core.errors import CommandError
from otto_dsl.language.library.lint import lint_text
from otto_dsl.language.source.diagnostics import as_error, errors_in
from otto_dsl.steps.registry import VERBS
from otto_dsl.ui.model.jobs import Job
from otto_dsl.ui.model.workbench import Workbench


class Request(NamedTuple):
    url: str
    example: dict[str, str]
    pick: int | None = None


class Choices(NamedTuple):
    """The lists of a page, or the readings that fit an example. Each has `number`, `count` and `rows`."""

    request: Request
    choices: list[dict[str, Any]]


class LearntCommand(NamedTuple):
    request: Request
    learnt: Learnt


class RecordedCommand(NamedTuple):
    url: str
    recorded: Recorded | None


Found = Choices | LearntCommand | RecordedCommand


def learn(job: Job[Found], request: Request) -> Found:
    url, example, pick = request
    if not (example or pick):
        return Choices(request, job.ask("learn.lists", {"url": url})["lists"])
    try:
        payload = {"url": url, "examples": [example] if example else [], "pick": pick}
        return LearntCommand(request, job.ask("learn.command", payload))
    except CommandError as error:
        if error.code != "ambiguous_examples":
            raise
        return Choices(request, error.details["choices"])


def record(job: Job[Found], url: str) -> Found:
    return RecordedCommand(url, job.ask("record", {"url": url}))


def free_file(bench: Workbench, url: str, name: str) -> Path:
    return yaml_writer.own_file(bench.settings.own_commands, bench.roots, yaml_writer.site_of(url), name)


def save(bench: Workbench, file: Path, text: str, inputs: dict[str, str]) -> None:
    """Also notes what the page is like now, for a later repair."""
    if errors := errors_in(lint_text(text, file, VERBS, bench.roots)):
        raise as_error(errors)
    yaml_writer.save(text, file, file.parent, file.stem)
    keep_baseline(bench, file, inputs)


def keep_baseline(bench: Workbench, file: Path, inputs: dict[str, str]) -> None:
    bench.slot("baseline", str(file)).start(
        "Noting the page", lambda job: save_baseline(job.ask, file, inputs)
    )
