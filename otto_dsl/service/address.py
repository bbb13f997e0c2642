"""Where a profile's service listens: a socket in a private folder, or on Windows a named pipe.

There is no TCP port, so neither a web page nor another user can reach it.
"""

import os
import socket
import sys

from otto_dsl.core import private_files
from otto_dsl.service.channel import Channel, PipeChannel

# The longest socket path that every system accepts.
MAX_PATH_BYTES = 100


def connect(state: str) -> Channel | None:
    """None if no service is listening."""
    try:
        return _connect(state)
    except OSError:
        return None


if sys.platform == "win32":
    from multiprocessing import connection

    def _connect(state: str) -> Channel:
        with open(os.path.join(state, "service.pipe"), encoding="utf-8") as file:
            return PipeChannel(connection.Client(file.read(), "AF_PIPE"))

    class Listener:
        """The pipe's name is random, so nobody can make it first. Only its maker's user may write to it."""

        def __init__(self, state: str) -> None:
            name = rf"\\.\pipe\otto-{os.urandom(16).hex()}"
            self._listener = connection.Listener(name, "AF_PIPE")
            self.path = os.path.join(state, "service.pipe")
            private_files.write(self.path, name.encode())

        def accept(self) -> Channel:
            return PipeChannel(self._listener.accept())

else:

    def _connect(state: str) -> Channel:
        path = _socket_path(state)
        _require_own(os.path.dirname(path))
        client = socket.socket(socket.AF_UNIX)
        try:
            client.connect(path)
        except OSError:
            client.close()
            raise
        return Channel(client)

    class Listener:
        """Only the holder of the service's lock makes one, so a socket that is already there is stale."""

        def __init__(self, state: str) -> None:
            self.path = _socket_path(state)
            os.makedirs(os.path.dirname(self.path), 0o700, exist_ok=True)
            _require_own(os.path.dirname(self.path))
            private_files.make_folder(os.path.dirname(self.path))
            if os.path.lexists(self.path):
                os.unlink(self.path)
            self._socket = socket.socket(socket.AF_UNIX)
            self._socket.bind(self.path)
            os.chmod(self.path, 0o600)
            self._socket.listen()

        def accept(self) -> Channel:
            return Channel(self._socket.accept()[0])

    def _socket_path(state: str) -> str:
        path = os.path.join(state, "service.sock")
        if len(os.fsencode(path)) <= MAX_PATH_BYTES:
            return path
        # Not $TMPDIR, which may be long too, and may differ between two terminals.
        folder = os.stat(state)
        return f"/tmp/otto-{os.getuid()}/{folder.st_dev:x}-{folder.st_ino:x}.sock"

    def _require_own(folder: str) -> None:
        if os.lstat(folder).st_uid != os.getuid():
            raise PermissionError(13, "The folder for otto's socket belongs to another user", folder)
