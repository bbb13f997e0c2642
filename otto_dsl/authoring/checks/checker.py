"""Running checks, and judging what they give."""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from otto_dsl.authoring.checks import recorder
from otto_dsl.authoring.checks.diff import differences
from otto_dsl.authoring.checks.loader import Check, load_check
from otto_dsl.authoring.checks.migration import migrated
from otto_dsl.authoring.checks.outcomes import Outcome
from otto_dsl.authoring.checks.rules import broken_rules
from otto_dsl.authoring.checks.runner import Performer
from otto_dsl.core.errors import CommandError

_NO_FILE: Any = object()


@dataclass
class Checker:
    performer: Performer
    live: bool = False
    update: bool = False  # with `live`, the recording is made again too
    may_commit: bool = False
    inputs: dict[str, str] = field(default_factory=dict)  # for live runs, in place of a check's own

    def outcomes(self, paths: list[Path], at_once: int) -> Iterator[Outcome]:
        """In the order of `paths`."""
        if self.live:
            yield from map(self._outcome, paths)
            return
        with ThreadPoolExecutor(at_once) as pool:
            try:
                yield from pool.map(self._outcome, paths)
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
                self.performer.cancel()

    def _outcome(self, path: Path) -> Outcome:
        outcome, started = Outcome(path), time.monotonic()
        try:
            check = load_check(path)
            (self._on_site if self.live else self._on_recording)(check, outcome)
        except CommandError as error:
            if error.code == "cancelled":
                raise
            outcome.error = error
        outcome.seconds = time.monotonic() - started
        return outcome

    def _on_recording(self, check: Check, outcome: Outcome) -> None:
        try:
            result = self.performer.replay(check).result
        except CommandError as error:
            if error.code == check.error:
                return
            raise
        if check.error:
            outcome.faults.append(f"The command succeeded, and must fail with {check.error}")
        outcome.faults += broken_rules(check.rules, result)
        if not check.result_file:
            return
        expected = _expected(check.result_file)
        if expected is _NO_FILE:
            changes = [f"{check.result_file.name} is missing, or is not JSON"]
        else:
            changes = list(differences(migrated(expected, result, check.recording), result))
        outcome.result_changed = bool(changes) and not outcome.failed
        if outcome.result_changed and self.update:
            recorder.save_result(result, check.result_file)
            outcome.success, outcome.note = "updated", _summary(changes)
        else:
            outcome.faults += changes

    def _on_site(self, check: Check, outcome: Outcome) -> None:
        if check.error:
            outcome.success, outcome.note = (
                "skipped",
                "It tests a failure that happens only in its recording.",
            )
            return
        if missing := [name for name in self.performer.secret_inputs(check) if name not in self.inputs]:
            message = f'The check does not keep the secret input "{missing[0]}".'
            raise CommandError("missing_command_input", message, hint=f"Add {missing[0]}:ask to this line.")
        check.text_input |= {name: value for name, value in self.inputs.items() if name in check.text_input}
        if self.update:
            outcome.faults += recorder.record_again(check, self.performer, may_commit=self.may_commit)
            outcome.success = "updated"
            return
        result, stopped = self.performer.live(check)
        if stopped:
            outcome.note = "It ran as far as the step that changes the site."
        else:
            outcome.faults += broken_rules(check.rules, result)


def _expected(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError):
        return _NO_FILE


def _summary(changes: list[str]) -> str:
    return changes[0] + (f" (and {len(changes) - 1} more)" if len(changes) > 1 else "")
