"""Marking a file as a download, so that the system is careful with its macros and programs."""

import subprocess
import sys
import time
from contextlib import suppress


def mark_as_download(path: str) -> None:
    """The browser's own mark does not survive a copy, and a file from a Grid has none."""
    # Some disks cannot hold a mark. A browser saves to those too.
    with suppress(OSError):
        if sys.platform == "win32":
            with open(f"{path}:Zone.Identifier", "wb") as stream:
                stream.write(b"[ZoneTransfer]\r\nZoneId=3\r\n")  # 3 is the internet.
        elif sys.platform == "darwin":
            # The flags are those that browsers write.
            mark = f"0081;{int(time.time()):x};otto;"
            subprocess.run(["/usr/bin/xattr", "-w", "com.apple.quarantine", mark, path], capture_output=True)
