"""`otto dev`, and `otto dev --wait`."""

import sys
import threading
import time
from pathlib import Path
from queue import Empty

import click

from otto_dsl.cli.commands.service import describe_status
from otto_dsl.cli.group import milliseconds
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.ui import messages, terminal
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.service import ready
from otto_dsl.service.logs import ServiceEvent

_POLL_SECONDS = 0.05
_MESSAGES = {
    "attached": "The browser is ready.",
    "detached": "The browser has closed.",
    "compiled": "No command has an error.",
    "stopped": "Stopped.",
}


@click.command()
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--allow-control", is_flag=True, help="Allow otto open, reload, inspect and storage.")
@click.option("--allow-eval", is_flag=True, help="Allow otto eval.")
@click.option("--wait", is_flag=True, help="Start nothing: wait until the browser of `otto dev` is attached.")
@click.option("--timeout", metavar="MS", type=milliseconds, default=60_000, help="How long --wait waits.")
@click.pass_obj
def command(
    otto: Invocation, folder: Path | None, allow_control: bool, allow_eval: bool, wait: bool, timeout: int
) -> None:
    """Run the service in the foreground until Ctrl-C, and lint command files as they are saved.

    DIR holds a folder for each site, and every other otto command finds them. Without it, your own
    command folders are watched. With --output ndjson, each event is an envelope on a line.
    """
    if not wait:
        _serve(otto, folder and folder.resolve(), allow_control, allow_eval)
    elif allow_control or allow_eval:
        raise usage_error(
            "--wait starts nothing, so it cannot allow anything.", "Give those flags to `otto dev`."
        )
    else:
        otto.finish(_attached(otto, Deadline(timeout / 1000)), describe_status)


def _serve(otto: Invocation, folder: Path | None, allow_control: bool, allow_eval: bool) -> None:
    from otto_dsl.service.dev import Dev

    otto.streams = True
    terminal.keep_stdout_for_results()
    dev = Dev(otto.settings, folder, allow_control, allow_eval)
    otto.run_id = dev.service.run_id
    started = {
        "readyPath": str(ready.path_of(otto.settings)),
        "pid": dev.service.ready.contents["pid"],
        "folders": (folders := list(map(str, dev.folders))),
        "allowControl": allow_control,
        "evalTokenPath": str(otto.settings.eval_token_file) if allow_eval else None,
    }
    serving = threading.Thread(target=dev.run, daemon=True)
    serving.start()
    try:
        otto.stream(started, "started", lambda _: f"Watching {', '.join(folders)}. Ctrl-C stops.")
        while serving.is_alive() or not dev.events.empty():
            try:
                _show(otto, dev.events.get(timeout=0.25))
            except Empty:
                continue
            except KeyboardInterrupt:
                if dev.service.stopping.is_set():
                    raise
                dev.service.stopping.set()
    except OSError:
        dev.service.stopping.set()
        serving.join()
        raise


def _show(otto: Invocation, event: ServiceEvent) -> None:
    if otto.output == "ndjson":
        otto.stream(event, event["type"])
        return
    for problem in event.get("problems", ()):
        terminal.write(messages.render_problem(problem), sys.stderr)
    if event["type"] == "error" and event["error"]["code"] != "invalid_command":
        messages.show_warnings_and_error([], event["error"])
    elif event["type"] == "action":
        what = " ".join(str(event.get(key)) for key in ("action", "site", "command", "file") if key in event)
        otto.say(f"{what}: {event['code'] or event['status']} in {event['durationMs']} ms")
    elif event["type"] in _MESSAGES:
        otto.say(_MESSAGES[event["type"]])


def _attached(otto: Invocation, deadline: Deadline) -> ready.ReadyState:
    while True:
        state = ready.read(otto.settings)
        is_running = state["status"] != "stopped" and state["mode"] == "dev"
        if is_running and state["status"] == "error" and state["error"]:
            raise CommandError.from_json(state["error"])
        if is_running and (state["status"], state["runtime"]) == ("ready", "attached"):
            return state
        if deadline.expired:
            message, hint = "The browser is not attached yet.", "Use a longer --timeout."
            if not is_running:
                message, hint = "`otto dev` is not running.", "Start it first, in another terminal."
            raise CommandError("not_ready", message, hint=hint, details=dict(state))
        time.sleep(_POLL_SECONDS)
