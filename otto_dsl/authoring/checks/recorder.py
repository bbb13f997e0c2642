"""Making a check from a run on the real site. Nothing is saved until its recording is known to replay."""

import json
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from otto_dsl.authoring.checks.diff import differences
from otto_dsl.authoring.checks.loader import Check
from otto_dsl.authoring.checks.rules import broken_rules, rules_for
from otto_dsl.authoring.checks.runner import Performer
from otto_dsl.authoring.checks.schema import VERSION
from otto_dsl.authoring.codegen.yaml_writer import SCHEMA_LINE, to_yaml
from otto_dsl.core import atomic_write, private_files
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.folders import CHECKS_FOLDER

# In a recording, a secret is replaced by a stand-in that matches any value. So any will do for a replay.
_ANY_SECRET = {"string": "REDACTED", "number": "1", "boolean": "true", "array": "[]", "object": "{}"}


class _Recorded(NamedTuple):
    check: Check  # as it replays: without its secrets
    har: bytes
    result: Any
    unlike_live: list[str]


def new_check(command_file: Path, name: str, inputs: dict[str, str], auth_mode: str) -> Check:
    if not re.fullmatch(r"\w[\w.-]*", name):
        hint = "Use letters, digits and dashes, as in no-results."
        raise CommandError("invalid_usage", f'"{name}" cannot be the name of a check.', hint=hint)
    path, har, result = (
        command_file.parent / CHECKS_FOLDER / f"{name}.{end}" for end in ("yaml", "har", "json")
    )
    return Check(path, command_file, har, inputs, auth_mode=auth_mode, result_file=result)


def add(check: Check, performer: Performer, *, may_commit: bool) -> tuple[Check, list[str]]:
    """Write the check's three files. Gives the check as saved, and how its replay and live run differ."""
    recorded = _record(check, performer, may_commit)
    _save(recorded)
    saved = recorded.check
    keys = {
        "version": VERSION,
        "command": saved.command_file.stem,
        "input": saved.text_input,
        "authMode": saved.auth_mode if saved.auth_mode != "auto" else None,
        "dryRun": saved.dry_run,
        "recording": saved.recording.name,
        "result": saved.result_file and saved.result_file.name,
        "rules": None if saved.dry_run else rules_for(recorded.result),
    }
    text = to_yaml({key: value for key, value in keys.items() if value})
    _write(saved.path, text.removeprefix(SCHEMA_LINE).lstrip().encode())
    return saved, recorded.unlike_live


def record_again(check: Check, performer: Performer, *, may_commit: bool) -> list[str]:
    """Replace the recording and the result, unless the new result breaks rules: those are given."""
    recorded = _record(check, performer, may_commit and not check.dry_run)
    if recorded.check.dry_run and not check.dry_run:
        message = "This check's recording goes past the step that changes the site."
        raise CommandError("invalid_usage", message, hint="Add --commit to do that again, for real.")
    if not (broken := list(broken_rules(check.rules, recorded.result))):
        _save(recorded)
    return broken


def save_result(result: Any, file: Path) -> None:
    _write(file, (json.dumps(result, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace"))


def _record(check: Check, performer: Performer, may_commit: bool) -> _Recorded:
    kinds = performer.secret_inputs(check)
    with tempfile.TemporaryDirectory(prefix="otto-check-") as folder:
        har = Path(folder, check.recording.name)
        live = performer.live(check, may_commit=may_commit, record=har)
        for secrets in _stand_ins(check, kinds):
            public = replace(check, text_input=check.text_input | secrets, dry_run=live.stopped)
            try:
                result = performer.replay(replace(public, recording=har)).result
            except CommandError as error:
                failure = error
                continue
            # With secrets the two differ by design, and saying how would show them.
            return _Recorded(
                public, har.read_bytes(), result, [] if secrets else list(differences(live.result, result))
            )
    failure.message = f"The command ran on the site, but its recording does not replay. {failure.message}"
    failure.committed = may_commit
    raise failure


def _stand_ins(check: Check, kinds: dict[str, str]) -> Iterator[dict[str, str]]:
    """Values for the secret inputs. A page or a `pattern` may want the real form, as of a card number."""
    plain = {name: _ANY_SECRET[kind] for name, kind in kinds.items()}
    yield plain
    texts = {name: check.text_input.get(name) for name, kind in kinds.items() if kind == "string"}
    if formed := {name: _same_form(text) for name, text in texts.items() if text and re.search(r"\d", text)}:
        yield plain | formed


def _same_form(secret: str) -> str:
    return "".join(
        "1" if each.isdigit() else "X" if each.isupper() else "x" if each.isalpha() else each
        for each in secret
    )


def _save(recorded: _Recorded) -> None:
    private_files.write(recorded.check.recording, recorded.har)
    if recorded.check.result_file:
        save_result(recorded.result, recorded.check.result_file)


def _write(path: Path, content: bytes) -> None:
    with atomic_write.replacing(path) as file:
        file.write(content)
