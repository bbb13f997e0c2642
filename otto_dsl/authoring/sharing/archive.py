"""The file that `otto export` writes: a zip of SITE/FILE entries, and a manifest that names the command."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model import folders
from otto_dsl.language.model.program import Command, walk
from otto_dsl.language.model.verb import Kind

SUFFIX = ".otto.zip"
VERSION = 1
MAX_FILES = 200
SITE_YAML = f"{folders.SITE_FILE}.yaml"
_MANIFEST = "otto.json"
_FILE_NAME = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)\.)(\w[\w.-]{0,100}\.yaml|hooks\.py)")


class Entry(NamedTuple):
    site: str
    name: str

    def __str__(self) -> str:
        return f"{self.site}/{self.name}"

    @property
    def is_valid(self) -> bool:
        """A valid entry can only name a file in a site's folder, on every system."""
        is_site = folders.is_site_name(self.site) and self.site == self.site.lower()
        return is_site and _FILE_NAME.fullmatch(self.name) is not None


class Archive(NamedTuple):
    main: Entry
    files: dict[Entry, str]

    def to_bytes(self) -> bytes:
        manifest = {"version": VERSION, "site": self.main.site, "command": Path(self.main.name).stem}
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_MANIFEST, json.dumps(manifest))
            for entry, text in self.files.items():
                archive.writestr(str(entry), text)
        return content.getvalue()


def entry_of(command: Command) -> Entry:
    return Entry(command.site.name, f"{command.id}.yaml")


def commands_reached(command: Command) -> list[Command]:
    """The command, and each that it needs, once."""
    reached = {command.file: command}
    for callee in command.callees.values():
        reached |= {each.file: each for each in commands_reached(callee)}
    return list(reached.values())


def kinds_of_steps(command: Command) -> Iterator[Kind]:
    return (step.verb.main.kind for step in walk([command.steps, command.test]))


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" or zipfile.is_zipfile(path)


def read(content: bytes) -> Archive:
    if len(content) > limits.IMPORT_BYTES:
        raise limits.exceeded("The file", limits.IMPORT_BYTES, "bytes")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            texts = _texts(archive)
        manifest = json.loads(texts.pop(_MANIFEST))
        version, main = manifest["version"], Entry(manifest["site"], f"{manifest['command']}.yaml")
        is_named = main.is_valid and main.name != SITE_YAML
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError):
        raise _invalid("The file is damaged, or is not a command that otto exported.") from None
    if version != VERSION:
        raise CommandError("invalid_archive", "A newer otto wrote this file.", hint="Update otto.")
    files = {Entry(*name.partition("/")[::2]): text for name, text in texts.items()}
    if wrong := next((str(each).rstrip("/") for each in files if not each.is_valid), None):
        raise _invalid(f'The file holds "{wrong}", which is not part of a command.')
    if not is_named or main not in files or len({str(each).lower() for each in files}) < len(files):
        raise _invalid("The file does not hold exactly the command that it names.")
    return Archive(main, files)


def _texts(archive: zipfile.ZipFile) -> dict[str, str]:
    """zipfile gives no more bytes than an entry states, so the stated sizes are a limit."""
    entries = [each for each in archive.infolist() if not each.filename.endswith("/")]
    if len(entries) > MAX_FILES:
        raise limits.exceeded("The file", MAX_FILES, "files")
    if sum(each.file_size for each in entries) > limits.IMPORT_BYTES:
        raise limits.exceeded("The file's content", limits.IMPORT_BYTES, "bytes")
    texts = {}
    for entry in entries:
        with archive.open(entry) as stream:
            texts[entry.filename] = stream.read(entry.file_size).decode("utf-8-sig")
    return texts


def portable_text(file: Path) -> str:
    """Without the line that names the schema, since that is a path on this computer."""
    return re.sub(r"(?m)^# yaml-language-server:.*\n?", "", file.read_text("utf-8-sig"))


def _invalid(message: str) -> CommandError:
    return CommandError("invalid_archive", message)
