"""Finding and reading check files."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from otto_dsl.authoring.checks.rules import Rule
from otto_dsl.authoring.checks.schema import CHECK, RULE, VERSION, check_schema
from otto_dsl.core.errors import CommandError
from otto_dsl.language.compiler import scalars
from otto_dsl.language.compiler.context import Reader
from otto_dsl.language.compiler.dispatch import FORMS, mapping_of
from otto_dsl.language.compiler.schema_check import SchemaCheck
from otto_dsl.language.expressions.located import Located
from otto_dsl.language.model import folders
from otto_dsl.language.source.diagnostics import errors_in
from otto_dsl.language.source.document import Document
from otto_dsl.language.source.nodes import Node

_SCHEMA = SchemaCheck(check_schema())


@dataclass
class Check:
    path: Path
    command_file: Path
    recording: Path
    text_input: dict[str, str] = field(default_factory=dict)  # read as each field's declared type
    input: dict[str, object] = field(default_factory=dict)  # lists and mappings
    auth_mode: str = "auto"
    dry_run: bool = False
    result_file: Path | None = None
    error: str | None = None
    rules: dict[str, Rule] = field(default_factory=dict)

    def payload(self) -> dict[str, object]:
        """The fields of an action that say what to run."""
        inputs = {"input": self.input, "textInput": self.text_input}
        return {"file": str(self.command_file), "authMode": self.auth_mode, **inputs}


def find_checks(paths: Iterable[Path]) -> list[Path]:
    """The checks that each path means: itself, a command file's own, or all under a folder."""
    found: list[Path] = []
    for path in (Path(os.path.abspath(each)) for each in paths):
        if path.is_dir():
            found += _under(path)
        elif not path.exists():
            raise CommandError("no_checks", f"There is no file or folder {path}.", hint="Check its name.")
        elif path.parent.name == folders.CHECKS_FOLDER:
            found.append(path)
        else:
            found += _files_of(path)
    return list(dict.fromkeys(found))


def checks_of(command_file: Path) -> list[Check]:
    return [load_check(path) for path in _files_of(command_file)]


def load_check(path: Path) -> Check:
    reader = _reader(path)
    root = reader.document.root
    keys = _read_keys(reader, root) if root else {}
    _SCHEMA.validate(reader.document)
    if errors := errors_in(reader.document.problems):
        first = errors[0]
        raise CommandError("invalid_check", first.message, hint=first.hint, source=first.source)
    inputs = keys.get("input", {})
    return Check(
        path=path,
        command_file=_command_file(path, keys["command"]),
        recording=path.parent / keys["recording"],
        text_input={name: value for name, value in inputs.items() if isinstance(value, str)},
        input={name: value for name, value in inputs.items() if isinstance(value, list | dict)},
        auth_mode=keys.get("authMode", "auto"),
        dry_run=keys.get("dryRun", False),
        result_file=path.parent / keys["result"] if "result" in keys else None,
        error=keys.get("error"),
        rules=keys.get("rules", {}),
    )


def _under(folder: Path) -> list[Path]:
    found = []
    for parent, children, _ in os.walk(folder):
        children[:] = sorted(name for name in children if name[0] != "." and name != "node_modules")
        if Path(parent).name == folders.CHECKS_FOLDER:
            found += folders.yaml_files(Path(parent))
    return found


def _files_of(command_file: Path) -> list[Path]:
    """A file that does not say which command it is for counts too, so that its error is reported."""

    def command_of(path: Path) -> Any:
        root = _reader(path).document.root
        return root.value["command"].value if root and "command" in root.keys else command_file.stem

    beside = folders.yaml_files(command_file.parent / folders.CHECKS_FOLDER)
    return [path for path in beside if command_of(path) == command_file.stem]


def _command_file(check: Path, command: str) -> Path:
    site_folder = check.parent.parent
    return folders.command_files([site_folder]).get(command, site_folder / f"{command}.yaml")


def _reader(path: Path) -> Reader:
    content = folders.read_file(path)
    if not isinstance(content, bytes):
        raise CommandError("invalid_check", f"{path} cannot be read: {content or 'there is no such file'}.")
    return Reader(Document(content, str(path)), _FORMS, {})


def _read_keys(reader: Reader, root: Node) -> dict[str, Any]:
    version = root.value["version"] if "version" in root.keys else None
    if version and version.value != str(VERSION):
        message = f"This otto reads checks of version {VERSION} only"
        reader.report(version, "invalid_value", message, "Upgrade otto, or add the check again.")
        return {}
    known = reader.known_entries(root, "the file", "A check", CHECK["properties"], CHECK["required"])
    keys = {key: reader.follow(CHECK["properties"][key], node, key) for key, node in known.items()}
    for key in ("recording", "result"):
        # --update writes these files, so a check must not be able to name any other.
        suffix = ".har" if key == "recording" else ".json"
        if (name := keys.get(key)) and (Path(name).name != name or not name.endswith(suffix)):
            reader.wrong_kind(known[key], key, f"the name of a {suffix} file in this folder")
    if "error" in keys and keys.keys() & {"result", "rules"}:
        hint = "Keep `error`, or `result` and `rules`."
        reader.report(root.keys["error"], "invalid_value", "A command that fails has no result", hint)
    return keys


def _input(reader: Reader, node: Node, name: str) -> Any:
    return node.value if isinstance(node.value, str) and not node.is_null else node.data()


def _rule(reader: Reader, node: Node, name: str) -> Located:
    return reader.record(node, name, RULE["properties"])


_FORMS = FORMS | {
    "number": scalars.number,
    "inputs": mapping_of(_input),
    "rules": mapping_of(_rule),
    "patterns": mapping_of(FORMS["literal_pattern"]),
}
