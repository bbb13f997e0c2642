"""The list of commands, cached on disk, so that listing them needs neither the YAML stack nor the verbs."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from otto_dsl.language.model import folders
from otto_dsl.language.model.bundled import SCHEMAS
from otto_dsl.language.model.descriptor import Descriptor

if TYPE_CHECKING:
    from otto_dsl.language.library.library import More
    from otto_dsl.language.model.verb import Verbs

_CALLED_SITE = re.compile(rb"""call["']?\s*:\s*["']?([\w.-]+)/""")


def descriptors(
    roots: Sequence[Path],
    cache_file: Path,
    verbs: Callable[[], Verbs],
    site: str | None = None,
    more: More | None = None,
) -> list[Any]:
    """What `Library.descriptors` gives. Only the sites in which a file has changed are compiled again."""
    sites = folders.site_folders(roots)
    cache, build = _read(cache_file), _otto_build()
    wanted = sites if site is None else [folders.known_site(site, sites)]
    fingerprints = {name: _fingerprint(build, name, sites) for name in wanted}
    if stale := [name for name in wanted if fingerprints[name] not in cache.get(name, ())]:
        from otto_dsl.language.library.library import Library

        library = Library(roots, verbs())
        cache = {name: each for name, each in cache.items() if name in sites}
        cache |= {name: {fingerprints[name]: library.descriptors(name, more)} for name in stale}
        # A cache that cannot be written, or is read half written, only costs time.
        with suppress(OSError):
            cache_file.write_text(json.dumps(cache), encoding="ascii")
    return [each for name in wanted for each in cache[name][fingerprints[name]]]


def _read(cache_file: Path) -> dict[str, dict[str, list[Descriptor]]]:
    """Each site's descriptors, under its fingerprint."""
    try:
        return {name: dict(each.items()) for name, each in json.loads(cache_file.read_bytes()).items()}
    except (OSError, ValueError, AttributeError):
        return {}


def _otto_build() -> bytes:
    """Changes with the otto that reads the commands."""
    files = (SCHEMAS / "command.schema.json", *sorted(Path(__file__).parents[1].glob("*/*.py")))
    return b" ".join(b"%d" % file.stat().st_mtime_ns for file in files)


def _fingerprint(build: bytes, site: str, sites: dict[str, list[Path]]) -> str:
    """Of the site's files, and those of the sites whose commands it calls."""
    digest, reached = hashlib.blake2b(build, digest_size=16), [site]
    for name in reached:  # the list grows while it is read
        for folder in sites.get(name, ()):
            for file in (*folders.yaml_files(folder), folder / folders.HOOKS_FILE):
                content = folders.read_file(file)
                digest.update(b"%s\0%a\0" % (os.fsencode(file.absolute()), content))
                called = _CALLED_SITE.findall(content.lower()) if isinstance(content, bytes) else []
                reached += sorted({each.decode() for each in called}.difference(reached))
    return digest.hexdigest()
