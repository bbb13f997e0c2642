"""`otto dev`: the service in the foreground, with its browser started and its command files watched."""

import secrets
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue

from watchfiles import watch

from otto_dsl.browser.tabs.browser import Browser
from otto_dsl.core import envelope, private_files
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings
from otto_dsl.language.library.lint import lint
from otto_dsl.language.model.bundled import command_folders
from otto_dsl.language.model.folders import is_site_name, yaml_files
from otto_dsl.service.launcher import stop_service
from otto_dsl.service.logs import ServiceEvent
from otto_dsl.service.server import AlreadyRunning, Service
from otto_dsl.steps.registry import VERBS

_ATTACH_SECONDS = 300


class Dev:
    def __init__(self, settings: Settings, folder: Path | None, allow_control: bool, allow_eval: bool):
        self.events: SimpleQueue[ServiceEvent] = SimpleQueue()
        self.service = _take_over(settings)
        self.service.logs.on_event = self._handle_event
        self._logged_browser: Browser | None = None
        self._attaching = threading.Lock()
        self._token_file = settings.eval_token_file
        self._errors: dict[str, CommandError | None] = {}
        self._lock = threading.Lock()
        workspace = self.service.workspace
        workspace.watched_folders = [*([str(_root_of(folder))] if folder else []), *settings.commands]
        workspace.allows_control = allow_control
        private_files.make_folder(settings.own_commands)
        self.folders = [folder] if folder else [*map(Path, settings.commands), settings.own_commands]
        self._token_file.unlink(missing_ok=True)
        if allow_eval:
            workspace.eval_token = secrets.token_urlsafe(32)
            private_files.write(self._token_file, workspace.eval_token.encode())

    def run(self) -> None:
        """Until the service stops."""
        watcher = threading.Thread(target=self._reporting_errors, args=("watch", self._watch), daemon=True)
        watcher.start()
        self._attach_soon()
        try:
            self.service.serve()
        finally:
            self._token_file.unlink(missing_ok=True)
            watcher.join()

    def _handle_event(self, event: ServiceEvent) -> None:
        self.events.put(event)
        # A command may have started a new browser, after a crash or a failed start.
        if event["type"] == "attached":
            self._attach_soon()

    def _attach_soon(self) -> None:
        threading.Thread(target=self._reporting_errors, args=("attach", self._attach), daemon=True).start()

    def _reporting_errors(self, part: str, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as problem:
            self._set_error(part, envelope.as_command_error(problem))

    def _set_error(self, part: str, error: CommandError | None, only_to_clear: bool = False) -> None:
        with self._lock:
            if only_to_clear and not self._errors.get(part):
                return
            self._errors[part] = error
            first = next(filter(None, self._errors.values()), None)
            if not self.service.stopping.is_set():
                self.service.ready.update(
                    status="error" if first else "ready", error=first.to_json() if first else None
                )

    def _attach(self) -> None:
        """Start the browser, and log what its pages write to their consoles."""
        deadline, session = Deadline(_ATTACH_SECONDS), self.service.workspace.session
        with self._attaching:
            if self.service.stopping.is_set():
                return
            with closing(session.open_tab(deadline)) as tab:
                browser = tab.browser
            if browser is not self._logged_browser:
                self._logged_browser = browser
                browser.connection.on("log.entryAdded", self._log_console)
                browser.connection.send("session.subscribe", {"events": ["log.entryAdded"]}, deadline)
        self.service.ready.observe(session)
        self._set_error("attach", None, only_to_clear=True)

    def _log_console(self, entry: Mapping[str, str]) -> None:
        self.service.logs.log(entry["level"], entry["text"] or "", context="page")

    def _watch(self) -> None:
        compiled = False
        # The first lint comes after the watch has started, so that no save is missed.
        for changes in watch(
            *self.folders, stop_event=self.service.stopping, rust_timeout=100, yield_on_timeout=True
        ):
            saved = sorted({path for _, path in changes if _is_source(Path(path))})
            if saved or not compiled:
                self._compile(saved)
                compiled = True

    def _compile(self, saved: Iterable[str]) -> None:
        """All the folders, since a file's callers may break with it. Unchanged files come from the cache."""
        roots = [*map(_root_of, self.folders), *command_folders(self.service.settings)]
        problems = [problem.to_json() for problem in lint(self.folders, VERBS, roots)]
        errors = [problem for problem in problems if problem["severity"] == "error"]
        self.service.logs.event(
            "compile_error" if errors else "compiled", files=list(saved), problems=problems
        )
        error = None
        if errors:
            message = "{file}:{line}: {message}".format_map(errors[0])
            error = CommandError("invalid_command", message, details={"problems": errors})
        self._set_error("watch", error)


def _root_of(folder: Path) -> Path:
    """DIR may be the folder of one site."""
    return folder.parent if is_site_name(folder.name) and yaml_files(folder) else folder


def _is_source(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml", ".py") or path.is_dir()


def _take_over(settings: Settings) -> Service:
    stop_service(settings, only_if_idle=True)
    try:
        return Service(settings, foreground=True)
    except AlreadyRunning:
        raise CommandError("service_busy", "Another command has just started otto's service.") from None
