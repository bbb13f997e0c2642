"""Performing the service's actions in this process, in a browser that the caller has."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from otto_dsl.actions.call import Call
from otto_dsl.actions.table import ACTIONS
from otto_dsl.browser.launch import LaunchOptions
from otto_dsl.browser.session import Session
from otto_dsl.runtime.request import Caller
from tests.support.running import CommandRunner
from tests.support.server import Server
from tests.support.web import Web


def ask(session: Session, folder: Path, name: str, payload: dict[str, Any]) -> Any:
    """What the CLI would be told. The answer goes through JSON, as it does over the socket."""
    action, workspace = ACTIONS[name], SimpleNamespace(session=session)
    call = Call(name, action.checked(payload), Caller(), workspace, folder, [folder / "commands"])
    return json.loads(json.dumps(action.run(call)))


@contextmanager
def bench() -> Iterator[tuple[Web, CommandRunner]]:
    """The `web` and `run` fixtures, for a measurement outside pytest."""
    server = Server()
    try:
        with tempfile.TemporaryDirectory(prefix="otto-") as name:
            home = Path(name)
            options = LaunchOptions(
                home / "profile", home / "state", None, server.browser_args, headless=True
            )
            with closing(Session(options)) as session:
                yield server.web, CommandRunner(session, home)
    finally:
        server.stop()
