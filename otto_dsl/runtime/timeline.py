"""The steps that a run took, kept for its report."""

import time
from collections import deque
from dataclasses import dataclass, field

from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.language.model.program import Step

_MAX_STEPS = 300


@dataclass
class StepRecord:
    step: Step
    depth: int
    started: float = field(default_factory=time.monotonic)
    seconds: float = 0
    outcome: str = "failed"  # until the step says otherwise: done, skipped, ignored
    screenshot: bytes | None = None


class Timeline:
    def __init__(self) -> None:
        self.entries: deque[StepRecord] = deque(maxlen=_MAX_STEPS)
        self.total = 0
        self.failed_in: Tab | None = None

    def begin(self, step: Step, depth: int) -> StepRecord:
        entry = StepRecord(step, depth)
        self.entries.append(entry)
        self.total += 1
        return entry
