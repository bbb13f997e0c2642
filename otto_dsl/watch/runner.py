"""One run of a watch: read the rows, store what changed, and then deliver it."""

import time
from contextlib import suppress

from otto_dsl.core import envelope
from otto_dsl.core.errors import CommandError, plural
from otto_dsl.core.messages import OnEvent
from otto_dsl.core.settings import Settings
from otto_dsl.watch import (
    background,
    condition,
    definition,
    keys,
    messages,
    notify,
    out_file,
    reading,
    timing,
)
from otto_dsl.watch.compare import Comparison, as_changes, compare
from otto_dsl.watch.folder import WatchFolder
from otto_dsl.watch.history import WatchHistory
from otto_dsl.watch.reading import Job, Reading
from otto_dsl.watch.records import Message, RunResult, Snapshot, no_changes
from otto_dsl.watch.schedule import DAY, MINUTE

# How long a scheduled run waits while the person is using otto's browser.
MAX_WAIT_SECONDS = 60 * MINUTE
MIN_REDELIVERY_SECONDS, MAX_REDELIVERY_SECONDS = MINUTE, 30 * MINUTE


def empty_result(name: str) -> RunResult:
    return {
        "name": name,
        "baseline": False,
        "key": [],
        "rows": 0,
        **no_changes(),
        "unsentMessages": 0,
        "unsavedRows": 0,
        "notes": [],
        "warnings": [],
        "error": None,
    }


