"""`otto lint`."""

import sys
from pathlib import Path

import click

from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import messages, terminal
from otto_dsl.core.errors import CommandError, plural
from otto_dsl.language.library.lint import commands_in, files_under, is_watch, lint
from otto_dsl.language.model.bundled import command_folders
from otto_dsl.language.source.diagnostics import Problem, errors_in
from otto_dsl.steps.registry import VERBS
from otto_dsl.watch.folder import WatchFolder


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
    """Check command files and watches, or folders of them, without a browser.

    With no PATHS, check every command and watch that otto finds, and the commands in the current folder.
    """
    roots = command_folders(otto.settings)
    folders = filter(Path.is_dir, [*roots, WatchFolder(otto.settings.home).path])
    files = files_under(paths or [*commands_in(Path()), *folders])
    if not files and all(path.is_dir() for path in paths):
        hint = "Name a .yaml file, or a folder that holds some."
        raise CommandError("unknown_command", "There are no command files to check.", hint=hint)
    problems = lint(files, VERBS, roots)
    for file in filter(is_watch, files):
        from otto_dsl.watch.lint import problems_in  # slow to import, and seldom needed

        problems += problems_in(file, otto.settings)
    errors = len(errors_in(problems))
    found = ", ".join(
        plural(*each) for each in ((errors, "error"), (len(problems) - errors, "warning")) if each[0]
    )
    summary = f"{found or 'No problems'} in {plural(len(files), 'file')}."
    value = {"files": len(files), "problems": [problem.to_json() for problem in problems]}
    if otto.output != "pretty":
        error = CommandError("invalid_command", summary, hint="Fix each problem.") if errors else None
        otto.finish(value, error=error)
        return
    for problem in problems:
        shown = messages.render_problem(problem.to_json(), sys.stdout) + "\n"
        terminal.write(_annotation(problem) if style == "github" else shown, sys.stdout)
    otto.finish(value, lambda _: summary)
    otto.exit_status = 1 if errors else 0


def _annotation(problem: Problem) -> str:
    def escaped(text: str, special: str) -> str:
        return "".join(f"%{ord(each):02X}" if each in special else each for each in text)

    source = problem.source
    file = escaped(Path(terminal.short_path(source.file)).as_posix(), "%\r\n:,")
    place = (
        f"file={file},line={source.line},col={source.column},endColumn={source.column + source.length - 1}"
    )
    text = escaped("\n".join(filter(None, (problem.message, problem.hint))), "%\r\n")
    return terminal.safe(f"::{problem.severity} {place},title={problem.code}::{text}")
