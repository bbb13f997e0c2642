"""Whole JSON messages over a connected socket, or on Windows a named pipe."""

from __future__ import annotations

import _socket  # `socket` would add half to Python's start
import _thread
import sys

from otto_dsl.core import fast_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Message = dict[str, Any]

_LENGTH_BYTES = 4
_READ_BYTES = 1 << 18


class Channel:
    """Any thread may send; one may receive. Both raise OSError once the other end has gone."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._sending = _thread.allocate_lock()
        # Kept between calls, so that a wait which Ctrl-C cuts short can be taken up again.
        self._received = bytearray()

    def send(self, message: Message) -> None:
        data = fast_json.encode(message)
        with self._sending:
            self._write(data)

    def receive(self, seconds: float | None = None) -> Message | None:
        """The next message, or None if nothing comes in `seconds`."""
        data = self._read(seconds)
        return None if data is None else dict(fast_json.decode(data))

    def close(self) -> None:
        self._connection.close()

    def _write(self, data: bytes) -> None:
        self._connection.sendall(len(data).to_bytes(_LENGTH_BYTES) + data)

    def _read(self, seconds: float | None) -> bytes | bytearray | None:
        received = self._received
        while len(received) < (end := _LENGTH_BYTES + int.from_bytes(received[:_LENGTH_BYTES])):
            if seconds is not None and not self._has_data_within(seconds):
                return None
            if not (chunk := self._connection.recv(_READ_BYTES)):
                raise ConnectionResetError
            received += chunk
        data = received[_LENGTH_BYTES:end]
        del received[:end]
        return data

    def _has_data_within(self, seconds: float) -> bool:
        import select

        poll = select.poll()
        poll.register(self._connection, select.POLLIN)
        return bool(poll.poll(seconds * 1000))


class PipeChannel(Channel):
    def _write(self, data: bytes) -> None:
        self._connection.send_bytes(data)

    def _read(self, seconds: float | None) -> bytes | None:
        try:
            return bytes(self._connection.recv_bytes()) if self._connection.poll(seconds) else None
        except EOFError:
            raise ConnectionResetError from None


def pair() -> tuple[Channel, Channel]:
    """Both ends, for a service inside the client's own process."""
    if sys.platform == "win32":
        from multiprocessing import Pipe

        near, far = Pipe()
        return PipeChannel(near), PipeChannel(far)
    near, far = _socket.socketpair()
    return Channel(near), Channel(far)
