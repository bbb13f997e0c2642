"""The commands' descriptors, quickly: loading the YAML stack would make listing and completion slow."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from otto_dsl import fast_json, private_files
from otto_dsl.errors import CommandError
from otto_dsl.service import address, client
from otto_dsl.settings import Settings

Descriptor = dict[str, Any]


def descriptors(settings: Settings) -> list[Descriptor]:
    """From the running service, which may watch a folder of its own; else as saved, if no file has changed."""
    if settings.service and (channel := address.connect(settings.state)):
        channel.close()
        answer = client.call("command.list", {}, settings, starts=False)
        if answer["ok"]:
            return list(answer["value"]["commands"])
    saved = settings.state_folder / "commands.json"
    key = [client.BUILD, *(stamp for folder in settings.command_folders for stamp in _stamps(str(folder), 2))]
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (kept := json.loads(saved.read_bytes()))["key"] == key:
            return list(kept["commands"])
    from otto_dsl.actions.call import library_of

    found = library_of(settings.command_folders).descriptors()
    with suppress(OSError, CommandError):
        private_files.make_folder(settings.state)
        private_files.write(saved, fast_json.encode({"key": key, "commands": found}))
    return found


def of_site(settings: Settings, site: str) -> list[Descriptor]:
    everything = descriptors(settings)
    if found := [each for each in everything if each["site"] == site]:
        return found
    # The library knows the other spellings of a site, and how to refuse one.
    from otto_dsl.actions.call import library_of

    return library_of(settings.command_folders).descriptors(site)


def _stamps(folder: str, depth: int) -> Iterator[str]:
    with suppress(OSError):
        for entry in sorted(os.scandir(folder), key=lambda each: each.name):
            if not entry.is_dir():
                with suppress(OSError):
                    status = entry.stat()
                    yield f"{entry.path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            elif depth > 1:
                yield from _stamps(entry.path, depth - 1)
