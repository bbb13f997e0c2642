"""The practice site in a process of its own, so that it stays open while the terminal is used."""

import json
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from otto_dsl.browser.process import processes
from otto_dsl.core import envelope, private_files
from otto_dsl.service import background

OPEN_HOURS = 12
_ENDING_SECONDS = 5


class OpenSite(NamedTuple):
    url: str
    port: int
    # The site's commands, aimed at its port.
    commands: str


def start(home: str, port: int | None) -> OpenSite:
    """In place of one that is open already. With no `port`, it takes its usual one if that is free."""
    stop(home)
    return OpenSite(*background.start(__name__, "The practice site", [home, port]))


def stop(home: str) -> bool:
    """False if it was not open."""
    process = None
    with suppress(OSError, ValueError, TypeError):
        process = processes.find(*json.loads(_record(home).read_bytes()))
    processes.end_driver(process, None, _ENDING_SECONDS)
    shutil.rmtree(_record(home).parent, ignore_errors=True)
    return bool(process)


def main() -> None:
    from otto_dsl.authoring.practice import open_site

    home, port = background.orders()
    try:
        site, folder = open_site(port), _record(home).parent
        private_files.make_folder(folder)
        private_files.write(_record(home), json.dumps(processes.identity(os.getpid())).encode())
        commands = site.write_commands(folder / "commands")
    except Exception as problem:
        background.answer(error=envelope.as_command_error(problem))
        return
    with site:
        background.answer(OpenSite(site.url, site.port, str(commands)))
        time.sleep(OPEN_HOURS * 3600)


def _record(home: str) -> Path:
    return Path(home, "practice-site", "process.json")
