"""Processes, known by pid and start time so that a pid that was used again is never taken for ours."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

import psutil

_POLL_SECONDS = 0.01
_CHILD_POLL_SECONDS = 0.5
_ANSWER_SECONDS = 2

Identity = tuple[int, float]


def identity(pid: int) -> Identity:
    return pid, psutil.Process(pid).create_time()


def find(pid: int, started: float | None = None) -> psutil.Process | None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if started in (None, process.create_time()) and is_alive(process):
            return process
    return None


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def with_descendants(processes: Iterable[psutil.Process | None]) -> list[psutil.Process]:
    family = []
    for process in filter(None, processes):
        with suppress(psutil.Error):
            family += [process, *process.children(recursive=True)]
    return family


def drivers_renderer(browser: psutil.Process | None) -> psutil.Process | None:
    """The process of the driver's hidden page: in a new browser, the busiest renderer but the first."""
    renderers = []
    for each in with_descendants([browser]):
        with suppress(psutil.Error):
            if number := re.search(r"--renderer-client-id=(\d+)", str(each.cmdline())):
                renderers.append((int(number[1]), each.cpu_times().user, each))
    later = sorted(renderers, key=lambda renderer: renderer[0])[1:]
    return max(later, key=lambda renderer: renderer[1])[2] if later else None


def end_driver(driver: psutil.Process | None, browser: psutil.Process | None, grace: float) -> None:
    """A browser whose driver has gone saves its cookies and exits. What is left after `grace` is killed."""
    family = with_descendants([driver, browser])
    drivers = [driver] if driver else []
    with suppress(psutil.Error):
        # `driver` may be a script around the real one.
        drivers += [each for each in browser.parents() if each in family] if browser else []
    _kill(drivers)
    if not have_ended(family, grace):
        _kill(family)
        have_ended(family, grace)


@contextmanager
def ended_with_its_child(
    driver: psutil.Process, is_hopeless: Callable[[], bool]
) -> Iterator[threading.Event]:
    """A driver waits a whole minute for a browser that has ended, or will never answer.

    The event says that the driver was ended for that reason.
    """
    over, gave_up = threading.Event(), threading.Event()

    def watch() -> None:
        children: list[psutil.Process] = []
        while not over.wait(_CHILD_POLL_SECONDS):
            with suppress(OSError, psutil.Error):
                # On Windows, a console's host is a child too.
                children = [each for each in driver.children() if each.name() != "conhost.exe"] or children
            if (children and not any(map(is_alive, children))) or is_hopeless():
                # A driver that has ended the browser itself is about to say why.
                if not over.wait(_ANSWER_SECONDS):
                    gave_up.set()
                    _kill(with_descendants([driver]))
                return

    threading.Thread(target=watch, name="otto-start-watch", daemon=True).start()
    try:
        yield gave_up
    finally:
        over.set()


def ask_to_quit(pid: int) -> None:
    """A browser then saves its new cookies. SIGTERM would lose them, and so would any signal on Windows."""
    if sys.platform == "win32":
        # Without /F, this closes the process's window, as a person would.
        taskkill = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/PID", str(pid)], capture_output=True, stdin=subprocess.DEVNULL)
    else:
        os.kill(pid, signal.SIGINT)


def end_with_this_process(pid: int) -> subprocess.Popen[bytes] | None:
    """Start a shell that ends `pid` once its pipe from us closes, which it does even if we are killed."""
    if sys.platform == "win32":
        return None
    return subprocess.Popen(
        ["/bin/sh", "-c", 'read line; kill -9 "$0"', str(pid)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def have_ended(processes: list[psutil.Process], seconds: float) -> bool:
    """Unlike psutil's wait, this counts a zombie as ended: in a container nobody may ever reap it."""
    end = time.monotonic() + seconds
    while processes := list(filter(is_alive, processes)):
        if time.monotonic() > end:
            return False
        time.sleep(_POLL_SECONDS)
    return True
