"""The warm service: one for each profile, a thread for each request."""

from __future__ import annotations

import math
import os
import signal
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from otto_dsl.actions.registry import ACTIONS
from otto_dsl.actions.workspace import Workspace
from otto_dsl.authoring.actions import AUTHORING_ACTIONS
from otto_dsl.core import envelope, private_files
from otto_dsl.core.errors import CommandError
from otto_dsl.service import address, memory
from otto_dsl.service.client import BUILD
from otto_dsl.service.code_watcher import OwnCode
from otto_dsl.service.logs import Logs
from otto_dsl.service.ready import ReadyFile
from otto_dsl.service.request_handler import Conversation

if TYPE_CHECKING:
    from otto_dsl.core.settings import Settings
    from otto_dsl.service.channel import Channel, Message

IDLE_SECONDS = 600
# In place of that, once its code has changed on disk.
_OUTDATED_SECONDS = 3
_TIDY_SECONDS = 1
_TICK_SECONDS = 0.5
# How long a service that must make way waits for its runs to end, and one that must stop for them to notice.
_DRAIN_SECONDS = 5
_CLAIM_SECONDS = 60


class AlreadyRunning(Exception):
    """Another service has this profile, and is listening."""


class Service:
    """One in the `foreground` belongs to `otto dev`: it never idles out, and never makes way for another."""

    def __init__(self, settings: Settings, foreground: bool = False) -> None:
        self.settings = settings
        self.run_id = envelope.new_id()
        self.workspace = Workspace(settings, AUTHORING_ACTIONS)
        self.leaving = threading.Event()
        self._foreground = foreground
        self._conversations: set[Conversation] = set()
        self._changed = threading.Condition()
        self._last_used = time.monotonic()
        self._tidy_at = math.inf
        self._own_code = OwnCode()
        self._is_outdated = False
        self._waiting_for_exit: list[Channel] = []
        private_files.make_folder(settings.state)
        self._lock = _claim(settings.state)
        self.logs = Logs(settings.state_folder, self.run_id, self._secrets)
        self.ready = ReadyFile(settings, self.run_id, self.logs, foreground)
        self._listener = address.Listener(settings.state)
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: self.leaving.set())

    def serve(self) -> None:
        """Until stopped, idle for long, or cut off from its socket."""
        socket_file = _file_identity(self._listener.path)
        threading.Thread(target=self._accept, name="otto-accept", daemon=True).start()
        try:
            while not self.leaving.wait(_TICK_SECONDS) and _file_identity(self._listener.path) == socket_file:
                self.ready.observe(self.workspace.session)
                self._leave_if_idle()
                self._tidy_after_work()
        finally:
            self._shut_down(_file_identity(self._listener.path) == socket_file)

    def _leave_if_idle(self) -> None:
        # A listener and a login handed to the person each have a tab session.
        in_use = self._foreground or self.workspace.session.tabs()
        self._is_outdated = self._is_outdated or self._own_code.has_changed()
        with self._changed:
            if in_use or self._conversations:
                self._last_used = time.monotonic()
            elif time.monotonic() - self._last_used > (
                _OUTDATED_SECONDS if self._is_outdated else IDLE_SECONDS
            ):
                self.leaving.set()

    def _tidy_after_work(self) -> None:
        if not self._conversations and time.monotonic() > self._tidy_at:
            self._tidy_at = math.inf
            memory.give_back()

    def _shut_down(self, owns_socket: bool) -> None:
        with self._changed:
            self.leaving.set()
            if owns_socket:
                os.unlink(self._listener.path)
            for conversation in self._conversations:
                conversation.caller.deadline.cancel("service_stopped", "otto's service was stopped.")
            self._changed.wait_for(lambda: not self._conversations, _DRAIN_SECONDS)
        self.workspace.close()
        self.ready.observe(self.workspace.session)
        self.ready.update(status="stopped")
        self._lock.release()
        for channel in self._waiting_for_exit:
            channel.close()

    def _accept(self) -> None:
        while True:
            try:
                channel = self._listener.accept()
            except OSError as error:
                self.logs.log("error", f"A connection could not be accepted: {error}")
                self.leaving.wait(_TICK_SECONDS)
            else:
                threading.Thread(target=self._greet, args=(channel,), name="otto-run", daemon=True).start()

    def _greet(self, channel: Channel) -> None:
        try:
            request = channel.receive() or {}
            if request["type"] == "stop":
                self._stop(channel, request["onlyIfIdle"])
            elif difference := self._difference(request):
                self._make_way(channel, difference, {"type": "leaving", "message": self._loss(difference)})
                channel.close()
            else:
                self._converse(channel, request)
        except OSError:
            channel.close()
        except Exception as error:
            self.logs.log("error", f"A message was not understood: {error!r}")
            channel.close()

    def _stop(self, channel: Channel, only_if_idle: bool) -> None:
        self._waiting_for_exit.append(channel)
        if only_if_idle:
            self._make_way(channel, "has the browser", {"type": "accepted"})
        else:
            channel.send({"type": "accepted"})
            self.leaving.set()

    def _difference(self, request: Message) -> str | None:
        """Why this service is the wrong one for the request, if it is."""
        if request["build"] != BUILD:
            return "is of another version"
        theirs, ours = request["launch"], self.settings.launch
        # A client of `otto dev` need not repeat its flags.
        keys = theirs if self._foreground else theirs | ours
        differing = [key for key in keys if theirs.get(key) != ours.get(key)]
        if differing and not _joins_service(request):
            return f"has other settings ({', '.join(differing)})"
        return None

    def _loss(self, difference: str) -> str | None:
        if self.workspace.session.tabs():
            return f"otto's service {difference}, so it starts again. The tabs that it held are closed."
        return None

    def _make_way(self, channel: Channel, difference: str, answer: Message) -> None:
        with self._changed:
            if self._foreground:
                answer = {"type": "busy", "message": f"`otto dev` is running, and {difference}."}
            elif self._changed.wait_for(lambda: not self._conversations, _DRAIN_SECONDS):
                self.logs.log("info", f"Making way: this service {difference}.")
                self.leaving.set()
            else:
                message = f"otto's service {difference}, and is in the middle of another command."
                answer = {"type": "busy", "message": message}
            channel.send(answer)

    def _converse(self, channel: Channel, request: Message) -> None:
        conversation = Conversation(channel, request)
        with self._changed:
            if self.leaving.is_set():
                channel.close()
                return
            self._conversations.add(conversation)
        try:
            answer = conversation.perform(self.workspace)
            self.ready.observe(self.workspace.session)
            self.logs.finished(request, answer)
            conversation.answer(answer)
        finally:
            with self._changed:
                self._conversations.remove(conversation)
                self._last_used = time.monotonic()
                self._tidy_at = self._last_used + _TIDY_SECONDS
                self._changed.notify_all()
        conversation.close()
        memory.collect_as_usual()

    def _secrets(self) -> list[str]:
        return [secret for each in self._conversations.copy() for secret in each.caller.secrets]


def _joins_service(request: Message) -> bool:
    """A restart would close the very tab or listener that such a request is about."""
    action, payload = ACTIONS.get(request["action"]), request["payload"]
    return bool(
        (action and action.joins_service) or (isinstance(payload, dict) and payload.get("tabSessionId"))
    )


def _claim(state: str) -> FileLock:
    """The lock's holder may be starting, and soon listen; or leaving, and soon let go."""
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
