"""The thin client. It imports almost nothing, since a warm `otto run` is little more than this.

One connection carries one request. The service answers `accepted` before it does anything, so a request
that was not accepted is safe to send again, and one that was is never sent again. Events follow, and then
`done` with the envelope. The service waits for `go` after a `commit` event; `cancel`, or hanging up, ends
the work.
"""

from __future__ import annotations

import os
import time

import otto_dsl
from otto_dsl.core import envelope
from otto_dsl.service import address

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from otto_dsl.core.deadline import Deadline
    from otto_dsl.core.envelope import Envelope
    from otto_dsl.core.settings import Settings
    from otto_dsl.service.channel import Channel, Message

    OnEvent = Callable[[Message], object]

# Installing otto again changes this, even when the version's number stays.
BUILD = f"{otto_dsl.__version__} {otto_dsl.__file__} {os.stat(otto_dsl.__file__).st_mtime_ns}"
_ANSWER_SECONDS = 15
_START_ATTEMPTS = 5


def call(
    action: str,
    payload: Any,
    settings: Settings,
    on_event: OnEvent | None = None,
    cancelled_by: Deadline | None = None,
    starts: bool = True,
) -> Envelope:
    """Perform an action, starting the service if need be. Any thread may call it."""
    request = Request(action, payload, settings, on_event, starts)
    try:
        if cancelled_by is None:
            return request.wait()
        with cancelled_by.on_cancel(request.cancel):
            return request.wait()
    finally:
        request.close()


class Request:
    """With `starts=False`, an action is performed in this process unless a service is running already."""

    def __init__(
        self, action: str, payload: Any, settings: Settings, on_event: OnEvent | None, starts: bool = True
    ) -> None:
        self._action = action
        self._payload = payload
        self._settings = settings
        self._on_event = on_event
        self._starts = starts
        self._started = time.monotonic()
        self._channel: Channel | None = None
        self._cancelled = False
        self.committed = False
        self.run_id = envelope.new_id()

    def wait(self, seconds: float | None = None) -> Envelope:
        """The answer. A wait that Ctrl-C ended can be taken up again, for `seconds` of silence at most."""
        if not self._channel and not self._cancelled:
            try:
                self._channel = self._accepted()
            except Exception as problem:
                return self.failure(problem)
        if self._cancelled:
            self.cancel()
        while self._channel:
            try:
                message = self._channel.receive(seconds)
            except OSError:
                return self.failure(_error("service_crashed", "otto's service ended before it answered."))
            if message is None:
                break
            if message["type"] == "done":
                return dict(message["envelope"])
            self._hear(message)
        return self.failure(KeyboardInterrupt())

    def cancel(self) -> None:
        self._cancelled = True
        self._tell("cancel")

    def close(self) -> None:
        if self._channel:
            self._channel.close()

    def failure(self, problem: BaseException) -> Envelope:
        """The answer when the service gives none."""
        error = envelope.as_command_error(problem)
        if self.committed:
            error.committed, error.retryable = True, False
            error.hint = "Look at the site before you run the command again."
        return envelope.make(self._action, self._started, error=error, run_id=self.run_id)

    def _hear(self, event: Message) -> None:
        if self._on_event:
            self._on_event(event)
        if event["type"] == "commit" and not self._cancelled:
            self.committed = True
            self._tell("go")

    def _tell(self, word: str) -> None:
        # If the service has gone, the next read says so.
        try:
            if self._channel:
                self._channel.send({"type": word})
        except OSError:
            return

    def _accepted(self) -> Channel:
        settings = self._settings
        request = {
            "type": "request",
            "build": BUILD,
            "launch": settings.launch,
            "commands": settings.commands,
            "folder": _current_folder(),
            "tz": os.environ.get("TZ"),
            "runId": self.run_id,
            "action": self._action,
            "payload": self._payload,
        }
        for _ in range(_START_ATTEMPTS):
            if settings.service and (channel := offer(address.connect(settings.state), request, self._hear)):
                return channel
            if settings.service and self._starts:
                from otto_dsl.service.launcher import start_service

                start_service(settings)
                continue
            from otto_dsl.service.in_process import connect

            if channel := offer(connect(settings), request):
                return channel
        raise _error("service_unavailable", "otto's service starts, but does not stay to answer.")


def offer(
    channel: Channel | None,
    request: Message,
    on_event: OnEvent | None = None,
    seconds: float = _ANSWER_SECONDS,
) -> Channel | None:
    """The channel, if the service accepts the request. None if there is no service, or it is leaving."""
    if channel is None:
        return None
    try:
        try:
            channel.send(request)
            answer = channel.receive(seconds)
        except OSError:
            answer = {"type": "leaving"}
        if answer is None:
            raise _error("service_unavailable", "otto's service does not answer. `otto stop` ends it.")
        if answer["type"] == "busy":
            raise _error("service_busy", answer["message"])
    except BaseException:
        channel.close()
        raise
    if answer["type"] == "accepted":
        return channel
    channel.close()
    if on_event and answer.get("message"):
        on_event({"type": "notice", "message": answer["message"]})
    return None


def _current_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        raise _error(
            "system_error", "The current folder no longer exists. Change to one that does."
        ) from None


def _error(code: str, message: str) -> Exception:
    from otto_dsl.core.errors import CommandError

    return CommandError(code, message)
