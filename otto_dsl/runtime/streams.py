"""Following the stream manifest of a result.

    stream:
      listeners: [{listener: network.http_intercept, options: {urlPatterns: [...]}}]
      hook: name            # optional: hook(ctx, updates, state, **with) makes events, with ctx.emit
      with: {...}
      pollIntervalMs: 2000

Without a hook, each update is an event. A hook is also called, with no updates, whenever the listeners
have been silent for the poll interval, so that it can ask the site itself. `state` is its own dict.
"""

import math
from dataclasses import replace
from typing import Any

from otto_dsl.browser.network.interception import Interception, Update
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.runtime.step_context import StepContext
from otto_dsl.steps.scope import Names

_POLL_INTERVAL_MS = 2000
_HOOK_SECONDS = 120
# Several listeners are waited for in turn, this long each.
_TURN_SECONDS = 0.05


def follow(run: StepContext, result: Any) -> None:
    """Send the stream's events to the caller until the time asked for is over, or the caller cancels."""
    manifest = result.get("stream") if isinstance(result, dict) else None
    if not isinstance(manifest, dict):
        run.output.warn("There is nothing to follow: the result has no `stream`.")
        return
    try:
        _Follower(run, result).follow()
    except CommandError as error:
        if error.code != "cancelled":
            raise


class _Follower:
    def __init__(self, run: StepContext, result: Names) -> None:
        request, manifest = run.state.request, result["stream"]
        self._interval = (
            request.stream_poll_interval_ms or manifest.get("pollIntervalMs") or _POLL_INTERVAL_MS
        ) / 1000
        # The command's own time limit is for the command; the stream has the time that was asked for.
        run.state.deadline = run.deadline.renewed(math.inf)
        self._run = replace(run, deadline=run.state.deadline)
        self._result = result
        self._manifest = manifest
        self._hook_state: dict[str, object] = {}

    def follow(self) -> None:
        run, request = self._run, self._run.state.request
        listeners = [self._subscribe(listener) for listener in self._manifest.get("listeners") or ()]
        end = run.deadline.within(
            self._interval if request.stream_follow_ms is None else request.stream_follow_ms / 1000
        )
        run.state.output.caller.notify({"type": "following", "result": self._result})
        run.output.progress("following the stream")
        if request.stream_probe and "hook" in self._manifest:
            self._deliver([], end)
        elif request.stream_probe:
            run.browser.tab().reload(run.wait_deadline())
        while not end.expired:
            self._deliver(_next_updates(listeners, end.within(self._interval)), end)

    def _subscribe(self, listener: Any) -> Interception:
        if not isinstance(listener, dict) or listener.get("listener") != "network.http_intercept":
            raise CommandError(
                "invalid_command_result",
                "Each of `stream.listeners` needs `listener: network.http_intercept`.",
            )
        interception = Interception(
            self._run.browser.tab(), listener.get("options") or {}, self._run.wait_deadline()
        )
        self._run.state.watching.callback(interception.stop)
        return interception

    def _deliver(self, updates: list[Update], end: Deadline) -> None:
        if "hook" not in self._manifest:
            for update in updates:
                self._run.output.emit(update)
            return
        run = replace(self._run, deadline=self._run.deadline.within(_HOOK_SECONDS))
        arguments = {**self._manifest.get("with", {}), "updates": updates, "state": self._hook_state}
        try:
            with run.browser.tab().in_turn(run.deadline):
                run.call_hook(self._manifest["hook"], arguments)
        except CommandError as error:
            # A command may have its own code for a status, as for 429.
            if not error.retryable or (error.code != "network_error" and "status" not in error.details):
                raise
            run.output.warn(f"The stream was interrupted, and otto tried again: {error.message}")
            is_rate_limited = error.details.get("status") == 429
            asked = error.details.get("retryAfterMs", 0) / 1000 or (self._interval if is_rate_limited else 0)
            self._run.deadline.sleep(min(asked, end.remaining))


def _next_updates(listeners: list[Interception], deadline: Deadline) -> list[Update]:
    if not listeners:
        deadline.renewed(math.inf).sleep(deadline.remaining)
    while listeners and not deadline.expired:
        for listener in listeners:
            turn = deadline.within(_TURN_SECONDS) if len(listeners) > 1 else deadline
            if updates := listener.wait_for_updates(turn):
                return updates
        deadline.raise_if_cancelled()
    return []
