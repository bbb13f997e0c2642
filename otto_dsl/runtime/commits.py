"""Which step changes the world, and how soon a site may be changed again."""

from __future__ import annotations

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from otto_dsl.deadline import Deadline
from otto_dsl.language.loader import AUTH_PAIR
from otto_dsl.language.program import Command, Site, Step, walk


def is_marked(step: Step) -> bool:
    """An expression counts as a mark: only the run can tell what it gives."""
    return bool(step.options.get("commit", False))


def presumes_commit(command: Command, caller_presumes: bool = True) -> bool:
    """Whether the command's first step that could change the world is taken as its commit."""
    if command.metadata.get("readOnly") or command.id in AUTH_PAIR:
        return False
    # A private command is part of its caller, whose marks cover it.
    if command.id.startswith("_") and not caller_presumes:
        return False
    return not _has_mark(command)


def _has_mark(command: Command) -> bool:
    return any(
        is_marked(step) or (_calls_private(step) and _has_mark(command.callees[step.main]))
        for step in walk(command.steps)
    )


def _calls_private(step: Step) -> bool:
    return step.verb.name == "call" and step.main.startswith("_")


def is_presumed_commit(step: Step) -> bool:
    """`commit: false` is the author's word that this step changes nothing."""
    return "commit" not in step.options and step.verb.may_change_world(step)


def may_commit(steps: list[Step], command: Command, presumes: bool) -> bool:
    for step in walk(steps):
        if is_marked(step) or (presumes and is_presumed_commit(step)):
            return True
        if step.verb.name == "call":
            callee = command.callees.get(step.main, command)
            if may_commit(callee.steps, callee, presumes_commit(callee, presumes)):
                return True
    return False


def commits(command: Command) -> bool:
    return may_commit(command.steps, command, presumes_commit(command))


class Pacer:
    """Keeps each site's `pace` between writes, over all runs."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._free_at: dict[str, float] = defaultdict(float)

    @contextmanager
    def turn(self, site: Site, deadline: Deadline) -> Iterator[None]:
        if not site.pace:
            yield
            return
        while (pause := self._take(site.name, site.pace)) > 0:
            deadline.sleep(pause)
        try:
            yield
        finally:
            self._free_at[site.name] = time.monotonic() + site.pace

    def _take(self, site: str, pace: float) -> float:
        """Take the site's turn and give 0, or give the seconds until it is free."""
        with self._lock:
            now = time.monotonic()
            if now < self._free_at[site]:
                return self._free_at[site] - now
            self._free_at[site] = now + pace
            return 0
