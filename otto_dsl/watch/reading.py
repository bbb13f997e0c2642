"""Running a watch's command, and turning its result into rows."""

import hashlib
import json
import os
import time
from pathlib import Path
from typing import Any, NamedTuple

from otto_dsl.actions.call import library_of
from otto_dsl.core import envelope
from otto_dsl.core.errors import CommandError
from otto_dsl.core.messages import Event, OnEvent, ResultFactsEvent
from otto_dsl.core.run_options import RunOptions
from otto_dsl.core.settings import Settings
from otto_dsl.formats.flatten import Record, split
from otto_dsl.language.model import folders
from otto_dsl.language.model.bundled import command_folders
from otto_dsl.language.model.program import Command
from otto_dsl.runtime import secrets as redaction
from otto_dsl.runtime.inputs import check_inputs
from otto_dsl.runtime.writes.commits import commits
from otto_dsl.service import client
from otto_dsl.watch.definition import Watch, is_file
from otto_dsl.watch.folder import Secrets
from otto_dsl.watch.records import Cut, Snapshot

# Parts of the warnings after which a result may lack rows or values.
SIGNS_OF_GAPS = ("rows may be missing", "step failed: ", "empty pages", "to have more pages", "was cut short")
# A shorter secret appears by chance in other values.
_MIN_SECRET_LENGTH = 6


class Job(NamedTuple):
    """A watch with its command, ready to run."""

    watch: Watch
    command: Command
    settings: Settings
    options: RunOptions
    inputs: dict[str, Any]  # as the steps get them


class Reading(NamedTuple):
    snapshot: Snapshot
    warnings: list[str]
    # What the result has beside its rows. It is not compared.
    left_out: list[str]

    @property
    def gap(self) -> str | None:
        """The warning that says that the result may be incomplete."""
        return next((each for each in self.warnings if any(sign in each for sign in SIGNS_OF_GAPS)), None)


def find_command(name: str, folder: str, settings: Settings) -> Command:
    library = library_of(command_folders(settings))
    if is_file(name):
        return library.file(Path(folder, os.path.expanduser(name)))
    return library.command(*folders.split_call(name, ""))


def prepare(watch: Watch, secrets: Secrets, caller: Settings) -> Job:
    """Checks all that needs no browser. The profile is the watch's, but the caller's other settings win."""
    own = {"commands": [*watch.commands, *caller.commands], "profile": watch.profile or caller.profile}
    settings = Settings(secrets.get("launch", {}) | caller.values | own)
    try:
        command = find_command(watch.command, str(watch.folder), settings)
        texts = {
            n: each.text for n, each in watch.input.items() if each.text is not None and n in command.inputs
        }
        given = {n: each.data for n, each in watch.input.items() if n not in texts} | secrets.get("input", {})
        inputs = check_inputs(command, given, texts)
    except CommandError as error:
        if not error.source:
            error.source = watch.sources["watch"]
            if error.code in ("unknown_command", "unknown_site"):
                error.hint = "Put the command back, or correct `watch` in the watch's file."
        raise
    if commits(command) and not watch.allow_writes:
        message = f"{command.id} can change something on {command.site.name}, and would do so on every run."
        raise CommandError("writes_not_allowed", message, source=watch.sources["watch"])
    which: dict[str, Any] = {"site": command.site.name, "command": command.id}
    options = RunOptions(
        **({"file": command.file} if is_file(watch.command) else which),
        input=given,
        text_input=texts,
        auth_mode="strict_fail",
        result_facts=True,
    )
    return Job(watch, command, settings, options, inputs)


def read(job: Job, previous: Snapshot | None, on_event: OnEvent | None = None) -> Reading:
    facts: list[ResultFactsEvent] = []

    def handle(event: Event) -> None:
        if event["type"] == "resultFacts":
            facts.append(event)
        elif on_event:
            on_event(event)

    answer = client.call("command.run", job.options.payload(), job.settings, handle, folder=job.watch.folder)
    subject = _subject_of(job)
    was_list = bool(previous and previous.subject == subject and not previous.is_record)
    rows, rest, is_record = _rows_of(_without_secrets(envelope.value_of(answer), job), was_list)
    snapshot = Snapshot(
        rows,
        read_at=time.time(),
        is_record=is_record,
        cut=None if is_record else _cut_of(rows, facts[0], job.inputs.get("limit")),
        relative_times=tuple(facts[0]["relativeTimes"]),
        subject=subject,
        command_hash=_hash(repr(folders.read_file(job.command.file))),
    )
    return Reading(snapshot, answer["warnings"], list(rest))


def _rows_of(result: Any, was_list: bool) -> tuple[list[Record], Record, bool]:
    """The rows, the values beside them, and whether the result is a single record."""
    rows, rest = split(result)
    if not isinstance(result, dict):
        return rows, rest, not isinstance(result, list)
    lists = [value for value in result.values() if isinstance(value, list)]
    if any(value and isinstance(value[0], dict) for value in lists) or (lists and len(result) == 1):
        return rows, rest, False
    # {posts: [], total: 0} looks like a record, unless an earlier run has shown that it is a list.
    return ([], {}, False) if was_list and [] in lists else ([result], {}, True)


def _cut_of(rows: list[Record], facts: ResultFactsEvent, limit_input: object) -> Cut | None:
    # A shorter list that was limited is only a part of a row.
    if facts["limit"] and facts["limit"] >= len(rows):
        return "start" if len(rows) > 1 and rows[0] == facts["lastRow"] else "end"
    # The command may have passed its `limit` on to the site.
    return "either" if isinstance(limit_input, int | float) and 0 < limit_input <= len(rows) else None


def _without_secrets(result: Any, job: Job) -> Any:
    found: list[str] = []
    redaction.add_input(found, redaction.secret_inputs(job.command, job.inputs))
    return redaction.redact(result, [each for each in found if len(each) >= _MIN_SECRET_LENGTH])


def _subject_of(job: Job) -> str:
    inputs = {name: value for name, value in job.inputs.items() if name not in job.command.secret_inputs}
    parts = [job.command.site.name, job.command.id, inputs, job.settings.profile]
    return _hash(json.dumps(parts, sort_keys=True))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]
