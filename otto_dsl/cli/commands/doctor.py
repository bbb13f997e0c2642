"""`otto doctor`."""

from __future__ import annotations

import platform
from typing import Any

import click

from otto_dsl import __version__
from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.cli import catalogue
from otto_dsl.cli.commands import status
from otto_dsl.cli.invocation import Invocation
from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings
from otto_dsl.service import ready

Check = dict[str, Any]


@click.command()
@click.pass_obj
def command(otto: Invocation) -> None:
    """Check the browser, its driver, the profile and the command files, and say how to mend what is wrong."""
    from otto_dsl.browser.session import doctor

    settings = otto.settings
    checks = [
        _check("otto", f"{__version__}, Python {platform.python_version()}, home {settings.home}"),
        *doctor.checks(LaunchOptions.of(settings)),
        _check(
            "service", status.describe(ready.read(settings)).splitlines()[0].removeprefix("service").strip()
        ),
        _commands(settings),
    ]
    failed = [check["name"] for check in checks if not check["ok"]]
    error = (
        CommandError("doctor_failed", f"Something is wrong with: {', '.join(failed)}.") if failed else None
    )
    otto.finish({"checks": checks}, _report, error=error)


def _commands(settings: Settings) -> Check:
    found = catalogue.descriptors(settings)
    if broken := [f"{each['site']} {each['id']}" for each in found if each.get("error")]:
        return _check("commands", f"these do not load: {', '.join(broken)}", "Run `otto lint` to see why.")
    return _check("commands", f"{len(found)} load")


def _check(name: str, message: str, hint: str | None = None) -> Check:
    return {"name": name, "ok": hint is None, "message": message, "hint": hint}


def _report(value: dict[str, list[Check]]) -> str:
    lines = []
    for check in value["checks"]:
        lines.append(f"{'ok' if check['ok'] else 'FAILED':7} {check['name']:9} {check['message']}")
        if check.get("hint"):
            lines.append(f"{'':17} {check['hint']}")
    return "\n".join(lines)
