"""The background service. It reads its settings from stdin, and writes one status line to stdout."""

import os
import sys

from otto_dsl.core import envelope, fast_json
from otto_dsl.core.settings import Settings
from otto_dsl.service import memory


def main() -> None:
    memory.collect_rarely()
    for name in memory.ENVIRONMENT:
        os.environ.pop(name, None)  # It is not for the browser.
    from otto_dsl.service.server import AlreadyRunning, Service

    try:
        service = Service(Settings(fast_json.decode(sys.stdin.buffer.read())))
    except AlreadyRunning:
        _report_and_detach(b"listening")
        return
    except Exception as problem:
        _report_and_detach(fast_json.encode(envelope.as_command_error(problem).to_json()))
        return
    # While the service is in the first command's folder, nobody can remove it or eject its disk.
    os.chdir(os.path.abspath(os.sep))
    try:
        service.ready.update(status="ready")
        service.logs.capture_output()
        _report_and_detach(b"listening")
        service.serve()
    finally:
        # A hook that never returns must not keep the process alive.
        os._exit(0)


def _report_and_detach(line: bytes) -> None:
    try:
        os.write(1, b"\n" + line)
    except OSError:
        return  # The command that started us was interrupted; the next one can still use us.
    finally:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)
