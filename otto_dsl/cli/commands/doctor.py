"""`otto doctor`."""

import platform
import sys
from importlib import import_module

import click

from otto_dsl import __version__
from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.browser.session import doctor
from otto_dsl.browser.session.doctor import CheckResult
from otto_dsl.cli import catalogue
from otto_dsl.cli.commands.service import describe_status
from otto_dsl.cli.invocation import Invocation
from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings
from otto_dsl.service import ready

_USERS_OF_LIBRARIES = ("otto_dsl.actions.workspace", "otto_dsl.formats.xlsx", "otto_dsl.mcp.server")


@click.command()
@click.pass_obj
def command(otto: Invocation) -> None:
    """Check the browser, its driver, the profile and the command files, and say how to fix any problem."""
    settings = otto.settings
    python = f"{platform.python_version()} for {sys.platform}"
    findings = [
        _finding("otto", f"{__version__}, Python {python}, home {settings.home}"),
        _libraries(),
        *doctor.checks(LaunchOptions.of(settings)),
        _finding(
            "service", describe_status(ready.read(settings)).splitlines()[0].removeprefix("service").strip()
        ),
        _commands(settings),
    ]
    failed = [finding["name"] for finding in findings if not finding["ok"]]
    error = (
        CommandError("doctor_failed", f"Something is wrong with: {', '.join(failed)}.") if failed else None
    )
    otto.finish({"checks": findings}, _report, error=error)


def _libraries() -> CheckResult:
    """Another package in the same environment may have changed the version of one."""
    try:
        for module in _USERS_OF_LIBRARIES:
            import_module(module)
    except ImportError as error:
        hint = "Install otto again, in an environment of its own. docs/guide/setup.md has the line to type."
        return _finding("libraries", f"One is missing, or has the wrong version: {error}", hint)
    return _finding("libraries", "They load.")


def _commands(settings: Settings) -> CheckResult:
    found = catalogue.descriptors(settings)
    if broken := [f"{each['site']} {each['id']}" for each in found if each.get("error")]:
        return _finding("commands", f"these do not load: {', '.join(broken)}", "Run `otto lint` to see why.")
    return _finding("commands", f"{len(found)} load")


def _finding(name: str, message: str, hint: str | None = None) -> CheckResult:
    return {"name": name, "ok": hint is None, "message": message, "hint": hint}


def _report(value: dict[str, list[CheckResult]]) -> str:
    lines = []
    for finding in value["checks"]:
        lines.append(f"{'ok' if finding['ok'] else 'FAILED':7} {finding['name']:9} {finding['message']}")
        if finding.get("hint"):
            lines.append(f"{'':17} {finding['hint']}")
    return "\n".join(lines)
