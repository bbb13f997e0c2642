"""`otto --ai-help`: all that a program needs to know, in one answer."""

import json
from collections.abc import Mapping
from contextlib import suppress

from otto_dsl import __version__
from otto_dsl.authoring.create.templates import TEMPLATES
from otto_dsl.cli import reference
from otto_dsl.cli.invocation import Invocation
from otto_dsl.core import settings
from otto_dsl.core.error_codes import CATALOGUE
from otto_dsl.core.errors import CommandError
from otto_dsl.formats.yaml import to_yaml
from otto_dsl.language.expressions.filters import all_filters
from otto_dsl.language.model.bundled import SCHEMAS
from otto_dsl.language.model.verb import COMMON_OPTIONS, Option
from otto_dsl.service import logs, ready
from otto_dsl.steps.registry import VERBS

# The commands that give a page's source or structure.
_INSPECT_SOURCE = ("extract-content", "inspect", "cmd")
_EXAMPLES = [
    "otto commands list --json",
    "otto run SITE COMMAND name=value --json",
    "otto run SITE COMMAND --payload @inputs.json --dry-run --json",
    "otto extract-content URL --format markdown --json",
    "otto dev ./commands --allow-control --output ndjson",
    "otto dev --wait --json",
    "otto open URL --json",
    "otto inspect --json",
    "otto lint ./commands --json",
]


def show(otto: Invocation) -> None:
    """It answers even when the rest of the line, or a setting, is wrong."""
    otto.name = "ai-help"
    usable = settings.Settings({})
    with suppress(CommandError):
        usable = otto.settings
    otto.finish(_description(usable), _readable)


def _description(usable: settings.Settings) -> Mapping[str, object]:
    ready_fields = json.loads((SCHEMAS / "ready.schema.json").read_bytes())["properties"]
    return {
        "version": __version__,
        "commands": [
            {**each, "supportsSourceInspection": each["name"] in _INSPECT_SOURCE}
            for each in reference.commands()
        ],
        "globalOptions": reference.global_options(),
        "templates": [{"name": name, "description": about} for name, about in TEMPLATES.items()],
        "examples": _EXAMPLES,
        "capabilities": {
            "logger": {
                "path": str(usable.state_folder / logs.LOGS_FILE),
                "format": "ndjson",
                "contexts": logs.CONTEXTS,
                "levels": ["debug", "info", "warn", "error"],
                "rotatesAtBytes": logs.ROTATE_BYTES,
            },
            "managedDependencies": {
                "browser": "An installed Chromium or Chrome; otherwise Selenium Manager downloads one.",
                "driver": "An installed chromedriver that matches; otherwise Selenium Manager downloads one.",
            },
            "dockerAndContainers": {
                "headless": "Automatic where there is no display.",
                "sandbox": "The browser gets --no-sandbox only when otto runs as root.",
                "logins": "They are in OTTO_HOME, so keep that folder on a volume.",
                "remote": "--remote URL uses the browsers of a Selenium Grid.",
            },
            "readyContract": {
                "path": str(ready.path_of(usable)),
                "eventsPath": str(usable.state_folder / logs.EVENTS_FILE),
                "statuses": ready_fields["status"]["enum"],
                "fields": list(ready_fields),
                "eventTypes": logs.EVENT_TYPES,
            },
        },
        "actions": reference.actions(),
        "steps": [
            {
                "name": verb.name,
                "summary": verb.summary,
                "argument": _option(verb.main),
                "options": _options(verb.options),
                "example": verb.example,
            }
            for verb in VERBS.values()
        ],
        "stepOptions": _options(COMMON_OPTIONS),
        "filters": sorted(all_filters()),
        "errors": {code: entry._asdict() for code, entry in CATALOGUE.items()},
        "schemas": str(SCHEMAS),
    }


def _options(options: Mapping[str, Option]) -> Mapping[str, object]:
    return {name: _option(option) for name, option in options.items()}


def _option(option: Option) -> Mapping[str, object]:
    more = {"required": option.required, "words": option.words}
    described = {"kind": option.kind.name.lower(), "description": option.description}
    return described | {key: value for key, value in more.items() if value}


def _readable(value: object) -> str:
    return to_yaml(json.loads(json.dumps(value))).rstrip()
