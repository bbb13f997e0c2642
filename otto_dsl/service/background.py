"""A Python process that outlives the command that starts it.

It reads its orders as JSON from stdin, and answers with one line on stdout.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import otto_dsl
from otto_dsl.core import detached, json_text
from otto_dsl.core.errors import CommandError

_PROGRAM = "import sys; sys.path.append(sys.argv[1]); from {} import main; main()"
# Other lines are warnings, or a traceback.
_ANSWER = b"otto-answer "


def start(module: str, name: str, orders: object, environment: Mapping[str, str] | None = None) -> Any:
    """Run the module's `main`. Returns the value of its `answer`, or raises its error."""
    process = subprocess.Popen(
        # -P keeps the current folder, which may hold anything, off the module path.
        [sys.executable, "-P", "-c", _PROGRAM.format(module), os.path.dirname(otto_dsl.__path__[0])],
        # While a process is in a folder, nobody can eject its disk. On Windows, nobody can remove it either.
        cwd=os.path.splitdrive(sys.executable)[0] + os.sep,
        env={**os.environ, **(environment or {})},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        creationflags=detached.CREATION_FLAGS,
    )
    assert process.stdin and process.stdout
    # Otherwise a long-lived client would keep a zombie for each process that it started.
    threading.Thread(target=process.wait, daemon=True).start()
    # Not as arguments, which other users can see: a Grid's address may hold a password.
    with suppress(OSError), process.stdin:
        process.stdin.write(json_text.encode(orders))
    line = b"It printed no error."
    with process.stdout:
        # The output may never end: on Windows, a virtual environment's launcher keeps it open.
        for line in process.stdout:
            if line.startswith(_ANSWER):
                answered = json_text.decode(line.removeprefix(_ANSWER))
                if answered["error"]:
                    raise CommandError.from_json(answered["error"])
                return answered["value"]
    raise CommandError(
        "service_unavailable", f"{name} did not start. {line.decode(errors='replace').strip()}"
    )


def orders() -> Any:
    return json_text.decode(sys.stdin.buffer.read())


def answer(value: object = None, error: CommandError | None = None) -> None:
    """Let `start` return, and leave its pipes."""
    line = json_text.encode({"value": value, "error": error.to_json() if error else None})
    # The command that started us may have been interrupted. The next one can still use us.
    with suppress(OSError):
        os.write(1, b"\n%s%s\n" % (_ANSWER, line))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
