"""Lengths of time: 500ms, 10s, 2m."""

import re

_SECONDS_IN = {"ms": 0.001, "s": 1, "sec": 1, "second": 1, "seconds": 1}
_SECONDS_IN |= {"m": 60, "min": 60, "minute": 60, "minutes": 60, "h": 3600, "hour": 3600, "hours": 3600}

PATTERN = rf"^([0-9]{{1,9}}(?:\.[0-9]+)?) ?({'|'.join(_SECONDS_IN)})$"
_DURATION = re.compile(PATTERN)


def is_duration(value: object) -> bool:
    return isinstance(value, str) and _DURATION.match(value) is not None


def seconds(duration: str) -> float:
    ((amount, unit),) = _DURATION.findall(duration)
    return float(amount) * _SECONDS_IN[unit]
