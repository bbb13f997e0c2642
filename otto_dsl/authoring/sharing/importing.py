"""Adding an exported command to the user's own folder. Nothing of it runs, and no file is replaced."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from otto_dsl.authoring.codegen import text_edits
from otto_dsl.authoring.sharing import archive as archives
from otto_dsl.authoring.sharing.archive import SITE_YAML, Archive, Entry
from otto_dsl.core.atomic_write import not_written
from otto_dsl.core.errors import CommandError, plural
from otto_dsl.core.settings import Settings
from otto_dsl.language.library.loader import AUTH_PAIR, Loader
from otto_dsl.language.model import folders
from otto_dsl.language.model.bundled import COMMANDS, command_folders
from otto_dsl.language.model.program import Command, walk
from otto_dsl.language.model.verb import Kind
from otto_dsl.language.source.diagnostics import errors_in
from otto_dsl.runtime.writes.commits import commits, saves_files
from otto_dsl.steps.registry import VERBS

_HOST_OF_ADDRESS = re.compile(r"(?i)(?:\bhttps?:|^)[/\\]{2}(?:[^\s/@]*@)?([\w.-]+)")
_CODE = {Kind.CODE: "JavaScript", Kind.HOOK: "Python"}
_CODE_CAN = {
    "JavaScript": "It holds JavaScript, which can do anything that you can do on these sites.",
    "Python": "It holds Python code, which can do anything that you can do on this computer.",
}


class Summary(TypedDict):
    site: str
    command: str
    description: str
    sites: list[str]
    writes: bool
    code: list[str]  # the languages
    uploadsFiles: bool
    savesFiles: bool
    files: list[str]  # those that are added
    notes: list[str]


@dataclass
class Import:
    summary: Summary
    files: dict[Entry, str]

    def facts(self) -> list[tuple[str, bool]]:
        """Sentences for a person, each with whether it calls for care."""
        summary = self.summary
        writes = "It can change things there: it may post, send or buy."
        # Only the author's word stands behind `readOnly` on a click.
        reads = "Its author marks it as only reading, so otto will not ask before it runs."
        facts = [
            (f"It opens these sites, with your logins: {', '.join(summary['sites'])}.", False),
            (writes if summary["writes"] else reads, summary["writes"]),
            *([(_CODE_CAN[each], True) for each in summary["code"]] or [("It holds no code.", False)]),
        ]
        facts += [("It gives files from this computer to the site.", True)] * summary["uploadsFiles"]
        facts += [("It saves files on this computer.", False)] * summary["savesFiles"]
        return facts + [(note, True) for note in summary["notes"]]

    def install(self, settings: Settings) -> list[Path]:
        """All the files, or none."""
        written: list[Path] = []
        for entry, text in self.files.items():
            path = settings.own_commands / entry.site / entry.name
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("x", encoding="utf-8") as file:
                    written.append(path)
                    file.write(text)
            except OSError as error:
                for each in written:
                    each.unlink()
                raise not_written(path, error) from error
        return written


def prepare(archive: Archive, settings: Settings, name: str | None = None) -> Import:
    """What importing would add, and what the command would then do. `name` replaces the command's own."""
    main = Entry(archive.main.site, f"{name}.yaml") if name else archive.main
    if name and (
        not main.is_valid or main.name == SITE_YAML or main in archive.files.keys() - {archive.main}
    ):
        raise CommandError("invalid_usage", f'"{name}" cannot be its name.', hint="Use letters and digits.")
    sites, notes, new = folders.site_folders(command_folders(settings)), list[str](), dict[Entry, str]()
    for entry, text in archive.files.items():
        entry = main if entry == archive.main else entry
        if not (existing := _existing(entry, sites.get(entry.site, []))):
            new[entry] = text
        elif archives.portable_text(existing) != text.replace("\r\n", "\n"):
            if entry == main or Path(entry.name).stem not in (*AUTH_PAIR, folders.SITE_FILE):
                raise _exists(entry, existing, is_main=entry == main)
            notes.append(f"You have your own {entry}, which is kept. The command may then work differently.")
    with tempfile.TemporaryDirectory(prefix="otto-import-") as staging:
        for entry, text in new.items():
            Path(staging, entry.site).mkdir(exist_ok=True)
            Path(staging, *entry).write_text(text, "utf-8")
        loader = Loader([*settings.user_command_folders, Path(staging), COMMANDS], VERBS)
        command = _load(loader, main)
        reached = archives.commands_reached(command)
        read = [file for file, content in loader.files.items() if content and file.suffix != ".py"]
        hosts = {
            host for file in read for host in _hosts_in(text_edits.parse(file.read_text("utf-8-sig")).data())
        }
    # A file that the command does not use would be added without having been described.
    needed = {entry for each in reached for entry in _entries_of(each)}
    files = {entry: text for entry, text in new.items() if entry in needed}
    for entry in files:
        if entry.name == SITE_YAML and (others := folders.command_files(sites.get(entry.site, []))):
            notes.append(
                f"Its {entry} also applies to your {plural(len(others), 'other command')} for that site."
            )
    return Import(_summary(command, reached, hosts, list(files), notes), files)


