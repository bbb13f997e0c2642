"""A browser that can reach only the test server, inside pytest or outside it."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.browser.session.session import Session
from tests.support.cli import EXTRA_BROWSER_ARGS, REMOTE
from tests.support.running import CommandRunner
from tests.support.server import Server
from tests.support.web import Web


def launch_options_in(home: Path, server: Server) -> LaunchOptions:
    browser = os.environ.get("OTTO_BROWSER")
    args = (*server.browser_args, *EXTRA_BROWSER_ARGS)
    return LaunchOptions(home / "profile", home / "state", browser, args, headless=True, remote=REMOTE)


@contextmanager
def bench() -> Iterator[tuple[Web, CommandRunner]]:
    """The `web` and `run` fixtures, for a measurement outside pytest."""
    server = Server()
    try:
        with tempfile.TemporaryDirectory(prefix="otto-") as name:
            home = Path(name)
            with closing(Session(launch_options_in(home, server))) as session:
                yield server.web, CommandRunner(session, home)
    finally:
        server.stop()
