"""`otto status`."""

from __future__ import annotations

from typing import Any

import click

from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import tables
from otto_dsl.service import ready


@click.command()
@click.pass_obj
def command(otto: Invocation) -> None:
    """Say whether the service and its browser are running: the contents of ready.json, and its path."""
    otto.finish(ready.read(otto.settings), describe)


def describe(state: dict[str, Any]) -> str:
    if state["status"] == "stopped":
        return "The service is not running. The next command starts it."
    shown = {
        "service": f"{state['status']} (process {state['pid']}, since {state['startedAt']})",
        "browser": "running" if state["runtime"] == "attached" else "not started yet",
        "file": state["path"],
    }
    return tables.pairs(shown | ({"error": state["error"]["message"]} if state["error"] else {}))
