"""`otto check`."""

import os
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import click

from otto_dsl.authoring.checks import recorder
from otto_dsl.authoring.checks.checker import Checker
from otto_dsl.authoring.checks.junit import junit_xml
from otto_dsl.authoring.checks.loader import Check, find_checks
from otto_dsl.authoring.checks.outcomes import STATUSES, Outcome
from otto_dsl.authoring.checks.runner import Performer
from otto_dsl.cli import catalogue, fast_path
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.ui import messages, terminal
from otto_dsl.cli.ui.terminal import short_path
from otto_dsl.core import atomic_write
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.bundled import COMMANDS, command_folders
from otto_dsl.language.model.folders import site_folders
from otto_dsl.runtime.request import AUTH_MODES

MAX_FAULTS_SHOWN = 10
_COLOURS = {"passed": "green", "updated": "yellow", "skipped": "dim", "failed": "red"}


@click.command()
@click.argument("arguments", nargs=-1, metavar="[PATH | SITE]...")
@click.option("--update", is_flag=True, help="Accept the new results. With --live, record again too.")
@click.option("--live", is_flag=True, help="Apply the rules to the real site, stopping before any commit.")
@click.option("--junit", type=Path, metavar="FILE", help="Also write the results as JUnit XML.")
@click.option(
    "--parallel", type=click.IntRange(1, 16), default=4, show_default=True, help="Checks at a time."
)
@click.option(
    "--add", is_flag=True, help="Run SITE COMMAND [NAME=VALUE]... on the site, and save it as a check."
)
@click.option("--name", help="With --add: the check's name, if not the command's.")
@click.option(
    "--auth-mode", type=click.Choice(AUTH_MODES), default="auto", help="With --add: as for `otto run`."
)
@click.option("--commit", is_flag=True, help="When recording: really post, send or buy, and record that too.")
@click.pass_obj
def command(
    otto: Invocation,
    /,
    arguments: tuple[str, ...],
    update: bool,
    live: bool,
    junit: Path | None,
    parallel: int,
    add: bool,
    name: str | None,
    auth_mode: str,
    commit: bool,
) -> None:
    """Test commands against their recordings, with no network.

    A PATH is a check, a command file or a folder. Without one, the checks of your own commands run.

    \b
      otto check --add shop.example search query=boots
      otto check
      otto check shop.example --live
    """
    if commit and not (add or (live and update)):
        raise usage_error("--commit is for recording only.", "Use it with --add, or with --live --update.")
    with closing(Performer(otto.settings, otto.ask)) as runner:
        if add:
            which, pairs = fast_path.which_command(arguments)
            found = catalogue.load(otto.settings, which)
            check = recorder.new_check(found.file, name or found.id, fast_path.text_inputs(pairs), auth_mode)
            _add(otto, runner, check, replaces=update, may_commit=commit)
            return
        pairs = [each for each in arguments if live and _is_input(each)]
        checker = Checker(runner, live, update, commit, fast_path.text_inputs(pairs))
        outcomes = []
        for outcome in checker.outcomes(
            _checks(otto, [each for each in arguments if each not in pairs]), parallel
        ):
            outcomes.append(outcome)
            if otto.output == "pretty":
                terminal.write(_described(outcome), sys.stdout)
    _finish(otto, outcomes, junit)


def _is_input(word: str) -> bool:
    return ("=" in word or word.endswith(":ask")) and not os.path.exists(word)


def _add(otto: Invocation, runner: Performer, check: Check, *, replaces: bool, may_commit: bool) -> None:
    files = [str(file) for file in (check.path, check.recording, check.result_file)]
    if not replaces and (taken := next(filter(os.path.exists, files), None)):
        hint = "Give this check another --name, or add --update to replace that one."
        raise CommandError("file_exists", f"{short_path(taken)} exists already.", hint=hint)
    check, unlike_live = recorder.add(check, runner, may_commit=may_commit)
    if check.dry_run:
        otto.warn(
            "The check stops before the step that changes the site. --commit records that step, for real."
        )
    if unlike_live:
        otto.warn(f"The replay differs from the live run, perhaps in a hidden token: {unlike_live[0]}")
    saved = "\n".join(f"  {short_path(file)}" for file in files)
    advice = "The recording has no cookies or tokens, but has the pages you saw. Read it before you share it."
    otto.status = "completed"
    otto.finish(
        {"files": files}, lambda value: f"Saved the check, its recording and its result:\n{saved}\n{advice}"
    )


def _checks(otto: Invocation, arguments: list[str]) -> list[Path]:
    folders = command_folders(otto.settings)
    own = [folder for folder in folders if folder != COMMANDS and folder.is_dir()]
    # The user's own site may share its name with a bundled one, as localhost does.
    sites = site_folders(folders) | site_folders(own)
    named = [
        path for each in arguments for path in (not os.path.exists(each) and sites.get(each)) or [Path(each)]
    ]
    paths = named or own
    if checks := find_checks(paths):
        return checks
    raise CommandError(
        "no_checks",
        f"There are no checks {'in ' + ', '.join(arguments) if arguments else 'among your own commands'}.",
        hint="Name the folder that has them, or make one with `otto check --add SITE COMMAND`.",
    )


def _described(outcome: Outcome) -> str:
    status = terminal.styled(f"{outcome.status:7}", _COLOURS[outcome.status], sys.stdout)
    name = terminal.safe(f"{outcome.site}/{outcome.path.stem}")
    notes = [*outcome.faults[:MAX_FAULTS_SHOWN], *filter(None, [outcome.note])]
    if len(outcome.faults) > MAX_FAULTS_SHOWN:
        notes.append(f"and {len(outcome.faults) - MAX_FAULTS_SHOWN:,} more, which --json lists")
    lines = [terminal.safe(remark) for remark in notes]
    if outcome.error:
        lines += messages.render_problem(outcome.error.to_json(), stream=sys.stdout).splitlines()
    return "\n          ".join([f"{status} {name} ({outcome.seconds:.1f} s)", *lines])


def _finish(otto: Invocation, outcomes: list[Outcome], junit: Path | None) -> None:
    if junit:
        with atomic_write.replacing(junit) as file:
            file.write(junit_xml(outcomes))
    counts = Counter(outcome.status for outcome in outcomes)
    summary = ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])
    hint = (
        "If the new result is right, accept it with --update."
        if any(outcome.result_changed and outcome.failed for outcome in outcomes)
        else "If the site has changed, `otto repair SITE COMMAND` may fix the command."
    )
    failed = CommandError("checks_failed", f"{counts['failed']} of {len(outcomes)} checks failed.", hint=hint)
    value = {"checks": [outcome.to_json() for outcome in outcomes]} | {
        status: counts[status] for status in STATUSES
    }
    otto.status = "completed"
    otto.finish(value, lambda value: f"\n{summary}", error=failed if counts["failed"] else None)
