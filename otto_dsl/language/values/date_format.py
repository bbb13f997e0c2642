"""strftime that is the same on every system. Windows refuses `%-d`, and macOS does not know `%P`."""

import re
from datetime import date, datetime, time

_DIRECTIVE = re.compile(r"%(?P<flags>[-_0^#]*)(?P<width>\d{0,2})[EO]?(?P<letter>:z|.)", re.DOTALL)
# Every C library has these.
_PORTABLE = "aAbBdfHIjmMpSUwWyYzZ%"
_COMPOSED = {
    "c": "%a %b %e %H:%M:%S %Y",
    "D": "%m/%d/%y",
    "F": "%Y-%m-%d",
    "h": "%b",
    "n": "\n",
    "r": "%I:%M:%S %p",
    "R": "%H:%M",
    "t": "\t",
    "T": "%H:%M:%S",
    "x": "%m/%d/%y",
    "X": "%H:%M:%S",
}
_PADDED_WITH_SPACES = {"e": "%d", "k": "%H", "l": "%I"}


def format_date(value: date, format: str) -> str:
    """As GNU's strftime writes it. A directive that is not known stays as it is."""
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    return _DIRECTIVE.sub(lambda directive: _written(moment, directive), format)


def _written(moment: datetime, directive: re.Match[str]) -> str:
    flags, letter = directive["flags"], directive["letter"]
    text = _plain(moment, letter)
    if text is None:
        return directive[0]
    width, padding = int(directive["width"] or 0), "0" if "0" in flags else " "
    if text.isdigit() and letter != "f":
        # `#` is how Windows writes `-`.
        width = 0 if "-" in flags or "#" in flags else max(width, len(text))
        padding = " " if "_" in flags else padding if letter in _PADDED_WITH_SPACES else "0"
        text = str(int(text))
    return (text.upper() if "^" in flags else text).rjust(width, padding)


def _plain(moment: datetime, letter: str) -> str | None:
    if letter in _COMPOSED:
        return format_date(moment, _COMPOSED[letter])
    if letter in _PORTABLE or letter in _PADDED_WITH_SPACES:
        return moment.strftime(_PADDED_WITH_SPACES.get(letter, f"%{letter}"))
    if letter == "s":
        return str(int(moment.timestamp()))
    year, week, weekday = moment.isocalendar()
    return {
        "C": f"{moment.year // 100:02}",
        "g": f"{year % 100:02}",
        "G": str(year),
        "P": "am" if moment.hour < 12 else "pm",
        "u": str(weekday),
        "V": f"{week:02}",
        ":z": moment.isoformat(timespec="seconds")[19:],
    }.get(letter)
