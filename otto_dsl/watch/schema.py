"""The keys of a watch's file, as JSON Schema. The loader reads them from here too."""

from otto_dsl.language.model.grammar import Schema, form, record
from otto_dsl.language.model.schema import FORMS, file_schema

VERSION = 1
DEFAULT_KEEP_DAYS = 400

WATCH = record(
    {
        "version": form("count", f"The format of this file: {VERSION}."),
        "watch": form("watched", "The command: SITE/COMMAND, or the path of a command file."),
        "input": form("inputs", "The command's inputs, each read as its declared type."),
        "every": form("interval", "How often it runs, such as 15m, 1h or 1d."),
        "at": form("times", "When it runs, such as 08:00 Mon-Fri."),
        "timezone": form("timezone", "The time zone of `at`. The default is the computer's."),
        "key": form("literals", "The field, or fields, that identify a row. Without it, otto picks one."),
        "ignore": form("literals", "Fields whose changes do not count."),
        "when": form("expression", "Report a change only if this is true. It can use `old` and `new`."),
        "out": form("literal", "A .csv, .xlsx or .ndjson file to which new rows are added."),
        "force": form("flag", "Add to the workbook of `out` even if another program has saved it."),
        "allowWrites": form("flag", "Run the command even if it changes something on the site."),
        "keepDays": form("count", f"How many days of history are kept. The default is {DEFAULT_KEEP_DAYS}."),
        "profile": form("literal", "The browser profile whose logins it uses."),
        "commands": form("literals", "More folders in which to look for commands."),
        "folder": form("literal", "The folder that paths start from. The default is this file's folder."),
    },
    "version",
    "watch",
)


def watch_schema() -> Schema:
    return file_schema(
        "An otto watch.",
        WATCH | {"not": {"required": ["every", "at"]}},
        count={"type": "integer", "minimum": 1},
        inputs={"type": "object"},
        literals={"anyOf": [form("literal"), {"type": "array", "items": form("literal")}]},
        **dict.fromkeys(("watched", "interval", "times"), FORMS["literal"]),
    )
