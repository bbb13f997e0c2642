"""Lengths of time: 500ms, 10s, 2m."""

import re

_SECONDS_IN = {
    "ms": 0.001,
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hour", "hours"), 3600),
}

PATTERN = rf"^([0-9]{{1,9}}(?:\.[0-9]+)?) ?({'|'.join(_SECONDS_IN)})$"
_DURATION = re.compile(PATTERN)


def is_duration(value: object) -> bool:
    return isinstance(value, str) and _DURATION.match(value) is not None


def seconds(duration: str) -> float:
    ((amount, unit),) = _DURATION.findall(duration)
    return float(amount) * _SECONDS_IN[unit]
