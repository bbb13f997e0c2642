"""`otto demo`."""

import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click

from otto_dsl.authoring.practice import DEFAULT_PORT, PracticeSite
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import shell_quote
from otto_dsl.core.errors import CommandError


@click.command()
@click.option(
    "--serve/--no-serve",
    default=None,
    help="Keep the practice site open until Ctrl-C. In a terminal, that is the default.",
)
@click.option(
    "--port", type=click.IntRange(0, 65535), help=f"{DEFAULT_PORT} by default; 0 takes any free port."
)
@click.pass_obj
def command(otto: Invocation, /, serve: bool | None, port: int | None) -> None:
    """Try otto on a practice site, with no network or account.

    The site is a small plant shop that runs on this computer. otto searches it, and shows what it found.
    """
    with _open_site(otto, port) as site, tempfile.TemporaryDirectory(prefix="otto-demo-") as folder:
        file = site.write_commands(Path(folder)) / "localhost" / "getPlants.yaml"
        otto.say(f"The practice site is at {site.url}. This file is a command for it:\n")
        otto.say("".join(f"    {line}\n" for line in file.read_text("utf-8").splitlines()))
        otto.say("otto now runs it in a browser:  otto run localhost getPlants search=fern\n")
        otto.finish(otto.ask("command.run", {"file": str(file), "input": {"search": "fern"}}))
        if serve or (serve is None and sys.stdin.isatty() and sys.stdout.isatty()):
            _serve(otto, site, None if site.port == DEFAULT_PORT else folder)
        else:
            otto.say(f"\nTo try it yourself, keep the site open with:  {shell_quote.program()} demo --serve")


def _open_site(otto: Invocation, port: int | None) -> PracticeSite:
    try:
        return PracticeSite(DEFAULT_PORT if port is None else port)
    except OSError as error:
        if port is not None:
            raise CommandError(
                "port_unavailable",
                f"The practice site cannot use port {port}: {error.strerror}.",
                hint="Choose another port, or leave out --port.",
            ) from error
    otto.say(f"Port {DEFAULT_PORT} is taken, perhaps by another `otto demo`, so this one uses another.")
    return PracticeSite()


def _serve(otto: Invocation, site: PracticeSite, own_commands: str | None) -> None:
    """The bundled commands know the default port only; `own_commands` holds copies for this one."""
    program = shell_quote.program()
    run = f"{program} run --commands {shell_quote.path(own_commands)}" if own_commands else f"{program} run"
    otto.say(
        f"\nThe site stays open at {site.url} until you press Ctrl-C. In another terminal, try:\n\n"
        f"    {run} localhost getCare search=cactus\n"
        f"    {run} localhost getStock --out stock.xlsx\n"
        f'    {program} learn {site.url}/plants name="Snake plant" price=18.00\n\n'
        "Then take the ten-minute tutorial, in docs/guide/tutorial.md."
    )
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)
