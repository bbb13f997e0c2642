"""The background service. It answers once it listens, or once it finds that another one does."""

import os

from otto_dsl.core import envelope
from otto_dsl.core.settings import Settings
from otto_dsl.service import background, memory


def main() -> None:
    memory.collect_rarely()
    for name in memory.ENVIRONMENT:
        os.environ.pop(name, None)  # It is not for the browser.
    from otto_dsl.service.server import AlreadyRunning, Service

    try:
        service = Service(Settings(background.orders()))
    except AlreadyRunning:
        background.answer()
        return
    except Exception as problem:
        background.answer(error=envelope.as_command_error(problem))
        return
    try:
        service.ready.update(status="ready")
        service.logs.capture_output()
        background.answer()
        service.serve()
    finally:
        # A hook that never returns must not keep the process alive.
        os._exit(0)
