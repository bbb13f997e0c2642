"""`otto dev`, and `otto dev --wait`."""

from __future__ import annotations

import threading
import time
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import click

from otto_dsl.cli.commands import status
from otto_dsl.cli.group import milliseconds
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.ui import messages, terminal
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.service import ready
from otto_dsl.service.logs import Line

_POLL_SECONDS = 0.05
_NEWS = {
    "attached": "The browser is ready.",
    "detached": "The browser has closed.",
    "compiled": "All commands are in order.",
    "stopped": "Stopped.",
}


@click.command()
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--allow-control", is_flag=True, help="Unlock otto open, reload, inspect and storage.")
@click.option("--allow-eval", is_flag=True, help="Unlock otto eval.")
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
        otto.finish(_attached(otto, Deadline(timeout / 1000)), status.describe)


def _serve(otto: Invocation, folder: Path | None, allow_control: bool, allow_eval: bool) -> None:
    from otto_dsl.service.dev import Dev

    otto.streams = True
    terminal.keep_stdout_for_results()
    events: SimpleQueue[Line] = SimpleQueue()
    dev = Dev(otto.settings, folder, allow_control, allow_eval, events.put)
    otto.run_id = dev.service.run_id
    started = {
        "readyPath": str(ready.path_of(otto.settings)),
        "pid": dev.service.ready.contents["pid"],
        "folders": list(map(str, dev.folders)),
        "allowControl": allow_control,
        "evalTokenPath": str(otto.settings.eval_token_file) if allow_eval else None,
    }
    serving = threading.Thread(target=dev.run, daemon=True)
    serving.start()
    try:
        otto.stream(started, "started", lambda _: f"Watching {', '.join(started['folders'])}. Ctrl-C stops.")
        while serving.is_alive() or not events.empty():
            try:
                _show(otto, events.get(timeout=0.25))
            except Empty:
                continue
            except KeyboardInterrupt:
                if dev.service.leaving.is_set():
                    raise
                dev.service.leaving.set()
    except OSError:
        dev.service.leaving.set()
        serving.join()
        raise


def _show(otto: Invocation, event: Line) -> None:
    if otto.output == "ndjson":
        otto.stream(event, event["type"])
        return
    for problem in event.get("problems", ()):
        messages.show_problem({**problem, "source": problem}, problem["severity"])
    if event["type"] == "error" and event["error"]["code"] != "invalid_command":
        messages.show_problem(event["error"])
    elif event["type"] == "action":
        what = " ".join(event[key] for key in ("action", "site", "command", "file") if key in event)
        otto.say(f"{what}: {event['code'] or event['status']} in {event['durationMs']} ms")
    elif event["type"] in _NEWS:
        otto.say(_NEWS[event["type"]])


def _attached(otto: Invocation, deadline: Deadline) -> dict[str, Any]:
    while True:
        state = ready.read(otto.settings)
        is_running = state["status"] != "stopped" and state["mode"] == "dev"
        if is_running and state["status"] == "error":
            raise CommandError.from_json(state["error"])
        if is_running and (state["status"], state["runtime"]) == ("ready", "attached"):
            return state
        if deadline.expired:
            message = "The browser is not attached yet." if is_running else "`otto dev` is not running."
            hint = (
                "Raise --timeout."
                if is_running
                else "Start it first, in another terminal or in the background."
            )
            raise CommandError("not_ready", message, hint=hint, details=state)
        time.sleep(_POLL_SECONDS)
