"""Results that were stored when every date had a time, before recordings named their time zone."""

import re
from pathlib import Path
from typing import Any

from otto_dsl.browser.har import format as har_format
from otto_dsl.language.values import zones

# In the name of a file, each colon became an underscore.
_TIME_OF_DAY = re.compile(r"(?<=\d{4}-\d\d-\d\d)T\d\d[:_]\d\d[:_]\d\dZ")


def migrated(stored: Any, result: Any, recording: Path) -> Any:
    """The stored result, with a day in place of each moment for which `result` has that day alone."""
    if stored == result or zones.name_of(har_format.read(recording).now):
        return stored
    return _with_days(stored, result)


def _with_days(stored: Any, result: Any) -> Any:
    if isinstance(stored, dict) and isinstance(result, dict):
        return {key: _with_days(value, result.get(key)) for key, value in stored.items()}
    if isinstance(stored, list) and isinstance(result, list):
        return [*map(_with_days, stored, result), *stored[len(result) :]]
    return result if isinstance(stored, str) and _TIME_OF_DAY.sub("", stored) == result else stored
