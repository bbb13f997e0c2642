"""The commands that there are. Listing them is quick, since it loads the YAML stack only after an edit."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from otto_dsl.core import private_files
from otto_dsl.language.library import descriptor_cache

if TYPE_CHECKING:
    from otto_dsl.core.settings import Settings
    from otto_dsl.language.model.program import Command
    from otto_dsl.language.model.verb import Verbs


def descriptors(settings: Settings, folders: list[Path], site: str | None) -> list[dict[str, Any]]:
    cache = settings.state_folder / "commands.json"
    # Without its cache, the list is only slower.
    with suppress(OSError):
        private_files.make_folder(settings.state)
        cache.touch(0o600)
    return descriptor_cache.descriptors(folders, cache, _verbs, site, _commits)


def _verbs() -> Verbs:
    from otto_dsl.steps.registry import VERBS

    return VERBS


def _commits(command: Command) -> dict[str, bool]:
    from otto_dsl.runtime.writes.commits import commits, saves_files

    return {"commits": commits(command), "savesFiles": saves_files(command)}
