"""Hashes of the files that have passed their schema, so that an unchanged file is not validated again."""

import os
import threading
from contextlib import suppress

from otto_dsl.core import private_files

# A larger file is emptied. It holds about 30,000 hashes.
MAX_FILE_BYTES = 1_000_000

_lock = threading.Lock()
_file = ""
_passed: set[str] = set()


def keep_in(home: str) -> None:
    """Until this is called, the hashes are kept only in memory."""
    global _file
    _file = os.path.join(home, "state", ".valid-files")


def has_passed(digest: str) -> bool:
    with _lock, suppress(OSError):
        if _file and not _passed:
            with open(_file, encoding="latin-1") as file:
                _passed.update(file.read().split())
    return digest in _passed


def add(digest: str) -> None:
    with _lock, suppress(OSError):  # a cache that cannot be written only costs time
        _passed.add(digest)
        if _file:
            private_files.make_folder(os.path.dirname(_file))
            with open(_file, "a", encoding="latin-1", opener=private_files.opener) as file:
                if file.tell() > MAX_FILE_BYTES:
                    file.truncate(0)
                file.write(f"{digest}\n")
