"""Values, warnings and errors as a person sees them. Lint and run-time errors share one look."""

from __future__ import annotations

import os
import sys

from otto_dsl.cli.ui import terminal
from otto_dsl.cli.ui.terminal import safe, styled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, TextIO

    from otto_dsl.cli.invocation import Pretty

_MOST_SOURCE_COLUMNS = 160


def show_value(value: Any, output: str, pretty: Pretty | None) -> None:
    if output != "pretty" and not (output == "xlsx" and sys.stdout.isatty()):
        from otto_dsl.formats import writers

        writers.write(value, output, sys.stdout)
    elif pretty:
        if text := pretty(value):
            terminal.write(safe(text), sys.stdout)
    else:
        from otto_dsl.cli.ui.tables import describe

        terminal.write(describe(value, bold_headers=True), sys.stdout)


def show_remarks(warnings: list[str], error: Mapping[str, Any] | None) -> None:
    for warning in warnings:
        show_problem({"message": warning}, "warning")
    if error:
        show_problem(error)


def show_problem(problem: Mapping[str, Any], severity: str = "error") -> None:
    terminal.write(render_problem(problem, severity), sys.stderr)


def render_problem(problem: Mapping[str, Any], severity: str = "error", stream: TextIO | None = None) -> str:
    """Safe text for `terminal.write`, coloured for `stream` (stderr by default).

    `problem` has the keys of an envelope's error; only `message` is needed.
    """
    colour = "red" if severity == "error" else "yellow"
    lines = [f"{styled(f'{severity}:', colour, stream)} {styled(problem['message'], 'bold', stream)}"]
    source = problem.get("source")
    margin = " " * (len(str(source["line"])) + 1 if source else 2)
    if source:
        place = f"{short_path(source['file'])}:{source['line']}:{source['column']}"
        lines.append(f"{margin}{styled('┌─', 'blue', stream)} {safe(place)}")
        if source.get("text"):
            text, marks = _underlined(source["text"], source["column"] - 1, source.get("length", 1))
            lines.append(f"{styled(str(source['line']) + ' │', 'blue', stream)} {text}")
            lines.append(f"{margin}{styled('│', 'blue', stream)} {styled(marks, colour, stream)}")
    for note in _notes(problem):
        lines.append(f"{margin}{styled('=', 'blue', stream)} " + safe(note).replace("\n", f"\n{margin}  "))
    return "\n".join(lines)


def short_path(path: str | os.PathLike[str]) -> str:
    """From the current folder, if it lies under it."""
    try:
        return os.fspath(path).removeprefix(os.path.join(os.getcwd(), ""))
    except FileNotFoundError:
        return os.fspath(path)


def _underlined(text: str, start: int, length: int) -> tuple[str, str]:
    before, marked, after = (
        safe(part.replace("\t", "    "))
        for part in (text[:start], text[start : start + length], text[start + length :])
    )
    half = _MOST_SOURCE_COLUMNS // 2
    if len(before) > half:
        before = f"…{before[-half:]}"
    marked = terminal.shortened(marked, _MOST_SOURCE_COLUMNS)
    line = before + marked + terminal.shortened(after, half)
    return line, " " * terminal.width(before) + "^" * max(1, terminal.width(marked))


def _notes(problem: Mapping[str, Any]) -> list[str]:
    details = problem.get("details") or {}
    notes = [problem["hint"]] if problem.get("hint") else []
    if problem.get("committed") and problem.get("code") not in ("write_refused", "write_unconfirmed"):
        notes.append("This came after the step that changes the site, so the change may have been made.")
    if problem.get("code") == "invalid_command" and len(problems := details.get("problems", ())) > 1:
        from otto_dsl.cli.ui import shell_quote

        file = shell_quote.path(short_path(problems[0]["file"]))
        notes.append(f"There are {len(problems)} problems. `otto lint {file}` shows them all.")
    if isinstance(partial := details.get("partial"), list) and partial:
        where = "With --json they are in error.details.partial."
        if saved := details.get("partialFile"):
            where = f"They are saved in {short_path(saved)}, and the file of --out was not touched."
        notes.append(f"{len(partial):,} rows were read before this. {where}")
    if report := details.get("report"):
        notes.append(f"See what otto saw with `otto report`, or open {report}")
    return notes
