"""Loads a command with all that it depends on: its site.yaml, the commands that it calls, and its hooks."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from otto_dsl.core import limits
from otto_dsl.core.errors import Source
from otto_dsl.language.compiler import command as compiler
from otto_dsl.language.compiler import references
from otto_dsl.language.compiler.context import Reader
from otto_dsl.language.compiler.dispatch import FORMS
from otto_dsl.language.compiler.hook_signatures import read_hooks
from otto_dsl.language.compiler.schema_check import SchemaCheck
from otto_dsl.language.model import folders, schema
from otto_dsl.language.model.program import Command, Site
from otto_dsl.language.model.verb import Kind, Verb, Verbs
from otto_dsl.language.source.diagnostics import Problem, errors_in
from otto_dsl.language.source.document import Document
from otto_dsl.language.source.nodes import Node

AUTH_PAIR = ("checkLogin", "gotoLogin")
_OWN_STEPS = "execute"

Folders = tuple[Path, ...]


class Loaded(NamedTuple):
    command: Command | None  # None if there are errors
    problems: list[Problem]  # its own, and the errors of what it depends on


_SITE_SCHEMA = SchemaCheck(schema.site_schema())


class Loader:
    """Reads each file once. `files` has their contents, so that a cache can tell when one changes."""

    def __init__(
        self, roots: Sequence[Path], verbs: Verbs, unsaved: Mapping[Path, bytes] | None = None
    ) -> None:
        self.sites = folders.site_folders(roots)
        self.files: dict[Path, bytes | str | None] = dict(unsaved or {})
        self._verbs = verbs
        self._commands: dict[tuple[Path, Folders], Loaded] = {}
        self._site_files: dict[tuple[str, Folders], tuple[Site, list[Problem]]] = {}
        self._callers: list[Path] = []

    def folders_of(self, name: str, own: Path | None = None) -> Folders:
        """Where the site's files are looked up, for a file in the folder `own`."""
        known = tuple(self.sites.get(name, ()))
        return known if own is None or own in known or own.name.lower() != name else (own, *known)

    def find(self, stem: str, among: Folders) -> Path | None:
        files = (folder / f"{stem}{suffix}" for folder in among for suffix in folders.SUFFIXES)
        return next((file for file in files if self._read(file) is not None), None)

    def site(self, name: str, among: Folders) -> tuple[Site, list[Problem]]:
        if (name, among) not in self._site_files:
            site, problems = compiler.bare_site(name, next(iter(among), None)), []
            for folder in reversed(among):
                file = self.find(folders.SITE_FILE, (folder,))
                reader = self._reader(file) if file else None
                if reader and reader.document.root:
                    site = compiler.compile_site(reader, reader.document.root, site)
                    self._check_aliases(reader, reader.document.root, among)
                    _SITE_SCHEMA.validate(reader.document)
                problems += reader.document.problems if reader else []
            self._site_files[name, among] = site, problems
        return self._site_files[name, among]

    def command(self, file: Path, among: Folders = ()) -> Loaded:
        """`among` is given for a command that is reached through its site; a file by path finds its own."""
        if (file, among) not in self._commands:
            self._callers.append(file)
            self._commands[file, among] = self._load(file, among)
            self._callers.pop()
        return self._commands[file, among]

    def _read(self, file: Path) -> bytes | str | None:
        if file not in self.files:
            self.files[file] = folders.read_file(file)
        return self.files[file]

    def _reader(self, file: Path) -> Reader:
        content = self._read(file)
        document = Document(content if isinstance(content, bytes) else b"", str(file))
        if not isinstance(content, bytes):
            document.root = None
            message = f"The file cannot be read: {content}" if content else "There is no such file"
            document.report(Source(str(file), 1, 1), "unreadable_file", message, "Check its name and folder.")
        return Reader(document, FORMS, self._verbs)

    def _load(self, file: Path, among: Folders) -> Loaded:
        reader = self._reader(file)
        document, root = reader.document, reader.document.root
        if root is None:
            return Loaded(None, document.problems)
        name = self._site_name(reader, root, file)
        among = among or self.folders_of(name, file.parent)
        site, inherited = self.site(name, among)
        command = compiler.compile_command(reader, root, site, file)
        if name:
            references.check_addresses(reader, command.site)
        else:
            _report_missing_site(reader, root)
        inherited = [*inherited, *self._link(reader, root, command, among)]
        _command_schema(*self._verbs.values()).validate(document)
        problems = list(dict.fromkeys([*sorted(document.problems, key=_place), *errors_in(inherited)]))
        return Loaded(None if errors_in(problems) else command, problems)

    def _site_name(self, reader: Reader, root: Node, file: Path) -> str:
        folder = file.parent.name.lower()
        stated = root.at("site")
        if stated is None or not isinstance(stated.value, str) or not folders.is_site_name(stated.value):
            return folder if folders.is_site_name(folder) else ""
        if stated.value.lower() != folder and file.parent in self.sites.get(folder, ()):
            hint = f"Remove this line, or move the file to a folder called {stated.value}."
            reader.report(stated, "invalid_value", f"The file is in the folder of {folder}", hint)
        return stated.value.lower()

    def _link(self, reader: Reader, root: Node, command: Command, among: Folders) -> list[Problem]:
        problems: list[Problem] = []
        own = [command.file.parent] if command.file.parent in among else []
        hooks_files = (folder / folders.HOOKS_FILE for folder in (*own, *among))
        command.hooks_file = next((file for file in hooks_files if self._read(file) is not None), None)
        for reference in reader.references:
            step = reference.step
            if step.verb.main.kind is Kind.HOOK:
                code = self._read(command.hooks_file) if command.hooks_file else None
                hooks = read_hooks(code, str(command.hooks_file)) if isinstance(code, bytes) else None
                problems += [hooks.problem] if hooks and hooks.problem else []
                references.check_hook(reader, reference, hooks)
            elif step.main != _OWN_STEPS or not reference.in_test:
                problems += self._add_callee(reader, reference.place, step.main, command, among)
                if step.main in command.callees:
                    references.check_call(reader, reference, command.callees[step.main])
        for name in AUTH_PAIR if command.metadata.get("requiresAuth") else ():
            problems += self._add_callee(reader, root.keys["requiresAuth"], name, command, among)
        return problems

    def _add_callee(
        self, reader: Reader, place: Node, name: str, command: Command, among: Folders
    ) -> list[Problem]:
        site, command_id = folders.split_call(name, command.site.name)
        if is_elsewhere := site != command.site.name:
            beside = command.file.parent.parent / site
            among = self.folders_of(
                site, beside if command.file.parent in among and beside.is_dir() else None
            )
        file = self.find(command_id, among) if command_id != folders.SITE_FILE else None
        if is_elsewhere and not among:
            hint = reader.suggest(site, self.sites, "The sites are")
            reader.report(place, "unknown_command", f'There are no commands for "{site}"', hint)
        elif folders.is_private(command_id) and command_id != name:
            hint = f"Only a command of {site} can call it, as `call: {command_id}`."
            reader.report(place, "unknown_command", f"{command_id} is private", hint)
        elif file is None:
            _report_unknown_command(reader, place, name, among)
        elif file in self._callers:
            cycle = " → ".join(each.stem for each in [*self._callers[self._callers.index(file) :], file])
            hint = "Put the shared steps in a third command, or loop with `repeat`."
            hint = "Remove `requiresAuth`." if place.value == "requiresAuth" else hint
            reader.report(place, "call_cycle", f"These commands call each other without end: {cycle}", hint)
        elif len(self._callers) > limits.CALL_DEPTH:
            error = limits.exceeded("The chain of calls", limits.CALL_DEPTH, "commands")
            reader.report(place, error.code, error.message, error.hint)
        else:
            callee, problems = self.command(file, among)
            command.callees |= {name: callee} if callee else {}
            return problems
        return []

    def _check_aliases(self, reader: Reader, root: Node, among: Folders) -> None:
        aliases = root.at("aliases") or Node("", 0, 0)
        for node in (aliases.value[key] for key in aliases.keys):
            if isinstance(node.value, str) and node.value and node.value not in folders.command_files(among):
                _report_unknown_command(reader, node, node.value, among)