def _existing(entry: Entry, among: list[Path]) -> Path | None:
    """The file that this one would replace or hide. A bundled site.yaml or hooks.py stays in force."""
    stem = Path(entry.name).stem.lower()
    if entry.name in (SITE_YAML, folders.HOOKS_FILE):
        among = [folder for folder in among if not folder.is_relative_to(COMMANDS)]
    if entry.name == folders.HOOKS_FILE:
        return next(filter(Path.exists, (folder / entry.name for folder in among)), None)
    return next(
        (file for each in among for file in folders.yaml_files(each) if file.stem.lower() == stem), None
    )


def _exists(entry: Entry, existing: Path, *, is_main: bool) -> CommandError:
    return CommandError(
        "file_exists",
        f"Nothing was imported, because you have a different {entry}: {existing}",
        hint="Import it under another name. To do so, add --name NAME."
        if is_main
        else "Rename your file first.",
        details={"isCommand": is_main},
    )


def _load(loader: Loader, main: Entry) -> Command:
    files = folders.command_files(loader.sites[main.site])
    file = next(file for name, file in files.items() if name.lower() == Path(main.name).stem.lower())
    command, problems = loader.command(file)
    if command is None:
        first = errors_in(problems)[0]
        place = f"line {first.source.line} of {Path(first.source.file).name}"
        raise CommandError("invalid_archive", f"The command has a mistake in {place}: {first.message}.")
    return command


def _entries_of(command: Command) -> Iterator[Entry]:
    yield archives.entry_of(command)
    yield Entry(command.site.name, SITE_YAML)
    if Kind.HOOK in archives.kinds_of_steps(command):
        yield Entry(command.site.name, folders.HOOKS_FILE)


def _hosts_in(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield from (host.lower().strip(".") for host in _HOST_OF_ADDRESS.findall(data))
    elif isinstance(data, dict | list):
        for child in data.values() if isinstance(data, dict) else data:
            yield from _hosts_in(child)


def _summary(
    command: Command, reached: list[Command], hosts: set[str], files: list[Entry], notes: list[str]
) -> Summary:
    hosts = hosts | {host for each in reached for host in (each.site.name, *each.site.hosts)}
    steps = [step for each in reached for step in walk([each.steps, each.test])]
    return Summary(
        site=command.site.name,
        command=command.id,
        description=command.metadata["description"],
        sites=[command.site.name, *sorted(hosts - {command.site.name})],
        writes=commits(command),
        code=sorted({_CODE[step.verb.main.kind] for step in steps if step.verb.main.kind in _CODE}),
        uploadsFiles=any(step.verb.name == "upload" for step in steps),
        savesFiles=saves_files(command),
        files=list(map(str, files)),
        notes=notes,
    )
