import email
import email.policy
import socket
from types import SimpleNamespace

import pytest

from tests.support import cron as real_cron


@pytest.fixture
def cron(tmp_path_factory):
    if not real_cron.is_available():
        pytest.skip("this needs Debian's cron, and the right to make a mount namespace")
    return real_cron.Cron(tmp_path_factory.mktemp("cron"))


@pytest.fixture
def mailbox():
    """A real SMTP server. `messages` are those that it has received."""
    from aiosmtpd.controller import Controller

    async def receive(server, session, envelope):
        box.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"mailto://127.0.0.1:{port}?from=otto@example.test&to=ada@example.test"
    box = SimpleNamespace(messages=[], address=address)
    server = Controller(SimpleNamespace(handle_DATA=receive), "127.0.0.1", port, ready_timeout=60)
    server.start()
    yield box
    server.stop()
