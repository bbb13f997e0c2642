"""Listing and running site commands."""

from dataclasses import replace

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import MOST_MS, Call
from otto_dsl.core.errors import CommandError
from otto_dsl.core.options import MILLISECONDS, Option
from otto_dsl.core.run_options import OPTIONS
from otto_dsl.runtime.request import RunRequest

# The first stage of a run checks `input` and `authMode`, and has its own error codes for them.
_TYPES = {"input": None, "authMode": None, "textInput": "object"}


def _field(option: Option) -> Field:
    if option.metavar == MILLISECONDS:
        minimum = 0 if option.key == "streamFollowMs" else 1
        return Field("integer", option.description, minimum=minimum, maximum=MOST_MS)
    usual_type = "boolean" if option.default is False else "string"
    return Field(_TYPES.get(option.key, usual_type), option.description, option.default)


_FIELDS = {option.key: _field(option) for option in OPTIONS.values()}


def _list(call: Call) -> object:
    from otto_dsl.actions.command_list import descriptors

    return {"commands": descriptors(call.workspace.settings, call.command_folders, call.payload["site"])}


def _run(call: Call) -> object:
    options = {name: call.payload[option.key] for name, option in OPTIONS.items()}
    request = RunRequest(call.folder, test=call.name == "command.test", **options)
    if not all(isinstance(value, str) for value in request.text_input.values()):
        raise CommandError("invalid_payload", 'Each value of "textInput" must be text.')
    return call.workspace.runner.run(request, call.library, call.caller)


def alias(name: str, site: str, command: str) -> Action:
    """The action that a site's `aliases` gives one of its commands."""
    fixed = {"site": site, "command": command, "file": None}
    return Action(
        name,
        f"Run {command} of {site}.",
        lambda call: _run(replace(call, payload=call.payload | fixed)),
        {key: field for key, field in _FIELDS.items() if key not in fixed},
    )


ACTIONS = [
    Action(
        "command.list",
        "List the commands, and the files that do not load.",
        _list,
        {"site": Field("string", "Only this site's commands.")},
        read_only=True,
        joins_service=True,
    ),
    Action("command.run", "Run a command, and give its result.", _run, _FIELDS),
    Action("command.test", "Run a command's `test` steps, or else its `steps`.", _run, _FIELDS),
]
