"""`otto repair`."""

from typing import Any

import click

from otto_dsl.authoring.checks.loader import Check, checks_of
from otto_dsl.authoring.repair import proposal as proposing
from otto_dsl.authoring.repair.proposal import Proposal
from otto_dsl.cli import catalogue, completers
from otto_dsl.cli.fast_path import which_command
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.ui import tables
from otto_dsl.cli.ui.terminal import short_path
from otto_dsl.core.errors import CommandError


@click.command()
@click.argument("site", shell_complete=completers.sites)
@click.argument("name", required=False, metavar="COMMAND", shell_complete=completers.commands)
@click.option("--check", "check_name", metavar="NAME", help="The check whose recording to compare with.")
@click.option("--write", is_flag=True, help="Make the changes in the command's file.")
@click.pass_obj
def command(otto: Invocation, site: str, name: str | None, check_name: str | None, write: bool) -> None:
    """Find new targets for a command whose site has changed.

    It compares the live site with the recording of one of the command's checks. It never goes past the step
    that posts, sends or buys. A .yaml file can be given instead of SITE COMMAND.
    """
    arguments = [site, *([name] if name else [])]
    check = _check_for(otto, arguments, check_name)
    proposal = proposing.propose(otto.ask, check, proposing.remember(otto.ask, check))
    is_written = write and bool(proposal.texts) and not _breaks_the_file(proposal)
    if is_written:
        proposing.write(proposal)
    value = {"targets": proposal.targets, "written": is_written}
    otto.finish(
        value, lambda _: _summary(proposal, is_written, " ".join(arguments)), error=_error_of(proposal)
    )


def _check_for(otto: Invocation, arguments: list[str], name: str | None) -> Check:
    which, _ = which_command(arguments)
    found = catalogue.load(otto.settings, which)
    checks = {check.path.stem: check for check in checks_of(found.file) if not check.error}
    if not checks:
        raise CommandError(
            "no_checks",
            f"{found.id} has no check, so there is no recording to compare the site with.",
            hint=f"While a command works, record one with: otto check --add {' '.join(arguments)}",
        )
    if name and name not in checks:
        raise usage_error(f'{found.id} has no check called "{name}".', f"It has {', '.join(checks)}.")
    return checks.get(name or found.id) or next(iter(checks.values()))


def _breaks_the_file(proposal: Proposal) -> bool:
    """Whether the run with the new targets failed on the file itself."""
    return proposal.failure is not None and proposal.failure.code == "invalid_command"


def _error_of(proposal: Proposal) -> CommandError | None:
    if not proposal.unmended:
        return proposal.failure
    keys = ", ".join(f'"{each["key"]}"' for each in proposal.unmended)
    return CommandError(
        "no_confident_match",
        f"There is no confident match for {keys}.",
        hint="The site may no longer show it. If it does, `otto learn` or `otto inspect` gives a new target.",
    )


def _summary(proposal: Proposal, is_written: bool, which: str) -> str:
    if not proposal.targets:
        return "Every target still matches what it did in the recording. There is nothing to repair."
    parts = [_described(each) for each in proposal.targets]
    for preview in [each["preview"] for each in proposal.targets if each.get("preview")]:
        parts.append(f"The page would give these texts:\n{tables.of_records(preview)}")
    if is_written:
        files = ", ".join(map(short_path, proposal.texts))
        parts.append(f"Changed {files}. Record its check again with: otto check --add --update {which}")
    elif proposal.texts:
        parts.append(f"Nothing was changed. To make the changes: otto repair {which} --write")
    return "\n\n".join(parts)


def _described(target: Any) -> str:
    lines = [f"{short_path(target['file'])}:{target['line']}", f"  - {target['key']}: {target['old']}"]
    if target["new"] is None:
        return "\n".join([*lines, "    no confident match"])
    return "\n".join([*lines, f"  + {target['key']}: {target['new']}", f"    It {target['evidence']}."])
