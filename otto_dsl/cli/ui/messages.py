"""Values, warnings and errors as a person sees them. Lint and run-time errors share one look."""

from __future__ import annotations

import sys

from otto_dsl.cli.ui import terminal
from otto_dsl.cli.ui.terminal import safe, short_path, styled
from otto_dsl.core.std_streams import is_console

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TextIO

    from otto_dsl.core.errors import ErrorJson, SourceJson
    from otto_dsl.language.source.diagnostics import ProblemJson

    # Gives the value as plain text for people. None or "" prints nothing.
    Pretty = Callable[[Any], str | None]

MAX_SOURCE_COLUMNS = 160


def show_value(value: Any, output: str, pretty: Pretty | None) -> None:
    if output != "pretty" and not (output == "xlsx" and is_console(sys.stdout)):
        from otto_dsl.formats import writers

        writers.write(value, output, sys.stdout)
    elif pretty:
        if text := pretty(value):
            terminal.write(safe(text), sys.stdout)
    else:
        from otto_dsl.cli.ui.tables import describe

        terminal.write(describe(value, bold_headers=True), sys.stdout)


def show_warnings_and_error(warnings: list[str], error: ErrorJson | None) -> None:
    for warning in warnings:
        terminal.write(f"{styled('warning:', 'yellow')} {styled(warning, 'bold')}", sys.stderr)
    if error:
        terminal.write(render_problem(error), sys.stderr)


def render_problem(problem: ErrorJson | ProblemJson, stream: TextIO | None = None) -> str:
    """Safe text for `terminal.write`, coloured for `stream` (stderr by default)."""
    source: SourceJson | None
    if "severity" in problem:
        severity, source, notes = problem["severity"], problem, [problem["hint"]]
    else:
        severity, source, notes = "error", problem["source"], [problem["hint"], *_notes(problem)]
    colour = "red" if severity == "error" else "yellow"
    lines = [f"{styled(f'{severity}:', colour, stream)} {styled(problem['message'], 'bold', stream)}"]
    margin = " " * (len(str(source["line"])) + 1 if source else 2)
    if source:
        place = f"{short_path(source['file'])}:{source['line']}:{source['column']}"
        lines.append(f"{margin}{styled('┌─', 'blue', stream)} {safe(place)}")
        if source["text"]:
            text, marks = _underlined(source["text"], source["column"] - 1, source["length"])
            lines.append(f"{styled(str(source['line']) + ' │', 'blue', stream)} {text}")
            lines.append(f"{margin}{styled('│', 'blue', stream)} {styled(marks, colour, stream)}")
    for note in filter(None, notes):
        lines.append(f"{margin}{styled('=', 'blue', stream)} " + safe(note).replace("\n", f"\n{margin}  "))
    return "\n".join(lines)


def _underlined(text: str, start: int, length: int) -> tuple[str, str]:
    before, marked, after = (
        safe(part.replace("\t", "    "))
        for part in (text[:start], text[start : start + length], text[start + length :])
    )
    half = MAX_SOURCE_COLUMNS // 2
    if len(before) > half:
        before = f"…{before[-half:]}"
    marked = terminal.shortened(marked, MAX_SOURCE_COLUMNS)
    line = before + marked + terminal.shortened(after, half)
    return line, " " * terminal.width(before) + "^" * max(1, terminal.width(marked))


def _notes(error: ErrorJson) -> list[str]:
    details, notes = error["details"], []
    if error["committed"] and error["code"] not in ("write_refused", "write_unconfirmed"):
        notes.append("This came after the step that changes the site, so the change may have been made.")
    if error["code"] == "invalid_command" and len(problems := details.get("problems", ())) > 1:
        from otto_dsl.cli.ui import shell_quote

        file = shell_quote.path(problems[0]["file"])
        notes.append(f"There are {len(problems)} problems. `otto lint {file}` shows them all.")
    if isinstance(partial := details.get("partial"), list) and partial:
        where = "With --json they are in error.details.partial."
        if saved := details.get("partialFile"):
            where = f"They are saved in {short_path(saved)}, and the file of --out was not touched."
        notes.append(f"{len(partial):,} rows were read before this. {where}")
    if report := details.get("report"):
        notes.append(f"See what otto saw with `otto report`, or open {report}")
    return notes
