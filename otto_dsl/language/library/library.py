"""Finds commands. A compiled command is cached until one of its files changes."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple, cast

from otto_dsl.core.errors import CommandError
from otto_dsl.language.library.loader import Loaded, Loader
from otto_dsl.language.model import folders
from otto_dsl.language.model.descriptor import Descriptor
from otto_dsl.language.model.program import Command
from otto_dsl.language.model.verb import Verbs
from otto_dsl.language.source.diagnostics import as_error, errors_in

More = Callable[[Command], Mapping[str, object]]

MAX_CACHED = 500


class _Cached(NamedTuple):
    loaded: Loaded
    verbs: Verbs
    sites: dict[str, list[Path]]
    files: dict[Path, bytes | str | None]


# Threads compile outside the lock, so two may compile one command. That is harmless.
_lock = threading.Lock()
_cache: dict[tuple[Path, tuple[Path, ...]], _Cached] = {}


class Library:
    def __init__(self, folders: Sequence[Path], verbs: Verbs) -> None:
        self.folders = tuple(Path(os.path.abspath(folder)) for folder in folders)
        self._verbs = verbs

    def command(self, site: str, command_id: str, *, private: bool = False) -> Command:
        """With `private`, an id that starts with _ is found too."""
        loader = Loader(self.folders, self._verbs)
        files = folders.command_files(loader.sites[folders.known_site(site, loader.sites)])
        if command_id not in files:
            raise folders.unknown_command(site, command_id, files)
        return self._command(loader, files[command_id], private)

    def file(self, path: Path) -> Command:
        file = Path(os.path.abspath(path))
        if folders.read_file(file) is None:
            names = {each.stem: each.name for each in folders.yaml_files(file.parent)}
            close = get_close_matches(file.stem, names, n=1)
            hint = f'Did you mean "{names[close[0]]}"?' if close else None
            if folders.read_file(Path(f"{file}.txt")) is not None:
                hint = f"Your editor saved it as {file.name}.txt. Remove .txt from its name."
            raise CommandError("unknown_command", f"There is no file {path}.", hint=hint or "Check its name.")
        return self._command(
            Loader(self.folders, self._verbs), file, not folders.is_site_name(file.parent.name)
        )

    def descriptors(self, site: str | None = None, more: More | None = None) -> list[Descriptor]:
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
            hint = "Run a command that calls it, or remove the _ from its name."
            raise CommandError(
                "unknown_command", f"{file.stem} is private: only a `call` step can run it.", hint=hint
            )
        cached = _cache.get((file, self.folders))
        if not cached or not self._is_current(cached, loader):
            cached = _Cached(loader.command(file), self._verbs, loader.sites, loader.files)
            with _lock:
                if len(_cache) >= MAX_CACHED:
                    _cache.clear()
                _cache[file, self.folders] = cached
        if cached.loaded.command is None:
            raise as_error(errors_in(cached.loaded.problems))
        return cached.loaded.command

    def _is_current(self, cached: _Cached, loader: Loader) -> bool:
        return (
            cached.loaded.command is not None
            and cached.verbs is self._verbs
            and cached.sites == loader.sites
            and all(folders.read_file(file) == content for file, content in cached.files.items())
        )


def _descriptor(site: str, file: Path, loaded: Loaded, more: More | None) -> Descriptor:
    if not (command := loaded.command):
        error = as_error(errors_in(loaded.problems)).to_json()
        return {"site": site, "id": file.stem, "file": str(file), "error": error}
    defaults = {"displayName": command.id, "tags": [], "requiresAuth": False, "requiresDebuggerFocus": False}
    place = {"site": command.site.name, "id": command.id}
    facts = {"hasTest": command.test is not None, "file": str(file), **(more(command) if more else {})}
    return cast(Descriptor, {**place, **defaults, **command.metadata, **place, **facts})
