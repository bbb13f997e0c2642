"""How long a whole command may take."""

from __future__ import annotations

from otto_dsl.language.model.program import Command
from otto_dsl.steps.scope import Names

# Each wait has its own, much shorter, limit; this one only has to end a command that loops.
DEFAULT_MS = 600_000


def seconds_allowed(command: Command, inputs: Names, override_ms: float | None) -> float:
    if override_ms is not None:
        return override_ms / 1000
    policy = command.metadata.get("timeoutPolicy") or {}
    scaling = policy.get("scaling") or {}
    units = inputs.get(scaling.get("inputField", ""))
    if isinstance(units, list):
        units = len(units)
    if not isinstance(units, int | float):
        return float(policy.get("defaultMs", DEFAULT_MS)) / 1000
    scaled = scaling.get("baseMs", 0) + units * scaling.get("perUnitMs", 0)
    return float(min(max(scaled, scaling.get("minMs", 0)), scaling.get("maxMs", float("inf")))) / 1000
