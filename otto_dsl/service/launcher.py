"""Starting and stopping the service, as a client does it."""

import os
import subprocess
import sys
import threading
from contextlib import suppress

import otto_dsl
from otto_dsl.core import fast_json
from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings
from otto_dsl.service import address, memory
from otto_dsl.service.channel import offer

# -P keeps the current folder, which may hold anything, off the module path.
_PROGRAM = "import sys; sys.path.append(sys.argv[1]); from otto_dsl.service.daemon import main; main()"
_STOP_SECONDS = 30
_STUCK_SECONDS = 5


def start_service(settings: Settings) -> None:
    """Returns once a service listens: this one, or that of a command that came first."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM, os.path.dirname(otto_dsl.__path__[0])],
        env=os.environ | memory.ENVIRONMENT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        creationflags=flags,
    )
    assert process.stdin and process.stdout
    # Not as arguments, which other users can see: a Grid's address may hold a password.
    with suppress(BrokenPipeError), process.stdin:
        process.stdin.write(fast_json.encode(settings.values | {"home": settings.home}))
    with process.stdout:
        last_line = (process.stdout.read().splitlines() or [b"It printed no error."])[-1]
    # Otherwise a long-lived client would keep a zombie process for each service that it started.
    threading.Thread(target=process.wait, daemon=True).start()
    if last_line != b"listening":
        if last_line.startswith(b"{"):
            raise CommandError.from_json(fast_json.decode(last_line))
        said = last_line.decode(errors="replace")
        raise CommandError("service_unavailable", f"otto's service did not start. {said}")


def stop_service(settings: Settings, *, only_if_idle: bool = False) -> bool:
    """Returns once the browser has ended and the profile is free. False if no service was running."""
    from otto_dsl.browser.process import processes
    from otto_dsl.service import ready

    process = ready.live_process(settings)
    try:
        seconds = _STOP_SECONDS if only_if_idle else _STUCK_SECONDS
        channel = offer(
            address.connect(settings.state), {"type": "stop", "onlyIfIdle": only_if_idle}, seconds=seconds
        )
    except CommandError as error:
        if only_if_idle or error.code != "service_unavailable":
            raise
        channel = None
    if channel:
        # The service closes the connection when it has finished.
        with suppress(OSError):
            channel.receive(_STOP_SECONDS)
        channel.close()
    if process:
        # It has finished, or is stuck. A browser whose owner is killed still saves its cookies.
        if channel:
            processes.have_ended([process], _STUCK_SECONDS)
        processes.end_driver(process, None, grace=5)
    return bool(channel or process)
