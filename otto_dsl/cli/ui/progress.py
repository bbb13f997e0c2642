"""The progress of a long run: one changing line on a terminal, or a line every few seconds in a log."""

import sys
import time

from otto_dsl.cli.ui import terminal

_QUIET_SECONDS = 1
_LOG_SECONDS = 5


class Progress:
    def __init__(self) -> None:
        self._started = self._logged = time.monotonic()
        self._is_showing = False

    def show(self, message: str) -> None:
        now = time.monotonic()
        line = terminal.safe(f"[{now - self._started:.0f} s] {' '.join(message.split())}")
        if not terminal.is_terminal(sys.stderr):
            if now - self._logged >= _LOG_SECONDS:
                self._logged = now
                terminal.write(line, sys.stderr)
        elif now - self._started >= _QUIET_SECONDS:
            room = (terminal.columns(sys.stderr) or 80) - 1
            self._rewrite(terminal.styled(terminal.shortened(line, room), "dim"))

    def clear(self) -> None:
        if self._is_showing:
            self._rewrite("")

    def clear_ctrl_c(self) -> None:
        """The terminal has echoed ^C."""
        if terminal.is_terminal(sys.stderr):
            self._rewrite("")

    def _rewrite(self, line: str) -> None:
        sys.stderr.write(f"\r\x1b[K{line}")
        sys.stderr.flush()
        self._is_showing = bool(line)
