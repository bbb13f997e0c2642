"""Following the stream manifest of a result.

    stream:
      listeners: [{listener: network.http_intercept, options: {urlPatterns: [...]}}]
      hook: name            # optional: hook(ctx, updates, state, **with) makes events, with ctx.emit
      with: {...}
      pollIntervalMs: 2000

Without a hook, each update is an event. A hook is also called, with no updates, whenever the listeners
have been silent for the poll interval, so that it can ask the site itself. `state` is its own dict.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

from otto_dsl.browser.network.interception import Interception
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.runtime.step_context import Frame

_POLL_INTERVAL_MS = 2000
_HOOK_SECONDS = 120
# Several listeners are waited for in turn, this long each.
_TURN_SECONDS = 0.05


def follow(frame: Frame, result: Any) -> None:
    """Send the stream's events to the caller until the time asked for is over, or the caller cancels."""
    manifest = result.get("stream") if isinstance(result, dict) else None
    if not isinstance(manifest, dict):
        frame.warn("There is nothing to follow: the result has no `stream`.")
        return
    try:
        _Follower(frame, result).follow()
    except CommandError as error:
        if error.code != "cancelled":
            raise


class _Follower:
    def __init__(self, frame: Frame, result: dict[str, Any]) -> None:
        request, manifest = frame.state.request, result["stream"]
        self._interval = (
            request.stream_poll_interval_ms or manifest.get("pollIntervalMs") or _POLL_INTERVAL_MS
        ) / 1000
        # The command's own time limit is for the command; the stream has the time that was asked for.
        frame.state.deadline = frame.deadline.renewed(math.inf)
        self._frame = replace(frame, deadline=frame.state.deadline)
        self._result = result
        self._manifest = manifest
        self._hook_state: dict[str, Any] = {}

    def follow(self) -> None:
        frame, request = self._frame, self._frame.state.request
        listeners = [self._subscribe(listener) for listener in self._manifest.get("listeners") or ()]
        end = frame.deadline.within(
            self._interval if request.stream_follow_ms is None else request.stream_follow_ms / 1000
        )
        frame.state.caller.notify({"type": "following", "result": self._result})
        frame.progress("following the stream")
        if request.stream_probe and "hook" in self._manifest:
            self._deliver([], end)
        elif request.stream_probe:
            frame.tab.reload(frame.patience())
        while not end.expired:
            self._deliver(_next_updates(listeners, end.within(self._interval)), end)

    def _subscribe(self, listener: Any) -> Interception:
        if not isinstance(listener, dict) or listener.get("listener") != "network.http_intercept":
            raise CommandError(
                "invalid_command_result",
                "Each of `stream.listeners` needs `listener: network.http_intercept`.",
            )
        interception = Interception(self._frame.tab, listener.get("options") or {}, self._frame.patience())
        self._frame.state.watching.callback(interception.stop)
        return interception

    def _deliver(self, updates: list[dict[str, Any]], end: Deadline) -> None:
        if "hook" not in self._manifest:
            for update in updates:
                self._frame.emit(update)
            return
        frame = replace(self._frame, deadline=self._frame.deadline.within(_HOOK_SECONDS))
        arguments = {**self._manifest.get("with", {}), "updates": updates, "state": self._hook_state}
        try:
            with frame.tab.in_turn(frame.deadline):
                frame.call_hook(self._manifest["hook"], arguments)
        except CommandError as error:
            # A command may have its own code for a status, as for 429.
            if not error.retryable or (error.code != "network_error" and "status" not in error.details):
                raise
            frame.warn(f"The stream was interrupted, and otto tried again: {error.message}")
            is_rate_limited = error.details.get("status") == 429
            asked = error.details.get("retryAfterMs", 0) / 1000 or (self._interval if is_rate_limited else 0)
            self._frame.deadline.sleep(min(asked, end.remaining))


def _next_updates(listeners: list[Interception], deadline: Deadline) -> list[dict[str, Any]]:
    if not listeners:
        deadline.renewed(math.inf).sleep(deadline.remaining)
    while listeners and not deadline.expired:
        for listener in listeners:
            turn = deadline.within(_TURN_SECONDS) if len(listeners) > 1 else deadline
            if updates := listener.wait_for_updates(turn):
                return updates
        deadline.raise_if_cancelled()
    return []
