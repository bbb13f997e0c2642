"""Calling a function in a site's hooks.py, within the run's deadline."""

from __future__ import annotations

import ctypes
import inspect
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path
from types import ModuleType
from typing import Any

from otto_dsl.core.errors import CommandError, Source, did_you_mean
from otto_dsl.language.compiler.hook_signatures import snake_case
from otto_dsl.runtime.hooks.context import Context
from otto_dsl.runtime.state import StoppedBeforeCommit
from otto_dsl.runtime.step_context import Frame
from otto_dsl.steps.protocol import Returned

# When time runs out in one of the hook's steps, that step's own error says more, and needs a moment.
_GRACE_SECONDS = 0.5


class _Abandoned(BaseException):
    """Raised inside a hook that has outlived its run."""


def call_hook(
    frame: Frame, name: str, arguments: Mapping[str, Any], before: Callable[[], None] = lambda: None
) -> Any:
    """`before` is called once the hook is known to be callable, just before it starts."""
    file = frame.command.hooks_file
    if file is None or not file.is_file():
        raise CommandError("hook_failed", f'The hook "{name}" needs a hooks.py beside the command.')

    def call() -> Any:
        function = _function(frame.state.hook_modules.load(file), name)
        bound = _bound(function, Context(frame), arguments)
        before()
        return function(*bound.args, **bound.kwargs)

    try:
        return _in_own_thread(frame, call, file, name)
    except (Returned, StoppedBeforeCommit, KeyboardInterrupt):
        raise
    except CommandError as error:
        error.source = error.source or _last_line_in(file, traceback.extract_tb(error.__traceback__))
        raise
    except BaseException as error:
        raise _hook_failed(file, name, error) from error


def _function(module: ModuleType, name: str) -> Callable[..., Any]:
    function = getattr(module, name, None)
    if not inspect.isfunction(function):
        known = [each for each, _ in inspect.getmembers(module, inspect.isfunction)]
        raise CommandError(
            "hook_failed", f'hooks.py has no function "{name}".', hint=did_you_mean(name, known)
        )
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        raise CommandError("hook_failed", f'The hook "{name}" must be a plain `def`, without async or yield.')
    return function


def _bound(
    function: Callable[..., Any], context: Context, arguments: Mapping[str, Any]
) -> inspect.BoundArguments:
    """`roomId` in YAML fills the parameter `room_id`."""
    signature = inspect.signature(function)
    named = {
        snake_case(name) if snake_case(name) in signature.parameters else name: value
        for name, value in arguments.items()
    }
    try:
        return signature.bind(context, **named)
    except TypeError as error:
        raise CommandError(
            "hook_failed", f'`with` does not fit the parameters of the hook "{function.__name__}": {error}.'
        ) from error


def _in_own_thread(frame: Frame, call: Callable[[], Any], file: Path, name: str) -> Any:
    """A hook may sleep or spin, so the run watches the deadline from outside it."""
    outcome: Future[Any] = Future()
    finished = threading.Event()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)
        finished.set()

    thread = threading.Thread(target=work, name=f"hook {name}", daemon=True)
    thread.start()
    try:
        frame.deadline.wait(finished, f'running the hook "{name}"')
    except CommandError as error:
        thread.join(_GRACE_SECONDS)
        if stack := sys._current_frames().get(thread.ident or 0):
            error.source = _last_line_in(file, traceback.extract_stack(stack))
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Abandoned)
            )
            raise
    return outcome.result()


def _hook_failed(file: Path, name: str, error: BaseException) -> CommandError:
    stack = traceback.extract_tb(error.__traceback__)
    source = _last_line_in(file, stack)
    if isinstance(error, SyntaxError) and error.filename == str(file):
        source = Source(str(file), error.lineno or 1, error.offset or 1, 1, (error.text or "").rstrip())
    return CommandError(
        "hook_failed",
        f'The hook "{name}" raised {type(error).__name__}: {error}',
        source=source,
        details={
            "exception": type(error).__name__,
            "stack": [f"{place.name}, line {place.lineno}" for place in stack if place.filename == str(file)],
        },
    )


def _last_line_in(file: Path, stack: traceback.StackSummary) -> Source | None:
    place = next((place for place in reversed(stack) if place.filename == str(file)), None)
    if place is None or not place.lineno:
        return None
    lines = file.read_text("utf-8-sig", errors="replace").splitlines()
    text = lines[place.lineno - 1] if place.lineno <= len(lines) else ""
    indent = len(text) - len(text.lstrip())
    return Source(str(file), place.lineno, indent + 1, len(text.strip()) or 1, text)
