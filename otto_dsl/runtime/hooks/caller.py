"""Calling a function in a site's hooks.py, within the run's deadline."""

import inspect
import traceback
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from types import ModuleType
from typing import Any

from otto_dsl.core.errors import CommandError, Source, did_you_mean
from otto_dsl.language.compiler.hook_signatures import snake_case
from otto_dsl.runtime.hooks.context import Context
from otto_dsl.runtime.hooks.thread import HookThread
from otto_dsl.runtime.state import RunState
from otto_dsl.runtime.writes.commit_state import StoppedBeforeCommit
from otto_dsl.steps.run import Returned, Run
from otto_dsl.steps.scope import Names


def call_hook(run: Run, state: RunState, name: str, arguments: Names) -> Any:
    file = run.command.hooks_file
    if file is None or not file.is_file():
        raise CommandError("hook_failed", f'The hook "{name}" needs a hooks.py beside the command.')

    thread = HookThread(name, run.deadline)

    def call() -> Any:
        function = _function(state.hook_modules.load(file), name)
        bound = _bound(function, Context(run, state), arguments)
        thread.ask(run.about_to_act)
        return function(*bound.args, **bound.kwargs)

    try:
        with closing(thread):
            return thread.call(call)
    except (Returned, StoppedBeforeCommit, KeyboardInterrupt):
        raise
    except CommandError as error:
        error.source = error.source or _last_line_in(
            file, thread.stack or traceback.extract_tb(error.__traceback__)
        )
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


def _bound(function: Callable[..., Any], context: Context, arguments: Names) -> inspect.BoundArguments:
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
            "hook_failed", f'`with` does not match the parameters of the hook "{function.__name__}": {error}.'
        ) from error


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
