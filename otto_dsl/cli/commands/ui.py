"""`otto ui`."""

import click

from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import terminal
from otto_dsl.ui import launch, shortcut


@click.command()
@click.option("--no-open", is_flag=True, help="Only print the address, and open no browser.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The default is any free port.")
@click.option(
    "--shortcut", "makes_shortcut", is_flag=True, help="Make a desktop launcher, and start nothing."
)
@click.pass_obj
def command(otto: Invocation, no_open: bool, port: int, makes_shortcut: bool) -> None:
    """Write, run and fix commands on a page in your everyday browser, until Ctrl-C.

    The address holds a secret. Whoever has it can use your logins, so do not share it.
    """
    if makes_shortcut:
        files = list(map(str, shortcut.make(otto.settings)))
        return otto.finish({"files": files}, lambda _: "\n".join(f"Wrote {each}" for each in files))
    otto.streams = True
    terminal.keep_stdout_for_results()
    with launch.claim(otto.settings, port) as (url, listener):
        state = "is" if listener else "is already"
        otto.stream({"url": url}, "started", lambda _: f"otto {state} running at {url}")
        if not no_open:
            launch.open_in_browser(otto.settings, url)
        if listener:
            otto.say("To stop it, press Ctrl-C here, or Quit on the page.")
            # The browser starts while this slow import runs.
            from otto_dsl.ui.server import serve

            serve(otto.settings, url, listener)
    return otto.finish({"stopped": bool(listener)}, lambda _: "Stopped." if listener else "")