class WatchRun:
    """The caller holds the watch's lock. A scheduled run is one that has `services`."""

    def __init__(
        self,
        folder: WatchFolder,
        history: WatchHistory,
        settings: Settings,
        services: background.StartedServices | None = None,
        on_event: OnEvent | None = None,
    ) -> None:
        self.result = empty_result(history.name)
        self._name = history.name
        self._folder = folder
        self._history = history
        self._settings = settings
        self._services = services
        self._on_event = on_event
        self._secrets = folder.secrets(self._name)

    def run(self) -> bool:
        """False if it has to wait. A failure is stored, and is in `result`."""
        has_started = False
        try:
            watch = definition.load(self._folder.file(self._name))
            self._history.forget_before(time.time() - watch.keep_days * DAY)
            job = reading.prepare(watch, self._secrets, self._settings)
            if self._services and self._must_wait(job):
                return False
            timing.note_start(
                self._history, time.time(), may_repeat=bool(self._services) and not watch.allow_writes
            )
            has_started = True
            previous = self._history.snapshot()
            self.store(job, self._read(job, previous), previous)
        except Exception as problem:
            if (error := envelope.as_command_error(problem)).code == "cancelled":
                raise
            if not has_started:
                timing.note_start(self._history, time.time(), may_repeat=False)
            self._store_failure(error)
        return True

    def store(self, job: Job, read: Reading, previous: Snapshot | None) -> None:
        watch, history = job.watch, self._history
        snapshot = read.snapshot._replace(key=self._key(job, read.snapshot, previous))
        previous = self._comparable(previous, snapshot)
        self._check_fields(job, read, previous)
        if previous is None:
            keys.indexed(snapshot.rows, snapshot.key)
            comparison = Comparison()
        else:
            comparison = compare(
                previous, snapshot, history.absent_rows, watch.ignore, job.command.site.locale
            )
        if read.gap and comparison.has_losses:
            message = f"Rows or values are missing, and the run may be incomplete. {read.gap}"
            raise CommandError("incomplete_list", message, hint="Run the watch again.", retryable=True)
        wanted = comparison.differences
        changes = reported = as_changes(wanted, snapshot.key)
        if watch.when:
            reported = as_changes(wanted := condition.matching(watch.when, wanted, job.command), snapshot.key)
        now = snapshot.read_at
        with history.transaction():
            history.save_snapshot(snapshot)
            if previous is None:
                history.add_baseline(now, snapshot.rows)
            else:
                history.add_run(now, len(snapshot.rows), changes)
            history.update_absent_rows(now, comparison.gone, comparison.back)
            timing.note_end(history)
            if history.state.run_problem:
                self._queue(messages.of_recovery(self._name))
                history.update(run_problem=None)
            if wanted:
                self._queue(messages.of_changes(self._name, reported, snapshot.key))
            if watch.out and (new_rows := [each.new for each in wanted if each.new and each.is_first_seen]):
                history.add_unsaved_rows(now, new_rows)
        self.result = {**self.result, **reported}
        self.result |= {"baseline": previous is None, "key": list(snapshot.key), "rows": len(snapshot.rows)}
        self.result["warnings"] += read.warnings

    def deliver(self) -> None:
        """Save the rows and send the messages of this run, and those that earlier runs could not."""
        history, warnings = self._history, self.result["warnings"]
        if history.backlog.rows:
            self._save_rows()
        for error in notify.send_unsent(history, self._secrets.get("notify", [])):
            warnings.append(f"{error.message} otto keeps it, and will try again.")
        backlog, now = history.backlog, time.time()
        self.result.update({"unsentMessages": backlog.messages, "unsavedRows": backlog.rows})
        if any(backlog):
            age = max((now - each.at for each in history.unsent_messages()), default=0)
            history.update(deliver_at=now + min(max(age / 2, MIN_REDELIVERY_SECONDS), MAX_REDELIVERY_SECONDS))
        elif history.state.deliver_at:
            history.update(deliver_at=None)

    def _must_wait(self, job: Job) -> bool:
        if not background.is_in_use(job.settings):
            return False
        if time.time() - (self._history.state.next_run_at or 0) < MAX_WAIT_SECONDS:
            return True
        hint = "Close its tabs, or run `otto stop`. A watch with its own --profile never has to wait."
        raise CommandError("service_busy", "otto's browser has been in use for an hour.", hint=hint)

    def _read(self, job: Job, previous: Snapshot | None) -> Reading:
        if not self._services:
            return reading.read(job, previous, self._on_event)
        id_before = background.service_id(job.settings)
        job = job._replace(settings=background.without_windows(job.settings))
        try:
            return reading.read(job, previous, self._on_event)
        finally:
            self._services.note(job.settings, id_before)

    def _key(self, job: Job, snapshot: Snapshot, previous: Snapshot | None) -> keys.Key:
        named = tuple(job.watch.key)
        if snapshot.is_record:
            has_key = any(all(keys.has_field(row, field) for field in named) for row in snapshot.rows)
            return named if has_key else ()
        if named:
            return named
        previous = previous if previous and previous.subject == snapshot.subject else None
        key = keys.choose(snapshot, previous, job.watch.ignore, job.command.site.locale)
        if key != (tuple(previous.key) if previous else ()):
            self.result["notes"].append(
                f"otto identifies each row by its {' and '.join(key)}. --key chooses another field."
            )
        return key

    def _comparable(self, previous: Snapshot | None, snapshot: Snapshot) -> Snapshot | None:
        """The last run's rows, or None if this run must be a baseline."""
        if previous is None:
            return None
        if previous.subject == snapshot.subject:
            # What looked like a record was a list with no rows, such as {posts: [], total: 0}.
            if (
                previous.is_record
                and not snapshot.is_record
                and all([] in row.values() for row in previous.rows)
            ):
                return previous._replace(rows=[])
            if previous.is_record != snapshot.is_record and previous.command_hash == snapshot.command_hash:
                was, now = ("one value", "a list") if previous.is_record else ("a list", "one value or none")
                raise CommandError(
                    "invalid_command_result", f"The command gave {was} before, but now gives {now}."
                )
            if tuple(previous.key) == snapshot.key and previous.is_record == snapshot.is_record:
                return previous
            with suppress(CommandError):
                keys.indexed(previous.rows, snapshot.key)
                return previous
        self.result["notes"].append(
            "The command, its inputs or the key have changed, so this is a new baseline."
        )
        return None

    def _check_fields(self, job: Job, read: Reading, previous: Snapshot | None) -> None:
        rows = read.snapshot.rows
        if job.watch.when:
            condition.check_fields(job.watch.when, rows + (previous.rows if previous else []))
        for field in job.watch.ignore:
            if rows and not any(keys.has_field(row, field) for row in rows):
                error = keys.no_such_field(field, "ignore", rows)
                self.result["warnings"].append(f"{error.message} {error.hint}")
        if read.left_out and previous is None:
            self.result["notes"].append(f"Only the rows are compared, and not {', '.join(read.left_out)}.")

    def _store_failure(self, error: CommandError) -> None:
        history, state = self._history, self._history.state
        problem = "login" if error.code == "manual_login_required" else "failure"
        with history.transaction():
            history.add_failure(time.time(), error)
            if not (error.retryable and state.retry_at):
                timing.note_end(history)
                if problem != state.run_problem:
                    self._queue(messages.of_failure(self._name, error))
                    history.update(run_problem=problem)
        self.result["error"] = error.to_json()

    def _save_rows(self) -> None:
        history, problem = self._history, None
        try:
            watch = definition.load(self._folder.file(self._name))
            if not watch.out:
                history.remove_unsaved_rows(max(history.unsaved_rows()))
                history.update(staged=None, out_problem=None)
                return
            out_file.save_rows(self._folder.home, history, watch.out, watch.force)
        except CommandError as error:
            problem, kept = error, plural(history.backlog.rows, "row")
            self.result["warnings"].append(
                f"{error.message} {error.hint} otto keeps {kept}, and will try again."
            )
        if bool(problem) != bool(history.state.out_problem):
            with history.transaction():
                self._queue(
                    messages.of_unsaved_rows(self._name, problem)
                    if problem
                    else messages.of_saved_rows(self._name)
                )
                history.update(out_problem=problem.code if problem else None)

    def _queue(self, message: Message) -> None:
        if self._secrets.get("notify"):
            self._history.add_message(time.time(), message)
