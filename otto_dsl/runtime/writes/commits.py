"""What a command's file says about its commit. tracker.py observes the rest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from otto_dsl.language.library.loader import AUTH_PAIR
from otto_dsl.language.model.program import Command, Step, walk
from otto_dsl.language.model.verb import Effect, Kind


class Policy(NamedTuple):
    """How the steps of a command are taken, unless they are marked."""

    # They change nothing, whatever they send.
    is_read_only: bool = False
    # No step is marked, so a step that could change the site is presumed to.
    presumes: bool = True

    def inside(self, command: Command) -> Policy:
        if command.metadata.get("readOnly") or command.id in AUTH_PAIR:
            return READ_ONLY
        # A private command is part of its caller, whose marks cover it.
        if command.id.startswith("_") and not self.presumes:
            return self
        return Policy(presumes=not _has_mark(command))


READ_ONLY = Policy(is_read_only=True, presumes=False)


def is_marked(step: Step) -> bool:
    """An expression counts as a mark: only the run can tell what it gives."""
    return bool(step.options.get("commit", False))


def _has_mark(command: Command) -> bool:
    return any(
        is_marked(step) or (_calls_private(step) and _has_mark(command.callees[step.main]))
        for step in walk(command.steps)
    )


def _calls_private(step: Step) -> bool:
    return step.verb.main.kind is Kind.COMMAND and step.main.startswith("_")


def may_commit(steps: list[Step], command: Command, policy: Policy) -> bool:
    return any(
        is_marked(step) or (not own.is_read_only and step.verb.effect(step) is not Effect.NONE)
        for step, own in _reached(steps, command, policy)
    )


def commits(command: Command) -> bool:
    return may_commit(command.steps, command, Policy().inside(command))


def saves_files(command: Command) -> bool:
    return any(step.verb.saves_files for step, _ in _reached(command.steps, command, Policy()))


def has_own_codes(command: Command) -> bool:
    """Whether the command may look at a refusal itself: it names an error code, or has a hook."""
    steps = _reached(command.steps, command, Policy())
    return any(step.verb.main.kind in (Kind.NAME, Kind.HOOK) or "error" in step.options for step, _ in steps)


def _reached(steps: list[Step], command: Command, policy: Policy) -> Iterator[tuple[Step, Policy]]:
    """Each step, with those of the commands that it calls."""
    read_only = {
        inner for step in walk(steps) if step.options.get("readOnly") is True for inner in walk(step)
    }
    for step in walk(steps):
        own = READ_ONLY if step in read_only else policy
        yield step, own
        if step.verb.main.kind is Kind.COMMAND:
            callee = command.callees.get(step.main, command)
            yield from _reached(callee.steps, callee, own.inside(callee))
