"""All that a user can do with watches. The CLI and the Python API both call this."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from filelock import FileLock, Timeout

from otto_dsl.core import envelope, private_files
from otto_dsl.core.errors import CommandError, did_you_mean
from otto_dsl.core.messages import OnEvent
from otto_dsl.core.settings import Settings
from otto_dsl.formats.flatten import Record
from otto_dsl.watch import adding, definition, messages, out_file, reading, schedulers, timing
from otto_dsl.watch.adding import WatchOptions
from otto_dsl.watch.background import StartedServices
from otto_dsl.watch.folder import WatchFolder
from otto_dsl.watch.history import History, State, opened, time_text
from otto_dsl.watch.notify import Recipient
from otto_dsl.watch.records import PastRun, RunResult, Summary
from otto_dsl.watch.runner import WatchRun, empty_result

# No watch has a name that starts with a dot.
_EDITING, _TICKING = ".editing", ".ticking"


class Watches:
    """Threads may share one. Failures raise CommandError."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._folder = WatchFolder(settings.home)

    def add(self, name: str, command: str | os.PathLike[str], **options: Any) -> Summary:
        """`command` is SITE/COMMAND or a file. `options` are the fields of `WatchOptions`."""
        asked, folder = WatchOptions(**options), self._folder
        adding.check_name(name)
        content, secrets = adding.files_for(os.fspath(command), asked, self._settings)
        with self._opened() as history, self._lock(_EDITING):
            taken = next((each for each in folder.stamps() if each.casefold() == name.casefold()), None)
            if taken and not (asked.replace and taken == name):
                hint = "Choose another name. To change that watch and keep its history, add --replace."
                raise CommandError("file_exists", f'There is already a watch called "{taken}".', hint=hint)
            watch = definition.load(folder.file(name), content)
            try:
                reading.prepare(watch, secrets, self._settings)
            except CommandError as error:
                error.source = None  # the file does not exist yet
                raise
            if watch.out:
                out_file.check(folder.home, watch.out, watch.force)
            _check_recipients(name, secrets["notify"], asked.send_test)
            if watch.schedule.is_set:
                schedulers.install(folder)
            folder.save_secrets(name, secrets)
            private_files.write(folder.file(name), content)
            history.of(name).update(file_stamp=None)
            self._remove_unused_entry(history)
            return self._summary(history, name)

    def remove(self, name: str) -> Summary:
        """Delete the watch and its history. Gives the watch as it was."""
        with self._opened() as history, self._lock(_EDITING):
            self._check_known(name, {**history.states(), **self._follow_files(history)})
            with self._running(name):
                summary = self._summary(history, name)
                self._folder.remove(name)
                history.of(name).remove()
            self._remove_unused_entry(history)
            return summary

    def pause(self, name: str) -> Summary:
        with self._opened() as history:
            self._check_known(name, self._follow_files(history))
            history.of(name).update(is_paused=True)
            return self._summary(history, name)

    def resume(self, name: str) -> Summary:
        """Also puts back the scheduler's entry, if that is missing."""
        with self._opened() as history, self._lock(_EDITING):
            self._check_known(name, self._follow_files(history))
            if timing.schedule_of(history.of(name).state).is_set:
                schedulers.install(self._folder)
            with history.transaction():
                if (own := history.of(name)).state.is_paused:
                    # The runs that were due during the pause are left out.
                    timing.note_start(own, time.time(), may_repeat=False)
                    timing.note_end(own)
                    own.update(is_paused=False)
            return self._summary(history, name)

    def run(self, name: str, on_event: OnEvent | None = None) -> RunResult:
        """Run it now, even if it is paused."""
        with self._opened() as history:
            self._check_known(name, self._follow_files(history))
            with self._running(name):
                run = WatchRun(self._folder, history.of(name), self._settings, on_event=on_event)
                run.run()
                run.deliver()
        if error := run.result["error"]:
            failure = CommandError.from_json(error)
            failure.details["warnings"] = run.result["warnings"]
            raise failure
        return run.result

    def run_all(self, on_event: OnEvent | None = None) -> list[RunResult]:
        """Run each watch that is not paused. A failure is in its result's `error`."""
        with self._opened() as history:
            names = sorted(name for name, state in self._follow_files(history).items() if not state.is_paused)
        results = []
        for name in names:
            try:
                results.append(self.run(name, on_event))
            except CommandError as error:
                if error.code == "cancelled":
                    raise
                results.append(empty_result(name) | {"error": error.to_json()})
        return results

    def run_due(self) -> list[RunResult]:
        """What the scheduler does each minute. It opens no window, and skips a watch that is running."""
        results: list[RunResult] = []
        with (
            self._opened() as history,
            suppress(Timeout),
            self._lock(_TICKING).acquire(blocking=False),
            closing(StartedServices()) as services,
        ):
            for name in sorted(self._follow_files(history)):
                try:
                    with suppress(Timeout), self._lock(name).acquire(blocking=False):
                        results += filter(None, [self._run_if_due(history, name, services)])
                except Exception as problem:  # one watch must not stop the others
                    results.append(
                        empty_result(name) | {"error": envelope.as_command_error(problem).to_json()}
                    )
        return results

    def show(self, name: str) -> Summary:
        with self._opened() as history:
            self._check_known(name, {**history.states(), **self._follow_files(history)})
            return self._summary(history, name)

    def history(self, name: str, last: int | None = None, *, with_unchanged: bool = True) -> list[PastRun]:
        """The watch's runs, oldest first."""
        with self._opened() as history:
            self._check_known(name, {**history.states(), **self._follow_files(history)})
            return history.of(name).runs(last, with_unchanged=with_unchanged)

    def export(self, name: str) -> list[Record]:
        """The whole history as a table, with a row for each change and each failure."""
        return [{"time": run["time"], **each} for run in self.history(name) for each in _records_of(run)]

    def scheduler_problem(self) -> str | None:
        """Why the scheduled watches would not run, if they would not."""
        with self._opened() as history:
            return schedulers.problem(self._folder) if self._has_schedules(history) else None

    def _run_if_due(self, history: History, name: str, services: StartedServices) -> RunResult | None:
        own, now = history.of(name), time.time()
        must_run, must_deliver = own.state.must_run(now), own.state.must_deliver(now)
        if not (must_run or must_deliver):
            return None
        run = WatchRun(self._folder, own, self._settings, services)
        has_run = must_run and run.run()
        run.deliver()
        return run.result if has_run else None

    @contextmanager
    def _opened(self) -> Iterator[History]:
        self._folder.make()
        with opened(self._folder.history) as history:
            yield history

    def _lock(self, name: str) -> FileLock:
        return FileLock(self._folder.lock(name), mode=0o600)

    @contextmanager
    def _running(self, name: str) -> Iterator[None]:
        try:
            held = self._lock(name).acquire(blocking=False)
        except Timeout:
            raise CommandError("watch_running", f'The watch "{name}" is running now.') from None
        with held:
            yield

    def _follow_files(self, history: History) -> dict[str, State]:
        return timing.follow_files(self._folder, history, time.time())

    def _has_schedules(self, history: History) -> bool:
        return any(timing.schedule_of(each).is_set for each in self._follow_files(history).values())

    def _remove_unused_entry(self, history: History) -> None:
        if not self._has_schedules(history):
            schedulers.uninstall(self._folder)

    def _check_known(self, name: str, known: dict[str, State]) -> None:
        if name not in known:
            raise CommandError(
                "unknown_watch", f'There is no watch called "{name}".', hint=did_you_mean(name, known)
            )

    def _summary(self, history: History, name: str) -> Summary:
        own, watch, addresses = history.of(name), None, []
        state, backlog, (runs, last_at, error) = own.state, own.backlog, own.last_run()
        try:
            watch = definition.load(self._folder.file(name))
            addresses = self._folder.secrets(name).get("notify", [])
        except CommandError as mistake:
            error = mistake.to_json()
        return {
            "name": name,
            "file": str(self._folder.file(name)),
            "command": watch.command if watch else None,
            "schedule": str(timing.schedule_of(state)),
            "paused": bool(state.is_paused),
            "nextRun": time_text(state.next_run_at) if state.next_run_at else None,
            "lastRun": time_text(last_at) if last_at else None,
            "runs": runs,
            "out": str(watch.out) if watch and watch.out else None,
            "notify": [Recipient(each).scheme for each in addresses],
            "unsentMessages": backlog.messages,
            "unsavedRows": backlog.rows,
            "error": error,
        }

    # It comes last, because its name hides the type `list` from the methods below it.
    def list(self) -> list[Summary]:
        with self._opened() as history:
            return [self._summary(history, name) for name in sorted(self._follow_files(history))]


def _check_recipients(name: str, addresses: list[str], send_test: bool) -> None:
    if send_test and not addresses:
        raise CommandError("invalid_watch", "A test message needs an address.", hint="Add --notify URL.")
    recipients = [Recipient(each) for each in addresses]
    for recipient in recipients:
        recipient.check()
    for recipient in recipients if send_test else ():
        recipient.send(messages.of_test(name), name)


def _records_of(run: PastRun) -> Iterator[Record]:
    added = "baseline" if run["status"] == "baseline" else "added"
    yield from ({"change": added, "new": row} for row in run["added"])
    for each in run["changed"]:
        old = {name: change["old"] for name, change in each["fields"].items()}
        yield {"change": "changed", "new": each["row"], "old": old}
    yield from ({"change": "removed", "old": row} for row in run["removed"])
    if run["error"]:
        yield {"change": "failed", "error": run["error"]["message"]}
