"""The list of commands, kept on disk, so that listing them needs neither the YAML stack nor the verbs."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from otto_dsl.language import folders
from otto_dsl.language.bundled import SCHEMAS

if TYPE_CHECKING:
    from otto_dsl.language.vocabulary import Verbs


def descriptors(
    roots: Sequence[Path], cache_file: Path, verbs: Callable[[], Verbs], site: str | None = None
) -> list[dict[str, Any]]:
    """What `Library.descriptors` gives. `verbs` is called only if a file has changed since the last time."""
    sites = folders.site_folders(roots)
    wanted = None if site is None else folders.known_site(site, sites)
    fingerprint = _fingerprint([folder for each in sites.values() for folder in each])
    try:
        listed: list[dict[str, Any]] = json.loads(cache_file.read_bytes())[fingerprint]
    except (OSError, ValueError, LookupError, TypeError):
        from otto_dsl.language.library import Library

        listed = Library(roots, verbs()).descriptors()
        # A cache that cannot be written, or is read half written, only costs time.
        with suppress(OSError):
            cache_file.write_text(json.dumps({fingerprint: listed}), encoding="ascii")
    return [each for each in listed if wanted in (None, each["site"])]


def _fingerprint(site_folders: list[Path]) -> str:
    """Of the commands' content, and of the otto that reads them."""
    digest = hashlib.blake2b(digest_size=16)
    for code in (SCHEMAS / "command.schema.json", *sorted(Path(__file__).parent.glob("*.py"))):
        with suppress(OSError):
            digest.update(b"%d" % code.stat().st_mtime_ns)
    for folder in site_folders:
        for file in (*folders.yaml_files(folder), folder / folders.HOOKS_FILE):
            digest.update(
                b"%s\0%s\0" % (os.fsencode(file.absolute()), ascii(folders.read_file(file)).encode())
            )
    return digest.hexdigest()
