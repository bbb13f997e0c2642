"""The service: one for each profile.

The thread that calls `serve` runs the periodic tasks. Another accepts connections, and starts a thread for
each. State that they share is changed only under `_changed`.
"""

import math
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from filelock import FileLock, Timeout

from otto_dsl.actions.registry import ACTIONS
from otto_dsl.actions.workspace import Workspace
from otto_dsl.authoring.actions import AUTHORING_ACTIONS
from otto_dsl.core import envelope, private_files
from otto_dsl.core.errors import CommandError
from otto_dsl.core.messages import ActionRequest, Reply
from otto_dsl.core.settings import Settings
from otto_dsl.language.compiler import schema_cache
from otto_dsl.service import address, memory
from otto_dsl.service.channel import Channel
from otto_dsl.service.client import BUILD
from otto_dsl.service.logs import Logs
from otto_dsl.service.ready import ReadyFile
from otto_dsl.service.request_handler import RequestHandler

IDLE_SECONDS = 600
_FREE_MEMORY_SECONDS = 1
_TICK_SECONDS = 0.5
# How long a service waits for its runs to end, before it is replaced or stopped.
_DRAIN_SECONDS = 5
_CLAIM_SECONDS = 60


class AlreadyRunning(Exception):
    """Another service has this profile, and is listening."""


