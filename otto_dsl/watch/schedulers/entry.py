"""otto's one entry in a scheduler, and what every scheduler must be able to do with it."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple, Protocol

from otto_dsl.core.errors import CommandError

_COMMAND_SECONDS = 60


class Entry(NamedTuple):
    name: str
    command: list[str]

    @classmethod
    def of(cls, home: str) -> "Entry":
        """Each home folder has an entry of its own."""
        python = Path(sys.executable)
        if sys.platform == "win32":
            python = python.with_name("pythonw.exe")  # it opens no console window
        name = f"otto-watch-{hashlib.sha256(os.fsencode(os.path.realpath(home))).hexdigest()[:8]}"
        return cls(name, [str(python), "-P", "-m", "otto_dsl.watch.tick", home])


class Scheduler(Protocol):
    """A module of this package."""

    def is_running(self) -> bool: ...
    def has(self, entry: Entry) -> bool: ...
    def install(self, entry: Entry) -> None: ...
    def uninstall(self, entry: Entry) -> None: ...


def run(*command: str, stdin: bytes = b"", check: bool = True) -> subprocess.CompletedProcess[bytes]:
    """Its messages are in English."""
    try:
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            env=os.environ | {"LC_ALL": "C"},
            timeout=_COMMAND_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        done = subprocess.CompletedProcess(command, 1, b"", str(error).encode())
    if check and done.returncode:
        raise failure(done)
    return done


def succeeds(*command: str) -> bool:
    return not run(*command, check=False).returncode


def failure(done: subprocess.CompletedProcess[bytes]) -> CommandError:
    said = " ".join((done.stderr or done.stdout).decode(errors="replace").split())
    return CommandError("scheduler_failed", f"`{' '.join(done.args)}` failed: {said}")
