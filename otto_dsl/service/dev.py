"""`otto dev`: the service in the foreground, with its browser started and its command files watched."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from otto_dsl import envelope, private_files
from otto_dsl.deadline import Deadline
from otto_dsl.errors import CommandError
from otto_dsl.service.server import AlreadyRunning, Service
from otto_dsl.service.starting import stop_service
from otto_dsl.settings import Settings

_ATTACH_SECONDS = 300


class Dev:
    def __init__(
        self, settings: Settings, folder: Path | None, allow_control: bool, allow_eval: bool
    ) -> None:
        self.service = _take_over(settings)
        self._token_file = settings.eval_token_file
        self._errors: dict[str, CommandError | None] = {}
        self._lock = threading.Lock()
        workspace = self.service.workspace
        workspace.watched_folders = [*([str(folder)] if folder else []), *settings.commands]
        workspace.allows_control = allow_control
        private_files.make_folder(settings.own_commands)
        self.folders = [folder] if folder else [*map(Path, settings.commands), settings.own_commands]
        self._token_file.unlink(missing_ok=True)
        if allow_eval:
            workspace.eval_token = secrets.token_urlsafe(32)
            private_files.write(self._token_file, workspace.eval_token.encode())

    def run(self) -> None:
        """Until the service stops."""
        watcher = threading.Thread(target=self._guarded, args=("watch", self._watch), daemon=True)
        watcher.start()
        threading.Thread(target=self._guarded, args=("attach", self._attach), daemon=True).start()
        try:
            self.service.serve()
        finally:
            self._token_file.unlink(missing_ok=True)
            watcher.join()

    def _guarded(self, part: str, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as problem:
            self._note(part, envelope.as_command_error(problem))

    def _note(self, part: str, error: CommandError | None) -> None:
        with self._lock:
            self._errors[part] = error
            first = next(filter(None, self._errors.values()), None)
            if not self.service.leaving.is_set():
                self.service.ready.update(
                    status="error" if first else "ready", error=first and first.to_json()
                )

    def _attach(self) -> None:
        """Start the browser, and log what its pages write to their consoles."""
        deadline, session = Deadline(_ATTACH_SECONDS), self.service.workspace.session
        with closing(session.open_tab(deadline)) as tab:
            tab.browser.connection.on("log.entryAdded", self._log_console)
            tab.browser.connection.send("session.subscribe", {"events": ["log.entryAdded"]}, deadline)
        self.service.ready.observe(session)

    def _log_console(self, entry: dict[str, Any]) -> None:
        self.service.logs.log(entry["level"], entry["text"] or "", context="page")

    def _watch(self) -> None:
        from watchfiles import watch

        compiled = False
        # The first turn comes once the watch is set, so no save is missed between it and the first lint.
        for changes in watch(
            *self.folders, stop_event=self.service.leaving, rust_timeout=100, yield_on_timeout=True
        ):
            saved = sorted({path for _, path in changes if _matters(Path(path))})
            if saved or not compiled:
                self._compile(saved)
                compiled = True

    def _compile(self, saved: Iterable[str]) -> None:
        """All the folders, since a file's callers may break with it. Unchanged files come from the cache."""
        from otto_dsl.language.lint import lint
        from otto_dsl.steps.table import VERBS

        roots = [*self.folders, *self.service.settings.command_folders]
        problems = [problem.to_json() for problem in lint(self.folders, VERBS, roots)]
        errors = [problem for problem in problems if problem["severity"] == "error"]
        self.service.logs.event(
            "compile_error" if errors else "compiled", files=list(saved), problems=problems
        )
        error = None
        if errors:
            message = "{file}:{line}: {message}".format_map(errors[0])
            error = CommandError("invalid_command", message, details={"problems": errors})
        self._note("watch", error)


def _matters(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml", ".py") or path.is_dir()


def _take_over(settings: Settings) -> Service:
    stop_service(settings, only_if_idle=True)
    try:
        return Service(settings, foreground=True)
    except AlreadyRunning:
        raise CommandError("service_busy", "Another command has just started otto's service.") from None
