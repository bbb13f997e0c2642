"""What a result cannot show by itself, for a caller that compares it with another."""

from typing import Any

from otto_dsl.core.messages import ResultFactsEvent
from otto_dsl.language.values.dates import RelativeTime
from otto_dsl.runtime.state import RunState


def facts_of(state: RunState) -> ResultFactsEvent:
    longest = state.output.longest_limited
    relative_times: set[str] = set()
    pending: list[Any] = [state.result]
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
        elif isinstance(value, RelativeTime):
            relative_times.add(value)
    return {
        "type": "resultFacts",
        "limit": len(longest) or None,
        "lastRow": longest[-1] if longest else None,
        "relativeTimes": list(relative_times),
    }