@cache
def _command_schema(*verbs: Verb) -> SchemaCheck:
    return SchemaCheck(schema.command_schema({verb.name: verb for verb in verbs}))


def _place(problem: Problem) -> tuple[int, int]:
    return problem.source.line, problem.source.column


def _report_unknown_command(reader: Reader, place: Node, name: str, among: Folders) -> None:
    site, command_id = folders.split_call(name, "The site")
    if place.value != name:
        hint = f"Put {name}.yaml in the site's folder, with this file. See docs/reference/language.md."
    elif name == _OWN_STEPS:
        hint = "`execute` runs the command's own steps, and works only under `test`."
    elif among:
        hint = reader.suggest(command_id, folders.command_files(among), "Its commands are")
    else:
        hint = "Put both files in a folder that is named after the site."
    reader.report(place, "unknown_command", f'{site} has no command called "{command_id}"', hint)


def _report_missing_site(reader: Reader, root: Node) -> None:
    if root.keys and "site" not in root.keys:
        hosts = (re.match(r"https?://(?:www\.)?([\w.-]+)", address) for address, _ in reader.addresses)
        host = next((found[1] for found in hosts if found), "shop.example")
        hint = f"Add the line `site: {host}`, or move the file to a folder called {host}."
        reader.report(
            next(iter(root.keys.values())), "missing_key", "The file does not say which site it is for", hint
        )
