"""The YAML beside the cards, with completion and the linter's marks."""

import json
from collections.abc import Callable

from nicegui import ui

from otto_dsl.language.model import grammar
from otto_dsl.language.model.verb import COMMON_OPTIONS
from otto_dsl.language.source.diagnostics import Problem
from otto_dsl.steps.registry import VERBS


def yaml_editor(source: str, on_change: Callable[[str], object]) -> ui.codemirror:
    editor = ui.codemirror(
        source,
        language="YAML",
        indent="  ",
        line_wrapping=True,
        on_change=lambda event: on_change(event.value),
    )
    editor.classes("editor")
    module = "import(window.path_prefix + '/static/editor.js')"
    ui.run_javascript(f"{module}.then(({{extend}}) => extend({editor.id}, {json.dumps(_words())}))")
    return editor


def mark_problems(editor: ui.codemirror, problems: list[Problem]) -> None:
    lines = editor.value.count("\n") + 1
    shown = {min(each.source.line, lines): each for each in reversed(problems)}
    marks = [{"kind": "line", "line": line, "class": f"has-{each.severity}"} for line, each in shown.items()]
    # As properties, these would be sent with the server's text, which would undo the keys typed meanwhile.
    editor.run_method("setDecorations", marks)
    editor.run_method("setLineTooltips", {line: each.message for line, each in shown.items()})


def _words() -> dict[str, object]:
    """What may be written where, each with its explanation."""

    def described(properties: dict[str, grammar.Schema]) -> dict[str, str]:
        return {name: each.get("description", "") for name, each in properties.items()}

    return {
        "command": described(grammar.COMMAND["properties"]),
        "input": described(grammar.INPUT_FIELD["properties"]),
        "target": described(grammar.TARGET_KEYS),
        "field": described(grammar.PAGE_FIELD_KEYS),
        "verbs": {name: verb.summary for name, verb in VERBS.items()},
        "options": {
            name: {key: option.description for key, option in {**verb.options, **COMMON_OPTIONS}.items()}
            for name, verb in VERBS.items()
        },
    }
