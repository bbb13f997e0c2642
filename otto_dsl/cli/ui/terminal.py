"""Writing to the terminal. Text from a page is shown, but can never control the terminal."""

from __future__ import annotations

import os
import sys

from otto_dsl.core.std_streams import is_console

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TextIO

# Control characters but tab and line feed, line separators, and the marks that reorder the text around them.
_UNSAFE = (*range(9), *range(11, 32), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {chr(code): f"\\u{code:04x}" for code in _UNSAFE}
# Latin, Greek, Cyrillic, punctuation and currency signs.
_ONE_CELL = {*range(0x300), *range(0x370, 0x483), *range(0x2010, 0x2028), *range(0x20A0, 0x20C0)}
_STYLES = {"bold": "1", "dim": "2", "red": "1;31", "green": "32", "yellow": "1;33", "blue": "34"}


def prepare() -> None:
    for name in ("stdout", "stderr"):
        # Python has None for a stream that was closed before it started.
        stream: Any = getattr(sys, name) or open(os.devnull, "w")  # noqa: SIM115
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        setattr(sys, name, stream)


def safe(text: str) -> str:
    """With each character that could control a terminal written as a JSON escape."""
    if text.isprintable():
        return text
    text = text.replace("\r\n", "\n")
    for character, escape in _ESCAPES.items():
        text = text.replace(character, escape)
    return text


def styled(text: str, style: str, stream: TextIO | None = None) -> str:
    """Safe text, coloured if it is going to a terminal (stderr, unless `stream` says otherwise)."""
    if os.environ.get("NO_COLOR") or not is_terminal(stream or sys.stderr):
        return safe(text)
    return f"\x1b[{_STYLES[style]}m{safe(text)}\x1b[0m"


def is_terminal(stream: TextIO) -> bool:
    """Whether it takes colours and cursor moves. Of Windows' consoles, only Windows Terminal is sure to."""
    if not is_console(stream) or os.environ.get("TERM") == "dumb":
        return False
    return sys.platform != "win32" or "WT_SESSION" in os.environ


def columns(stream: TextIO) -> int | None:
    """None for a pipe or a file, which has room for everything."""
    if not is_console(stream):
        return None
    chosen = os.environ.get("COLUMNS", "")
    return (int(chosen) if chosen.isdecimal() else os.get_terminal_size(stream.fileno()).columns) or 80


def width(text: str) -> int:
    """In terminal cells. Importing wcwidth takes half as long as a warm run, so most text does without it."""
    if text.isascii() or _ONE_CELL.issuperset(map(ord, text)):
        return len(text)
    from wcwidth import wcswidth

    return wcswidth(text)


def shortened(text: str, max_width: int) -> str:
    if width(text) <= max_width:
        return text
    text = text[:max_width]
    while text and width(text) >= max_width:
        text = text[:-1]
    return f"{text}…"


def short_path(path: str | os.PathLike[str]) -> str:
    """Relative to the current folder, if it is inside it."""
    try:
        return os.fspath(path).removeprefix(os.path.join(os.getcwd(), ""))
    except FileNotFoundError:
        return os.fspath(path)


def write(text: str, stream: TextIO) -> None:
    """A line that is safe already."""
    stream.write(f"{text}\n")
    stream.flush()


def keep_stdout_for_results() -> None:
    """When hooks run in this process, what they print goes to stderr, so that stdout still parses."""
    import threading

    class Stdout:
        def __getattr__(self, name: str) -> Any:
            is_run = threading.current_thread() is not threading.main_thread()
            return getattr(sys.__stderr__ if is_run else sys.__stdout__, name)

    sys.stdout = Stdout()
