"""Which files are commands, and of which site. Imports nothing heavy."""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError, did_you_mean
from otto_dsl.language.model.grammar import HOST

SUFFIXES = (".yaml", ".yml")
SITE_FILE = "site"
HOOKS_FILE = "hooks.py"
CHECKS_FOLDER = "checks"


def is_site_name(name: str) -> bool:
    return re.fullmatch(HOST, name) is not None


def read_file(file: Path) -> bytes | str | None:
    """The content; None if there is no such file; or, as text, the reason why it cannot be read."""
    try:
        if not file.is_file():
            return None
        with file.open("rb") as stream:
            return stream.read(limits.FILE_BYTES + 1)
    except OSError as error:
        return error.strerror or "it cannot be opened"


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def site_folders(folders: Iterable[Path]) -> dict[str, list[Path]]:
    """Each site's folders, in the order of lookup."""
    sites: dict[str, list[Path]] = {}
    for folder in folders:
        for name in _names_in(folder):
            if is_site_name(name) and (folder / name).is_dir():
                sites.setdefault(name.lower(), []).append(folder / name)
    return dict(sorted(sites.items()))


def yaml_files(folder: Path) -> list[Path]:
    return [folder / name for name in _names_in(folder) if name.endswith(SUFFIXES) and name[0] not in ".~"]


def command_files(folders_of_site: Iterable[Path]) -> dict[str, Path]:
    """A site's commands by id, private ones too. The first folder that has one wins."""
    files: dict[str, Path] = {}
    for folder in folders_of_site:
        for file in yaml_files(folder):
            if file.stem != SITE_FILE:
                files.setdefault(file.stem, file)
    return dict(sorted(files.items()))


def is_private(command_id: str) -> bool:
    return command_id.startswith("_")


def split_call(name: str, own_site: str) -> tuple[str, str]:
    """The site and the id that `call: COMMAND` or `call: SITE/COMMAND` names."""
    site, _, command_id = name.rpartition("/")
    return site.lower() or own_site, command_id


def unknown_command(site: str, command_id: str, known: Iterable[str]) -> CommandError:
    public = [each for each in known if not is_private(each)]
    hint = did_you_mean(command_id, public) or (f"It has {', '.join(public[:20])}." if public else None)
    return CommandError("unknown_command", f'{site} has no command called "{command_id}".', hint=hint)


def known_site(site: str, sites: Collection[str]) -> str:
    if site.lower() not in sites:
        similar = next((f'Did you mean "{name}"?' for name in sites if name in site or site in name), None)
        hint = similar or did_you_mean(site, sites)
        raise CommandError("unknown_site", f'There are no commands for "{site}".', hint=hint)
    return site.lower()
