"""What is at the other end of stdin, stdout or stderr."""

from __future__ import annotations

import os
import stat
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

# Version 5, which comes with Windows. It takes all that a program prints for text.
WINDOWS_POWERSHELL = "powershell"
_POWERSHELLS = (WINDOWS_POWERSHELL, "powershell_ise", "pwsh")


def is_console(stream: IO[Any] | None) -> bool:
    """Whether a person is there. Windows calls every device a terminal, even NUL."""
    if not (stream and stream.isatty()):
        return False
    raw = getattr(getattr(stream, "buffer", stream), "raw", None)
    return sys.platform != "win32" or type(raw).__name__ == "_WindowsConsoleIO"


def reading_powershell(stream: IO[Any]) -> str | None:
    """The name of the PowerShell that reads this pipe, if one does. Its `>` is a pipe too."""
    if "PSModulePath" not in os.environ or not stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode):
        return None
    import psutil

    arguments = sys.argv[1:]
    try:
        for parent in psutil.Process().parents():
            program, *given = parent.cmdline() or [""]
            # A login shell's name starts with a dash.
            if (name := os.path.basename(program).lower().lstrip("-").removesuffix(".exe")) in _POWERSHELLS:
                return name
            # On Windows, launchers with the same arguments stand between the shell and Python.
            if given[-len(arguments) :] != arguments:
                break
    except psutil.Error:
        pass
    return None
