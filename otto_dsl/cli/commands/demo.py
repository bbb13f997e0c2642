"""`otto demo`."""

import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from otto_dsl.authoring.practice import DEFAULT_PORT, open_site
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.ui import shell_quote
from otto_dsl.core.std_streams import is_console
from otto_dsl.service import practice_site
from otto_dsl.service.practice_site import OpenSite


@click.command()
@click.option(
    "--background",
    is_flag=True,
    help="Leave the practice site open until `otto stop`. In a terminal, that is the default.",
)
@click.option("--serve/--no-serve", default=None, help="Keep it open until Ctrl-C, or close it at once.")
@click.option(
    "--port", type=click.IntRange(0, 65535), help=f"{DEFAULT_PORT} by default; 0 takes any free port."
)
@click.pass_obj
def command(otto: Invocation, /, background: bool, serve: bool | None, port: int | None) -> None:
    """Try otto on a practice site, with no network or account.

    The site is a small plant shop that runs on this computer. otto searches it, and shows what it found.
    """
    if background and serve is not None:
        raise usage_error("--background does not go with --serve or --no-serve.", "Give one of them.")
    background |= serve is None and is_console(sys.stdin) and is_console(sys.stdout)
    program = shell_quote.program()
    with ExitStack() as closing:
        site = practice_site.start(otto.settings.home, port) if background else _open_here(port, closing)
        if port is None and site.port != DEFAULT_PORT:
            otto.say(
                f"Port {DEFAULT_PORT} is taken, perhaps by another `otto demo`, so this one uses another."
            )
        _run_example(otto, site)
        if background:
            _suggest(otto, site, f"you type `{program} stop`. Now try")
        elif serve:
            with suppress(KeyboardInterrupt):
                _suggest(otto, site, "you press Ctrl-C. In another terminal, try")
                while True:
                    time.sleep(3600)
        else:
            otto.say(f"\nTo try it yourself, keep the site open with:  {program} demo --background")


def _open_here(port: int | None, closing: ExitStack) -> OpenSite:
    site = closing.enter_context(open_site(port))
    folder = closing.enter_context(tempfile.TemporaryDirectory(prefix="otto-demo-"))
    return OpenSite(site.url, site.port, str(site.write_commands(Path(folder))))


def _run_example(otto: Invocation, site: OpenSite) -> None:
    file = Path(site.commands, "localhost", "getPlants.yaml")
    otto.say(f"The practice site is at {site.url}. This file is a command for it:\n")
    otto.say("".join(f"    {line}\n" for line in file.read_text("utf-8").splitlines()))
    otto.say("otto now runs it in a browser:  otto run localhost getPlants search=fern\n")
    otto.finish(otto.ask("command.run", {"file": str(file), "input": {"search": "fern"}}))


def _suggest(otto: Invocation, site: OpenSite, until: str) -> None:
    program = shell_quote.program()
    # The bundled commands know the default port only.
    own_commands = "" if site.port == DEFAULT_PORT else f" --commands {shell_quote.path(site.commands)}"
    otto.say(
        f"\nThe site stays open at {site.url} until {until}:\n\n"
        f"    {program} run{own_commands} localhost getCare search=cactus\n"
        f"    {program} run{own_commands} localhost getStock --out stock.xlsx\n"
        f'    {program} learn {site.url}/plants name="Snake plant" price=18.00\n\n'
        "Then take the ten-minute tutorial, in docs/guide/tutorial.md."
    )
