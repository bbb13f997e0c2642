"""Finds commands. What is compiled is kept for as long as every file that it came from stays the same."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from otto_dsl.core.errors import CommandError, did_you_mean
from otto_dsl.language.library.loader import Loaded, Loader
from otto_dsl.language.model import folders
from otto_dsl.language.model.program import Command
from otto_dsl.language.model.verb import Verbs
from otto_dsl.language.source.diagnostics import as_error, errors_in

More = Callable[[Command], dict[str, Any]]

_MOST_KEPT = 500


class _Kept(NamedTuple):
    loaded: Loaded
    verbs: Verbs
    sites: dict[str, list[Path]]
    files: dict[Path, bytes | str | None]


# Threads may race to fill an entry, which is harmless: they compile the same thing.
_kept: dict[tuple[Path, tuple[Path, ...]], _Kept] = {}


class Library:
    def __init__(self, folders: Sequence[Path], verbs: Verbs) -> None:
        self.folders = tuple(Path(os.path.abspath(folder)) for folder in folders)
        self._verbs = verbs

    def command(self, site: str, command_id: str, *, private: bool = False) -> Command:
        """With `private`, an id that starts with _ is found too."""
        loader = Loader(self.folders, self._verbs)
        files = folders.command_files(loader.sites[folders.known_site(site, loader.sites)])
        if command_id not in files:
            public = [each for each in files if not folders.is_private(each)]
            hint = did_you_mean(command_id, public) or (
                f"It has {', '.join(public[:20])}." if public else None
            )
            raise CommandError("unknown_command", f'{site} has no command called "{command_id}".', hint=hint)
        return self._command(loader, files[command_id], private)

    def file(self, path: Path) -> Command:
        file = Path(os.path.abspath(path))
        if folders.read_file(file) is None:
            names = {each.stem: each.name for each in folders.yaml_files(file.parent)}
            close = get_close_matches(file.stem, names, n=1)
            hint = f'Did you mean "{names[close[0]]}"?' if close else None
            if folders.read_file(Path(f"{file}.txt")) is not None:
                hint = f"Your editor saved it as {file.name}.txt. Take .txt off its name."
            raise CommandError("unknown_command", f"There is no file {path}.", hint=hint or "Check its name.")
        return self._command(
            Loader(self.folders, self._verbs), file, not folders.is_site_name(file.parent.name)
        )

    def descriptors(self, site: str | None = None, more: More | None = None) -> list[dict[str, Any]]:
        """Every public command's metadata, and what `more` adds. One that does not load has `error`."""
        loader = Loader(self.folders, self._verbs)
        return [
            _descriptor(name, file, loader.command(file), more)
            for name in (loader.sites if site is None else [folders.known_site(site, loader.sites)])
            for command_id, file in folders.command_files(loader.sites[name]).items()
            if not folders.is_private(command_id)
        ]

    def alias(self, action: str) -> tuple[str, str] | None:
        loader = Loader(self.folders, self._verbs)
        for name in loader.sites:
            if command_id := loader.site(name, loader.folders_of(name))[0].aliases.get(action):
                return name, command_id
        return None

    def _command(self, loader: Loader, file: Path, private: bool) -> Command:
        if folders.is_private(file.stem) and not private:
            hint = "Run a command that calls it, or take the _ out of its name."
            raise CommandError(
                "unknown_command", f"{file.stem} is private: only `call` reaches it.", hint=hint
            )
        kept = _kept.get((file, self.folders))
        if not kept or not self._is_current(kept, loader):
            kept = _Kept(loader.command(file), self._verbs, loader.sites, loader.files)
            if len(_kept) >= _MOST_KEPT:
                _kept.clear()
            _kept[file, self.folders] = kept
        if kept.loaded.command is None:
            raise as_error(errors_in(kept.loaded.problems))
        return kept.loaded.command

    def _is_current(self, kept: _Kept, loader: Loader) -> bool:
        return (
            kept.loaded.command is not None
            and kept.verbs is self._verbs
            and kept.sites == loader.sites
            and all(folders.read_file(file) == content for file, content in kept.files.items())
        )


def describe(command: Command) -> dict[str, Any]:
    """What `commands list` and `commands show` say of a command."""
    defaults = {"displayName": command.id, "tags": [], "requiresAuth": False, "requiresDebuggerFocus": False}
    place = {"site": command.site.name, "id": command.id}
    return (
        place
        | defaults
        | command.metadata
        | place
        | {"hasTest": command.test is not None, "file": str(command.file)}
    )


def _descriptor(site: str, file: Path, loaded: Loaded, more: More | None) -> dict[str, Any]:
    if loaded.command:
        return describe(loaded.command) | (more(loaded.command) if more else {})
    error = as_error(errors_in(loaded.problems)).to_json()
    return {"site": site, "id": file.stem, "file": str(file), "error": error}
