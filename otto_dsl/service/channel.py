"""Whole JSON messages over a connected socket, or on Windows a named pipe."""

from __future__ import annotations

import _thread
import select
import socket
import sys

from otto_dsl.core import json_text
from otto_dsl.core.envelope import new_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from otto_dsl.core.messages import ActionRequest, Message, OnEvent, StopRequest

_LENGTH_BYTES = 4
_READ_BYTES = 1 << 18
_ANSWER_SECONDS = 15


class Channel:
    """Any thread may send; one may receive. Both raise OSError once the other end has gone."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._sending = _thread.allocate_lock()
        # Kept between calls, so that a read can continue after Ctrl-C has interrupted it.
        self._received = bytearray()

    def send(self, message: Message) -> None:
        data = json_text.encode(message)
        with self._sending:
            self._write(data)

    def receive(self, seconds: float | None = None) -> Message | None:
        """The next message, or None if nothing comes in `seconds`."""
        data = self._read(seconds)
        return None if data is None else json_text.decode(data)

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
        if sys.platform == "win32":
            raise NotImplementedError  # It has PipeChannel instead.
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
    near, far = socket.socketpair()
    return Channel(near), Channel(far)


def offer(
    channel: Channel | None,
    request: ActionRequest | StopRequest,
    on_event: OnEvent | None = None,
    seconds: float = _ANSWER_SECONDS,
) -> Channel | None:
    """The channel, if the service accepts the request. None if there is no service, or it is stopping."""
    if channel is None:
        return None
    answer: Message | None = {"type": "leaving"}
    try:
        channel.send(request)
        answer = channel.receive(seconds)
    except OSError:
        pass
    finally:
        if not answer or answer["type"] != "accepted":
            channel.close()
    if answer is None:
        raise new_error("service_unavailable", "otto's service does not answer. `otto stop` ends it.")
    if answer["type"] == "busy":
        raise new_error("service_busy", str(answer["message"]))
    if answer["type"] == "leaving" and on_event and (notice := answer.get("message")):
        on_event({"type": "notice", "message": notice})
    return channel if answer["type"] == "accepted" else None
