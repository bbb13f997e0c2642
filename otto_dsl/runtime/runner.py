"""The eight stages of a run, in their order."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from otto_dsl.browser.bidi.urls import is_on_hosts
from otto_dsl.core.errors import CommandError, did_you_mean
from otto_dsl.language.library.library import Library
from otto_dsl.language.model.program import Command
from otto_dsl.language.values.conversions import kind_of
from otto_dsl.runtime import results, secrets, settling, sign_in, timeouts
from otto_dsl.runtime.har_mode import explain_unrecorded, recorded_or_replayed
from otto_dsl.runtime.inputs import check_inputs
from otto_dsl.runtime.login import Logins
from otto_dsl.runtime.request import AUTH_MODES, Caller, RunRequest
from otto_dsl.runtime.state import RunState, StoppedBeforeCommit
from otto_dsl.runtime.step_context import Frame
from otto_dsl.runtime.tabs import Tabs, TabSlot
from otto_dsl.runtime.writes.pacer import Pacer
from otto_dsl.runtime.writes.tracker import Writes

if TYPE_CHECKING:
    from otto_dsl.browser.session.session import Session

# Failures that are about the request or the person, so a picture of the page explains nothing.
_NO_REPORT = ("cancelled", "manual_login_required")


class Runner:
    """Runs commands in one browser session, many at once. Reports go to `runs_folder`, if there is one."""

    def __init__(self, session: Session, runs_folder: Path | None = None) -> None:
        self.session = session
        self._runs_folder = runs_folder
        self._pacer = Pacer()
        self._logins = Logins()

    def run(self, request: RunRequest, library: Library, caller: Caller) -> Any:
        _check_request(request)
        command = _find_command(request, library)
        with caller.deadline.branch() as deadline:
            is_live = not request.dry_run and not request.replay
            writes = Writes(self._pacer, deadline, is_dry_run=request.dry_run, is_live=is_live)
            state = RunState(request, caller, library, Tabs(self.session), writes, deadline)
            try:
                with recorded_or_replayed(state, command), _cleaned_up(state):
                    state.result = self._run_in_tab(state, command)
                    return state.result
            except CommandError as error:
                _settle(error, state)
                raise

    def _run_in_tab(self, state: RunState, command: Command) -> Any:
        request = state.request
        slot = TabSlot(state.tabs)
        if command.metadata.get("requiresDebuggerFocus"):
            state.tabs.preparations.append(lambda tab, deadline: tab.emulate_focus(deadline))
        with ExitStack() as turn:
            if request.tab_session is not None:
                _enter_tab_session(state, command, slot, turn)
            inputs = check_inputs(command, request.input, request.text_input)
            state.deadline = state.deadline.within(
                timeouts.seconds_allowed(command, inputs, request.timeout_ms)
            )
            frame = Frame.start(state, command, inputs, slot)
            with _guarded(state), self._reported(frame):
                try:
                    result = self._run_command(frame)
                except StoppedBeforeCommit as stopped:
                    state.caller.status = "dry_run"
                    return {"dryRun": True, "stoppedBefore": stopped.step}
        if request.stream_follow_ms is not None or request.stream_probe:
            from otto_dsl.runtime.streams import follow

            follow(frame, result)
        return result

    def _run_command(self, frame: Frame) -> Any:
        command = frame.command
        writes = frame.state.writes
        test_steps = command.test if frame.state.request.test else None
        try:
            self._logins.require(frame)
            _be_on_preload_host(frame)
            result = frame.run_to_return(test_steps or command.steps)
            writes.finish(frame, frame.state.tabs.all)
            writes.raise_if_unconfirmed(frame)
            settling.raise_if_signed_out(frame)
        except CommandError as error:
            cause = writes.explain(frame, error)
            raise writes.stopped_by or sign_in.explain(frame, cause) from error.__cause__
        finally:
            frame.state.watching.close()
        results.check_plain(result)
        if not test_steps:
            results.check_result(command, result)
        return result

    @contextmanager
    def _reported(self, frame: Frame) -> Iterator[None]:
        try:
            yield
        except CommandError as error:
            explain_unrecorded(frame.state, error)
            _settle(error, frame.state)
            if error.code not in _NO_REPORT and (report := self._write_report(frame, error)):
                error.details["report"] = report
            raise
        if frame.state.request.trace and (report := self._write_report(frame, None)):
            frame.warn(f"The trace is in {report}")

    def _write_report(self, frame: Frame, error: CommandError | None) -> str | None:
        from otto_dsl.runtime.report.writer import write_report

        return write_report(self._runs_folder, frame, error) if self._runs_folder else None


def _check_request(request: RunRequest) -> None:
    if not isinstance(request.input, dict):
        raise CommandError(
            "invalid_payload", f"The input must be a JSON object, but is {kind_of(request.input)}."
        )
    if request.auth_mode not in AUTH_MODES:
        raise CommandError(
            "invalid_auth_mode",
            f'"{request.auth_mode}" is not an auth mode.',
            hint=did_you_mean(str(request.auth_mode), AUTH_MODES),
        )


def _find_command(request: RunRequest, library: Library) -> Command:
    if request.file:
        return library.file(request.file)
    if not request.site or not request.command:
        raise CommandError("invalid_payload", "Name a site and a command, or a command file.")
    return library.command(request.site, request.command)


def _enter_tab_session(state: RunState, command: Command, slot: TabSlot, turn: ExitStack) -> None:
    if not state.request.tab_session:
        raise CommandError("missing_tab_session", "The tab session's id is empty.")
    tab = state.tabs.session.tab(state.request.tab_session)
    deadline = state.deadline.within(timeouts.seconds_allowed(command, {}, state.request.timeout_ms))
    turn.enter_context(tab.in_turn(deadline))
    url = tab.location(deadline)["url"]
    slot.tab, slot.loaded = tab, url != "about:blank"
    if slot.loaded and not command.site.has_host(urlsplit(url).hostname):
        raise CommandError(
            "site_mismatch",
            f"The tab shows {url}, which is not a page of {command.site.name}.",
            hint="Navigate the tab to the site first, or leave out --tab-session.",
            details={"url": url, "site": command.site.name},
        )
    state.tabs.prepare(tab, deadline)


def _be_on_preload_host(frame: Frame) -> None:
    host = frame.command.metadata.get("preloadHost")
    if not host:
        return

    if frame.slot.loaded and is_on_hosts(frame.current_url, [host]):
        return
    home = frame.command.site.home
    frame.load(home if is_on_hosts(home, [host]) else f"{urlsplit(home).scheme}://{host}/")
    if not is_on_hosts(url := frame.current_url, [host]):
        raise CommandError(
            "preload_host_mismatch",
            f"The command must start on {host}, but the site led to {url}.",
            details={"expected": host, "url": url},
        )


@contextmanager
def _guarded(state: RunState) -> Iterator[None]:
    has_failed = True
    try:
        yield
        has_failed = False
    finally:
        if state.tabs.used:
            state.writes.release(list(state.tabs.session.tabs().values()), has_failed=has_failed)


@contextmanager
def _cleaned_up(state: RunState) -> Iterator[None]:
    with closing(state.hook_modules), closing(state.tabs), closing(state.watching):
        yield


def _settle(error: CommandError, state: RunState) -> None:
    """Make the error fit to leave the run: honest about the commit, and free of secrets."""
    if state.committed:
        error.committed, error.retryable = True, False
    hidden = state.caller.secrets
    error.message, error.hint = secrets.redact([error.message, error.hint], hidden)
    error.args = (error.message,)
    error.details = secrets.redact(error.details, hidden)