class Service:
    """One in the `foreground` belongs to `otto dev`: it is not stopped when idle, and is not replaced."""

    def __init__(self, settings: Settings, foreground: bool = False) -> None:
        self.settings = settings
        self.run_id = envelope.new_id()
        self.workspace = Workspace(settings, AUTHORING_ACTIONS)
        self.stopping = threading.Event()
        self._foreground = foreground
        self._handlers: frozenset[RequestHandler] = frozenset()  # replaced whole, so reading needs no lock
        self._changed = threading.Condition()
        self._last_used = time.monotonic()
        self._free_memory_at = math.inf
        self._task_errors: set[str] = set()
        self._waiting_for_exit: list[Channel] = []
        private_files.make_folder(settings.state)
        schema_cache.keep_in(settings.home)
        self._lock = _claim(settings.state)
        self.logs = Logs(settings.state_folder, self.run_id, self._secrets)
        self.ready = ReadyFile(settings, self.run_id, self.logs, foreground)
        self._listener = address.Listener(settings.state)
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: self.stopping.set())

    def serve(self) -> None:
        """Until stopped, idle for long, or cut off from its socket."""
        socket_file = _file_identity(self._listener.path)
        threading.Thread(target=self._accept, name="otto-accept", daemon=True).start()
        try:
            while (
                not self.stopping.wait(_TICK_SECONDS) and _file_identity(self._listener.path) == socket_file
            ):
                for task in (self._update_ready_file, self._stop_if_idle, self._free_memory):
                    self._run_task(task)
        finally:
            self._shut_down(_file_identity(self._listener.path) == socket_file)

    def _run_task(self, task: Callable[[], None]) -> None:
        """A periodic task that fails must not end the runs, or fill the log with one error."""
        try:
            task()
        except Exception as error:
            message = f"The periodic task {task.__name__} failed with {type(error).__name__}"
            with self._changed:
                if message not in self._task_errors:
                    self._task_errors.add(message)
                    self.logs.log("error", f"{message}: {error}")

    def _update_ready_file(self) -> None:
        self.ready.observe(self.workspace.session)

    def _stop_if_idle(self) -> None:
        # A listener has an open tab, and so has a login page that waits for the user.
        in_use = self._foreground or self.workspace.session.tabs()
        with self._changed:
            if in_use or self._handlers:
                self._last_used = time.monotonic()
            elif time.monotonic() - self._last_used > IDLE_SECONDS:
                self.stopping.set()

    def _free_memory(self) -> None:
        with self._changed:
            if self._handlers or time.monotonic() < self._free_memory_at:
                return
            self._free_memory_at = math.inf
        memory.give_back()

    def _shut_down(self, owns_socket: bool) -> None:
        with self._changed:
            self.stopping.set()
            if owns_socket:
                # Windows does not remove a file that a client is reading.
                with suppress(PermissionError):
                    os.unlink(self._listener.path)
            for handler in self._handlers:
                handler.caller.deadline.cancel("service_stopped", "otto's service was stopped.")
            self._changed.wait_for(lambda: not self._handlers, _DRAIN_SECONDS)
        self.workspace.close()
        self._run_task(self._update_ready_file)
        self.ready.update(status="stopped")
        self._lock.release()
        with self._changed:
            for channel in self._waiting_for_exit:
                channel.close()

    def _accept(self) -> None:
        while True:
            try:
                channel = self._listener.accept()
            except OSError as error:
                self.logs.log("error", f"A connection could not be accepted: {error}")
                self.stopping.wait(_TICK_SECONDS)
            else:
                threading.Thread(
                    target=self._handle_connection, args=(channel,), name="otto-run", daemon=True
                ).start()

    def _handle_connection(self, channel: Channel) -> None:
        try:
            request = channel.receive()
            if request and request["type"] == "stop":
                self._stop(channel, request["onlyIfIdle"])
            elif not request or request["type"] != "request":
                raise ValueError("It is not a request.")
            elif difference := self._difference(request):
                self._step_down(
                    channel, difference, {"type": "leaving", "message": self._closed_tabs_notice(difference)}
                )
                channel.close()
            else:
                self._handle_request(channel, request)
        except OSError:
            channel.close()
        except Exception as error:
            self.logs.log("error", f"A message was not understood: {error!r}")
            channel.close()

    def _stop(self, channel: Channel, only_if_idle: bool) -> None:
        with self._changed:
            self._waiting_for_exit.append(channel)
        if only_if_idle:
            self._step_down(channel, "is using the browser", {"type": "accepted"})
        else:
            channel.send({"type": "accepted"})
            self.stopping.set()

    def _difference(self, request: ActionRequest) -> str | None:
        """Why this service is the wrong one for the request, if it is."""
        if request["build"] != BUILD:
            return "is another version"
        theirs, ours = request["launch"], self.settings.launch
        # A client of `otto dev` need not repeat its flags.
        keys = theirs if self._foreground else {**theirs, **ours}
        differing = [key for key in keys if theirs.get(key) != ours.get(key)]
        if differing and not _joins_service(request):
            return f"has other settings ({', '.join(differing)})"
        return None

    def _closed_tabs_notice(self, difference: str) -> str | None:
        if self.workspace.session.tabs():
            return f"otto's service {difference}, so it starts again. The tabs that it held are closed."
        return None

    def _step_down(self, channel: Channel, difference: str, answer: Reply) -> None:
        with self._changed:
            if self._foreground:
                answer = {"type": "busy", "message": f"`otto dev` is running, and {difference}."}
            elif self._changed.wait_for(lambda: not self._handlers, _DRAIN_SECONDS):
                self.logs.log("info", f"Stopping, because this service {difference}.")
                self.stopping.set()
            else:
                message = f"otto's service {difference}, and is still running another command."
                answer = {"type": "busy", "message": message}
            channel.send(answer)

    def _handle_request(self, channel: Channel, request: ActionRequest) -> None:
        handler = RequestHandler(channel, request)
        with self._changed:
            if self.stopping.is_set():
                channel.close()
                return
            self._handlers |= {handler}
        try:
            answer = handler.perform(self.workspace)
            self._run_task(self._update_ready_file)
            self.logs.finished(request, answer)
            handler.answer(answer)
        finally:
            with self._changed:
                self._handlers -= {handler}
                self._last_used = time.monotonic()
                self._free_memory_at = self._last_used + _FREE_MEMORY_SECONDS
                self._changed.notify_all()
        handler.close()
        memory.collect_as_usual()

    def _secrets(self) -> list[str]:
        return [secret for each in self._handlers for secret in each.caller.secrets]


def _joins_service(request: ActionRequest) -> bool:
    """A restart would close the tab or listener that such a request is about."""
    action, payload = ACTIONS.get(request["action"]), request["payload"]
    return bool(
        (action and action.joins_service) or (isinstance(payload, dict) and payload.get("tabSessionId"))
    )


def _claim(state: str) -> FileLock:
    """The service that holds the lock may be about to listen, or about to release it."""
    lock = FileLock(os.path.join(state, "service.lock"), mode=0o600, thread_local=False)
    give_up_at = time.monotonic() + _CLAIM_SECONDS
    while time.monotonic() < give_up_at:
        with suppress(Timeout):
            lock.acquire(timeout=0.02, poll_interval=0.01)
            return lock
        if channel := address.connect(state):
            channel.close()
            raise AlreadyRunning
    raise CommandError(
        "service_unavailable", "Another of otto's services has this profile, but does not answer."
    )


def _file_identity(path: str) -> tuple[int, int] | None:
    with suppress(OSError):
        found = os.stat(path)
        return found.st_ino, found.st_mtime_ns
    return None
