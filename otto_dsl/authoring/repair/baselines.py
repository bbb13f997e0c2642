"""Baselines: what a command's targets matched while it worked, kept in the profile's private state folder."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from otto_dsl.core import private_files
from otto_dsl.core.settings import Settings
from otto_dsl.language.model.program import Command, Step, walk

# The snapshots in a baseline are part of this format.
VERSION = 1


@dataclass
class Baseline:
    file: str  # the command's
    saved_at: float
    inputs: dict[str, str]  # those that are not secret
    snapshots: dict[str, Any]  # by the step's signature


def signatures(command: Command) -> dict[Step, str]:
    """A name for each step that stays when other steps, comments or the file's name are changed."""
    seen: Counter[str] = Counter()
    names = {}
    for each in (command, *command.callees.values()):
        for step in walk(each.steps):
            written = json.dumps([step.verb.name, step.main, step.options.get("on")], default=repr)
            seen[written] += 1
            names[step] = _digest(f"{written} {seen[written]}")
    return names


def save(settings: Settings, command: Command, baseline: Baseline) -> None:
    path = _path(settings, command)
    stored = {
        "version": VERSION,
        "file": baseline.file,
        "savedAt": baseline.saved_at,
        "inputs": baseline.inputs,
        "snapshots": baseline.snapshots,
    }
    private_files.make_folder(path.parent)
    private_files.write(path, json.dumps(stored).encode())


def load(settings: Settings, command: Command) -> Baseline | None:
    """The command's own, or the one that it had before its file was moved, renamed or copied."""
    own = _path(settings, command)
    steps = set(signatures(command).values())
    if (baseline := _read(own)) and steps & baseline.snapshots.keys():
        return baseline
    others = [
        each
        for each in filter(None, map(_read, own.parent.glob("*.json")))
        if each.snapshots.keys() <= steps
        and (Path(each.file).name == command.file.name or not Path(each.file).exists())
    ]
    return max(others, key=lambda each: each.saved_at, default=None)


def _read(path: Path) -> Baseline | None:
    """One that is damaged, or from a newer otto, counts as none: repair then asks for an example."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] != VERSION:
            return None
        return Baseline(
            str(stored["file"]), float(stored["savedAt"]), dict(stored["inputs"]), dict(stored["snapshots"])
        )
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _path(settings: Settings, command: Command) -> Path:
    name = _digest(str(command.file.resolve()))
    return settings.state_folder / "baselines" / _digest(command.site.name) / f"{name}.json"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
