"""Packing a command. Checks, recordings, baselines and the browser's profile are never read."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from otto_dsl.authoring.codegen import text_edits
from otto_dsl.authoring.sharing import archive
from otto_dsl.authoring.sharing.archive import SITE_YAML, Archive, Entry
from otto_dsl.browser.network.redaction import is_secret_header
from otto_dsl.core.errors import CommandError
from otto_dsl.core.url_passwords import hide_passwords
from otto_dsl.language.model import folders
from otto_dsl.language.model.bundled import COMMANDS
from otto_dsl.language.model.program import Command
from otto_dsl.language.model.verb import Kind
from otto_dsl.language.source.document import Document
from otto_dsl.language.source.nodes import Node


def export(command: Command, roots: Sequence[Path], warn: Callable[[str], object]) -> Archive:
    """What comes with otto is left out, except for the command itself."""
    files: dict[Entry, str] = {}
    for each in archive.commands_reached(command):
        if each is command or not _is_bundled(each.file):
            files[archive.entry_of(each)] = _without_secret_defaults(_text_of(each.file), each, warn)
        if each.hooks_file and Kind.HOOK in archive.kinds_of_steps(each) and not _is_bundled(each.hooks_file):
            files[Entry(each.site.name, folders.HOOKS_FILE)] = each.hooks_file.read_text("utf-8-sig")
        if settings := _site_settings(each, roots):
            files[Entry(each.site.name, SITE_YAML)] = settings
    if wrong := next((each for each in files if not each.is_valid), None):
        hint = "Rename the file, with only letters, digits and dashes."
        raise CommandError(
            "invalid_usage", f'"{wrong.name}" is not a name that every computer takes.', hint=hint
        )
    return Archive(archive.entry_of(command), files)


def _is_bundled(file: Path) -> bool:
    return file.is_relative_to(COMMANDS)


def _site_settings(command: Command, roots: Sequence[Path]) -> str:
    """The user's site.yaml files as one. As in a run, the first that has a key wins."""
    name, own = command.site.name, command.file.parent
    known = folders.site_folders(roots).get(name, [])
    among = [own, *known] if own.name.lower() == name and own not in known else known
    files = (
        file for folder in among for file in folders.yaml_files(folder) if file.stem == folders.SITE_FILE
    )
    texts = [_text_of(file) for file in files if not _is_bundled(file)]
    merged, *lower = [text for text in texts if text_edits.parse(text).keys] or [""]
    for text in lower:
        root = text_edits.parse(text)
        for key in root.keys:
            upper = text_edits.parse(merged).at(key)
            if not upper:
                merged = text_edits.set_entry(merged, (), key, text_edits.written(text, root.value[key]))
            elif key in ("shapes", "aliases"):
                for inner in root.value[key].keys.keys() - upper.keys.keys():
                    value = text_edits.written(text, root.value[key].value[inner])
                    merged = text_edits.set_entry(merged, (key,), inner, value)
    return merged


def _without_secret_defaults(text: str, command: Command, warn: Callable[[str], object]) -> str:
    for index, field in enumerate(command.input_fields or ()):
        if field.get("secret") and "default" in field:
            text = text_edits.remove_entry(text, ("inputFields", index), "default")
            warn(f'The default of the secret input "{field["name"]}" was left out.')
    return text


def _text_of(file: Path) -> str:
    document = Document(file.read_bytes(), str(file))
    for node in _credentials(document.root) if document.root else ():
        line = document.source(node).line
        raise CommandError(
            "invalid_command",
            f"Nothing was exported, because line {line} of {file.name} seems to hold a password or a token.",
            hint="Make it an input with `secret: true`, so that each person gives their own.",
        )
    return archive.portable_text(file)


def _credentials(node: Node) -> Iterator[Node]:
    """Passwords in addresses, and login headers that are written out."""
    if isinstance(node.value, str):
        if "${{" not in node.value and hide_passwords(node.value) != node.value:
            yield node
        return
    for name in (headers := node.at("headers") or Node("", 0, 0)).keys:
        if is_secret_header(name) and "${{" not in str(headers.value[name].data()):
            yield headers.value[name]
    for child in node.value.values() if isinstance(node.value, dict) else node.value:
        yield from _credentials(child)
