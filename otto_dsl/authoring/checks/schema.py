"""The keys of a check file, as JSON Schema. The loader reads them from here too."""

from otto_dsl.language.model.grammar import Schema, form, record
from otto_dsl.language.model.schema import file_schema
from otto_dsl.runtime.request import AUTH_MODES

VERSION = 1

RULE = record(
    {
        "minRows": form("number", "The list has at least this many rows."),
        "maxRows": form("number", "The list has at most this many rows."),
        "required": {"type": "array", "items": form("literal"), "description": "Fields that every row has."},
        "patterns": form(
            "patterns", "For each field, a regular expression to find in it, where it has a value."
        ),
    }
)

CHECK = record(
    {
        "version": form("number", f"The format of this file: {VERSION}."),
        "command": form("command", "The command, whose file is beside the `checks` folder."),
        "description": form("literal", "What the check is about."),
        "input": form("inputs", "The command's inputs, each read as its declared type."),
        "authMode": {"enum": list(AUTH_MODES), "description": "`skip` leaves out the site's `checkLogin`."},
        "dryRun": form("flag", "Stop before the step that changes the world."),
        "recording": form("literal", "The HAR file to replay, in this folder."),
        "result": form("literal", "The JSON file that holds the exact result, in this folder."),
        "error": form("literal", "The code that the command must fail with, in place of a result."),
        "rules": form("rules", "Rules for each part of the result, by its path. `.` is the whole result."),
    },
    "version",
    "command",
    "recording",
)


def check_schema() -> Schema:
    return file_schema(
        "An otto check.",
        CHECK,
        inputs={"type": "object"},
        patterns={"type": "object", "additionalProperties": form("literal")},
        rules={"type": "object", "additionalProperties": RULE},
    )
