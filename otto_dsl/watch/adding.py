"""Making a watch's file from what the user asks for."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings
from otto_dsl.formats.yaml import to_yaml
from otto_dsl.language.expressions.parser import OPEN
from otto_dsl.language.values import zones
from otto_dsl.runtime.inputs import check_inputs
from otto_dsl.watch import definition, reading
from otto_dsl.watch.folder import Secrets
from otto_dsl.watch.schedule import parse_at, parse_every
from otto_dsl.watch.schema import VERSION

Texts = str | Sequence[str]

_NAME = re.compile(r"[^\W_][\w-]{0,63}")


@dataclass(kw_only=True)
class WatchOptions:
    """The options of `otto watch add`. `input` is never converted; `text_input` is read as declared."""

    input: Mapping[str, Any] = field(default_factory=dict)
    text_input: Mapping[str, str] = field(default_factory=dict)
    # The inputs that are secret, although the command does not say so.
    secret_inputs: Sequence[str] = ()
    every: str | None = None
    at: str | None = None
    key: Texts = ()
    ignore: Texts = ()
    when: str | None = None
    out: str | os.PathLike[str] | None = None
    force: bool = False
    notify: Texts = ()
    send_test: bool = False
    allow_writes: bool = False
    keep_days: int | None = None
    replace: bool = False


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        hint = (
            "A name has up to 64 letters, digits, - and _. It comes first: otto watch add NAME SITE COMMAND"
        )
        raise CommandError("invalid_watch", f'"{name}" cannot be the name of a watch.', hint=hint)


def files_for(command_name: str, options: WatchOptions, settings: Settings) -> tuple[bytes, Secrets]:
    """The content of the YAML file, and what is kept apart from it."""
    if options.every is not None and options.at is not None:
        raise CommandError("invalid_schedule", "A watch cannot have both --every and --at.", hint="Keep one.")
    if options.every is not None:
        parse_every(options.every)
    if options.at is not None:
        parse_at(options.at)
    command = reading.find_command(command_name, os.getcwd(), settings)
    given = json.loads(json.dumps(options.input, default=str))
    checked = check_inputs(command, given, options.text_input)
    inputs = {name: checked[name] for name in (*given, *options.text_input)}
    hidden = {
        name: inputs.pop(name) for name in (*command.secret_inputs, *options.secret_inputs) if name in inputs
    }
    zone, when = os.environ.get("TZ", ""), options.when
    keys = {
        "version": VERSION,
        "watch": str(command.file) if definition.is_file(command_name) else command_name,
        "input": inputs,
        "every": options.every,
        "at": options.at,
        "timezone": zone if options.at and "/" in zone and zones.find(zone) else None,
        "key": _listed(options.key),
        "ignore": _listed(options.ignore),
        "when": when if when is None or OPEN in when else f"{OPEN} {when} }}}}",
        "out": options.out and os.path.abspath(Path(options.out).expanduser()),
        "force": options.force or None,
        "allowWrites": options.allow_writes or None,
        "keepDays": options.keep_days,
        "profile": settings.profile,
        "commands": settings.commands,
        "folder": os.getcwd(),
    }
    text = to_yaml({key: value for key, value in keys.items() if value not in (None, [], {})})
    secrets: Secrets = {"notify": _listed(options.notify), "input": hidden, "launch": settings.launch}
    return text.encode(), secrets


def _listed(texts: Texts) -> list[str]:
    return list(dict.fromkeys(each.strip() for each in ([texts] if isinstance(texts, str) else texts)))
