"""`otto lint`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import messages, terminal
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.bundled import command_folders
from otto_dsl.language.source.diagnostics import Problem, errors_in


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "github"]),
    default="text",
    help="`github` prints annotations for GitHub Actions.",
)
@click.pass_obj
def command(otto: Invocation, paths: tuple[Path, ...], style: str) -> None:
    """Check command files, or folders of them, without a browser.

    With no PATHS, check every command that otto finds, and those in the current folder.
    """
    from otto_dsl.language.library.lint import commands_in, files_under, lint
    from otto_dsl.steps.registry import VERBS

    roots = command_folders(otto.settings)
    files = files_under(paths or [*commands_in(Path()), *filter(Path.is_dir, roots)])
    if not files and all(path.is_dir() for path in paths):
        hint = "Name a .yaml file, or a folder that holds some."
        raise CommandError("unknown_command", "There are no command files to check.", hint=hint)
    problems = lint(files, VERBS, roots)
    errors = len(errors_in(problems))
    found = ", ".join(
        _count(*each) for each in ((errors, "error"), (len(problems) - errors, "warning")) if each[0]
    )
    summary = f"{found or 'No problems'} in {_count(len(files), 'file')}."
    value = {"files": len(files), "problems": [problem.to_json() for problem in problems]}
    if otto.output != "pretty":
        otto.finish(
            value,
            error=CommandError("invalid_command", summary, hint="Mend each problem.") if errors else None,
        )
        return
    for problem in problems:
        terminal.write(_annotation(problem) if style == "github" else _for_people(problem), sys.stdout)
    otto.finish(value, lambda _: summary)
    otto.exit_status = 1 if errors else 0


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _for_people(problem: Problem) -> str:
    shown = {"message": problem.message, "hint": problem.hint, "source": problem.source._asdict()}
    return messages.render_problem(shown, problem.severity, sys.stdout) + "\n"


def _annotation(problem: Problem) -> str:
    def escaped(text: str, special: str) -> str:
        return "".join(f"%{ord(each):02X}" if each in special else each for each in text)

    source = problem.source
    file = escaped(Path(messages.short_path(source.file)).as_posix(), "%\r\n:,")
    place = (
        f"file={file},line={source.line},col={source.column},endColumn={source.column + source.length - 1}"
    )
    text = escaped("\n".join(filter(None, (problem.message, problem.hint))), "%\r\n")
    return terminal.safe(f"::{problem.severity} {place},title={problem.code}::{text}")
