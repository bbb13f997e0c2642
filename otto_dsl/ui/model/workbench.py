"""All that the UI remembers while it runs. Every page and tab shows this one state."""

import shutil
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

from otto_dsl.actions import command_list
from otto_dsl.actions.call import library_of
from otto_dsl.core import private_files
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings
from otto_dsl.language.model import folders
from otto_dsl.language.model.bundled import COMMANDS, command_folders
from otto_dsl.language.model.descriptor import Descriptor
from otto_dsl.language.model.program import Command
from otto_dsl.ui.launch import folder_of
from otto_dsl.ui.model.drafts import Draft
from otto_dsl.ui.model.jobs import Job, Slot

PRACTICE_SITE = "localhost"
LOGIN_COMMANDS = ("checkLogin", "gotoLogin")
_CANCEL_SECONDS = 5


class Workbench:
    def __init__(self, settings: Settings, quit: Callable[[], object]) -> None:
        self.settings = settings
        self.quit = quit
        self.running: set[Job[Any]] = set()
        # As typed on the New screen.
        self.new_address, self.new_example = "", dict[str, str]()
        self._slots: dict[tuple[str, ...], Slot[Any]] = defaultdict(partial(Slot, settings, self.running))
        self._commands: dict[tuple[str, str], OpenCommand] = {}
        self._cleanup = ExitStack()

    @property
    def roots(self) -> list[Path]:
        return command_folders(self.settings)

    @property
    def has_unsaved_changes(self) -> bool:
        return any(each.has_unsaved_changes for each in self._commands.values())

    def slot(self, *key: str) -> Slot[Any]:
        return self._slots[key]

    def descriptors(self) -> list[Descriptor]:
        return cast(list[Descriptor], command_list.descriptors(self.settings, self.roots, None))

    def command(self, site: str, command_id: str) -> "OpenCommand":
        """Only a file in a command folder can be reached."""
        key = (site.lower(), command_id)
        opened = self._commands.get(key) or OpenCommand(self, *key)
        if not opened.has_unsaved_changes:
            opened.find_file()
        return self._commands.setdefault(key, opened)

    def start_practice_site(self) -> str:
        """Its address. If the port is taken, the site is open already, here or in `otto demo`."""
        from otto_dsl.authoring.practice import PracticeSite

        home = self.command(PRACTICE_SITE, "getPlants").load().site.home
        with suppress(OSError):
            self._cleanup.enter_context(PracticeSite(urlsplit(home).port or 0))
        return home

    def close(self) -> None:
        jobs, deadline = self.running.copy(), Deadline(_CANCEL_SECONDS)
        for job in jobs:
            job.deadline.cancel()
        for job in jobs:
            job.ended.wait(deadline.remaining)
        self._cleanup.close()


class OpenCommand:
    def __init__(self, bench: Workbench, site: str, command_id: str) -> None:
        self.bench = bench
        self.site, self.id = site, command_id
        self.inputs: dict[str, str] = {}  # as last typed, without secrets
        # A batch has found that it writes, although its steps do not show that.
        self.writes_unannounced = False
        # otto has added to the draft, so saving it also notes the page again, for a later repair.
        self.needs_baseline = False
        self._draft: Draft | None = None
        self._sheets = folder_of(bench.settings) / "sheets" / site / command_id

    def find_file(self) -> Path:
        sites = folders.site_folders(self.bench.roots)
        files = folders.command_files(sites[folders.known_site(self.site, sites)])
        if self.id not in files:
            raise folders.unknown_command(self.site, self.id, files)
        return files[self.id]

    def load(self) -> Command:
        return library_of(self.bench.roots).command(self.site, self.id)

    def slot(self, kind: str) -> Slot[Any]:
        return self.bench.slot(kind, self.site, self.id)

    def prepare_site(self) -> None:
        """A bundled practice command needs its site."""
        with suppress(CommandError):
            if self.site == PRACTICE_SITE and "practice" in self.load().metadata.get("tags", ()):
                self.bench.start_practice_site()

    @property
    def has_unsaved_changes(self) -> bool:
        return self._draft is not None and not self._draft.is_saved

    @property
    def given_inputs(self) -> dict[str, str]:
        return {name: value for name, value in self.inputs.items() if value}

    @property
    def draft(self) -> Draft:
        if not self._draft or (self._draft.is_saved and self._draft.file != self.find_file()):
            file = self.find_file()
            own = self.bench.settings.own_commands / self.site / file.name
            self._draft = Draft(file, own if is_bundled(file) else file)
        return self._draft

    def delete(self) -> None:
        self.draft.file.unlink(missing_ok=True)
        self._draft = None
        self.forget_sheet()

    @property
    def sheet_file(self) -> Path | None:
        return next(self._sheets.glob("[!.]*"), None)

    def keep_sheet(self, name: str, content: bytes) -> None:
        """A batch is known by its file's path, so a copy under the same name resumes it."""
        self.forget_sheet()
        private_files.make_folder(self._sheets)
        private_files.write(self._sheets / (Path(name).name.lstrip(".") or "rows.csv"), content)

    def forget_sheet(self) -> None:
        shutil.rmtree(self._sheets, ignore_errors=True)


def is_bundled(file: Path | str) -> bool:
    return Path(file).is_relative_to(COMMANDS)
