"""Keeps every other program out of chromedriver's port, on Linux.

chromedriver has no password, and starts any program that a client names as the browser. But each connection
costs it a file descriptor, and it stops accepting for ever once it runs out of them. A user may set that
limit on their own processes, with no ptrace and no privilege.
"""

import fcntl
import itertools
import os
import select
import socket
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from selenium.common.exceptions import WebDriverException

from otto_dsl.browser.process import processes
from otto_dsl.core.deadline import Deadline

assert sys.platform == "linux"

Address = tuple[str, int]

_POLL_SECONDS = 0.002
_PACKET_BYTES = 4096


class PortGuard:
    """Holds a new driver still until otto is first in its queue, and then lets it accept only otto.

    The driver prints once before it listens, and once more before it accepts. Its standard output is a pipe
    with room for one message, so it waits at the second until the pipe is read.
    """

    def __init__(self) -> None:
        self._reading_end, self._writing_end = os.pipe()
        self._reader = threading.Thread(target=self._discard_output, name="otto-driver-output", daemon=True)
        self._ours: list[Address] = []
        # A sandbox that only imitates Linux may lack these. The port is then closed a moment later.
        with suppress(OSError):
            fcntl.fcntl(self._writing_end, fcntl.F_SETFL, os.O_DIRECT)
            fcntl.fcntl(self._writing_end, fcntl.F_SETPIPE_SZ, _PACKET_BYTES)

    def redirect_output(self) -> None:
        """Runs in the new process, before it becomes the driver."""
        os.dup2(self._writing_end, 1)

    def skip_early_output(self, driver: psutil.Process) -> None:
        """A script around the driver may print too. The driver's last message is not from a main thread."""
        output = select.poll()
        output.register(self._reading_end, select.POLLIN)
        if output.poll(0) and any(map(_waits_to_print, processes.with_descendants([driver]))):
            os.read(self._reading_end, _PACKET_BYTES)

    @contextmanager
    def admitting(
        self, driver: psutil.Process, ipv4: socket.socket, deadline: Deadline
    ) -> Iterator[socket.socket]:
        """Gives the one connection that the driver accepts. The block must wait for an answer on it."""
        self._server, addresses = _find_server(driver, ipv4.getpeername())
        with ExitStack() as unused:
            # The driver listens on IPv6 too. With otto first in both queues, either may be served first.
            sockets = [ipv4]
            for address in addresses - {ipv4.getpeername()}:
                sockets.append(unused.enter_context(socket.create_connection(address, deadline.remaining)))
            self._ours = [each.getsockname()[:2] for each in sockets]
            limits = self._server.rlimit(psutil.RLIMIT_NOFILE)
            self._server.rlimit(psutil.RLIMIT_NOFILE, (self._next_descriptor() + 1, limits[1]))
            # Connections that still wait in a queue belong to no process, so all are looked at.
            self._refuse_others(
                each.raddr
                for each in psutil.net_connections("tcp")
                if each.laddr in addresses and each.status != psutil.CONN_TIME_WAIT
            )
            self._reader.start()
            while not (accepted := [each for each in sockets if each.getsockname()[:2] in self._peers()]):
                deadline.check("connecting to the driver")
                time.sleep(_POLL_SECONDS)
            yield accepted[0]
        # The driver needs descriptors to start the browser, which inherits the limit.
        self._server.rlimit(psutil.RLIMIT_NOFILE, limits)

    def seal(self) -> None:
        """Once the browser runs. From now on the kernel refuses the driver any new connection."""
        self._server.rlimit(psutil.RLIMIT_NOFILE, (self._next_descriptor(),) * 2)
        self._refuse_others(self._peers())

    def close(self) -> None:
        os.close(self._writing_end)
        if not self._reader.ident:
            os.close(self._reading_end)

    def _peers(self) -> list[Address | tuple[()]]:
        return [each.raddr for each in self._server.net_connections("tcp")]

    def _refuse_others(self, peers: Iterable[Address | tuple[()]]) -> None:
        if any(peer and peer not in self._ours for peer in peers):
            raise _refusal("another program connected to the driver's port")

    def _next_descriptor(self) -> int:
        used = os.listdir(f"/proc/{self._server.pid}/fd")
        return next(number for number in itertools.count() if str(number) not in used)

    def _discard_output(self) -> None:
        while os.read(self._reading_end, _PACKET_BYTES):
            pass
        os.close(self._reading_end)


def _waits_to_print(process: psutil.Process) -> bool:
    with suppress(OSError):
        return "pipe_w" in Path(f"/proc/{process.pid}/wchan").read_text()
    return False


def _find_server(driver: psutil.Process, address: Address) -> tuple[psutil.Process, set[Address]]:
    """The process that listens at `address`, and all its addresses. `driver` may be a script around it."""
    for process in processes.with_descendants([driver]):
        listening: set[Address] = {
            each.laddr for each in process.net_connections("tcp") if each.laddr and not each.raddr
        }
        if address in listening:
            return process, listening
    raise _refusal("another program holds the driver's port")


def _refusal(reason: str) -> WebDriverException:
    return WebDriverException(f"otto stopped its driver, because {reason}.")
