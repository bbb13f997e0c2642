"""What `repair` compares the site with: a command's check, or its baseline."""

from typing import NamedTuple

from otto_dsl.authoring.checks.loader import Check, checks_of
from otto_dsl.authoring.checks.runner import Ask
from otto_dsl.authoring.repair import baselines
from otto_dsl.authoring.repair.proposal import remember
from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings
from otto_dsl.language.model.program import Command


class EarlierRun(NamedTuple):
    run: dict[str, object]
    inputs: dict[str, str]
    snapshots: dict[str, object]


def earlier_run(ask: Ask, settings: Settings, command: Command, check_name: str | None = None) -> EarlierRun:
    """From the check that is named, or else from the newer of the command's check and its baseline."""
    check = _check_for(command, check_name)
    baseline = None if check_name else baselines.load(settings, command)
    recorded_at = check.recording.stat().st_mtime if check and check.recording.exists() else 0
    if check and not (baseline and baseline.saved_at > recorded_at):
        return EarlierRun(check.payload(), check.text_input, remember(ask, check))
    run: dict[str, object] = {"file": str(command.file.absolute())}
    return EarlierRun(run, baseline.inputs, baseline.snapshots) if baseline else EarlierRun(run, {}, {})


def _check_for(command: Command, name: str | None) -> Check | None:
    checks = {check.path.stem: check for check in checks_of(command.file) if not check.error}
    if name and name not in checks:
        hint = f"It has {', '.join(checks) or 'none'}."
        raise CommandError("invalid_usage", f'{command.id} has no check called "{name}".', hint=hint)
    return checks.get(name or command.id) or next(iter(checks.values()), None)
