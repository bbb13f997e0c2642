"""--record and --replay."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from otto_dsl.core import json_text
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.program import Command
from otto_dsl.runtime.state import RunState

# A request that is missing from a recording cannot be the cause of these.
_UNRELATED = ("cancelled", "browser_crashed", "hook_failed", "ambiguous_target", "site_blocked")
_MAX_NAMED = 3


@contextmanager
def recorded_or_replayed(state: RunState, command: Command) -> Iterator[None]:
    request = state.request
    if request.replay and (request.record or request.tab_session):
        raise CommandError(
            "invalid_payload", "A replay has a browser of its own: it takes no --record or --tab-session."
        )
    if request.replay:
        yield from _replayed(state, request.replay, _given(state, command))
    elif request.record:
        yield from _recorded(state, request.record, _given(state, command))
    else:
        yield


def _given(state: RunState, command: Command) -> str:
    """The text of the inputs, and of the files that a step's values can come from."""
    site_file = command.site.folder and command.site.folder / "site.yaml"
    files = [command.file, command.hooks_file, site_file, *(each.file for each in command.callees.values())]
    texts = [file.read_text("utf-8", "replace") for file in files if file and file.is_file()]
    return "\n".join([json_text.dumps([state.request.input, state.request.text_input]), *texts])


def _recorded(state: RunState, path: Path, given: str) -> Iterator[None]:
    from otto_dsl.browser.har.recorder import Recorder

    recorder = Recorder(state.output.caller.secrets)
    state.tabs.preparations.append(recorder.attach)
    try:
        yield
    except CommandError:
        # A failure is worth recording, but not in the place of a good recording.
        if state.tabs.all and not path.exists():
            recorder.save(path, state.now, given)
        raise
    recorder.save(path, state.now, given, state.result)


def _replayed(state: RunState, path: Path, given: str) -> Iterator[None]:
    from otto_dsl.browser.har.replayer import Replayer

    replayer = Replayer(path, given)
    state.now, state.unrecorded = replayer.now, replayer.missed
    with state.tabs.session.for_replay() as offline:
        state.tabs.session = offline
        state.tabs.preparations.append(replayer.attach)
        yield


def explain_unrecorded(state: RunState, error: CommandError) -> None:
    """Name the requests that a failed replay made and its recording lacks."""
    missed = state.unrecorded.copy()
    if not missed or error.code in _UNRELATED or "unrecorded" in error.details:
        return
    # The request that the step itself made is the last one.
    names = [f"{each['method']} {each['url']}" for each in reversed(missed)]
    more = f" and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else ""
    known = CommandError("unrecorded_request", "")
    error.details |= {"unrecorded": missed, "cause": error.code}
    error.message = f"The recording has no answer to {', '.join(names[:_MAX_NAMED])}{more}. {error.message}"
    error.code, error.hint, error.retryable = known.code, known.hint, False
