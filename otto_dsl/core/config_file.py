"""Reading config.toml. Importing the parser would double a warm run, so its answer is kept."""

from __future__ import annotations

import os

from otto_dsl.core import fast_json, private_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def read(path: str) -> dict[str, Any]:
    kept_at = os.path.join(os.path.dirname(path), "state", ".config.json")
    with open(path, "rb") as file:
        content = file.read()
    try:
        with open(kept_at, "rb") as file:
            return dict(fast_json.decode(file.read())[content.hex()])
    except Exception:  # Whatever is wrong with the copy, the file itself will do.
        return _parse_and_keep(content, kept_at)


def _parse_and_keep(content: bytes, kept_at: str) -> dict[str, Any]:
    import json
    import tomllib
    from contextlib import suppress

    from otto_dsl.core.errors import CommandError

    values = tomllib.loads(content.decode(json.detect_encoding(content)))
    # A value that JSON lacks, such as a date, is no right setting, and must be refused each time.
    with suppress(OSError, TypeError, CommandError):
        private_files.make_folder(os.path.dirname(kept_at))
        private_files.write(kept_at, json.dumps({content.hex(): values}).encode())
    return values
