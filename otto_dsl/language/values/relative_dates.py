"""English for a time from now: "3h", "2 days ago", "in 1 hour 5 minutes", "last month"."""

import calendar
import re
from datetime import UTC, datetime, timedelta

# Months and seconds.
UNITS = {
    spelling: unit
    for unit, spellings in {
        (0, 1): "s sec secs second seconds",
        (0, 60): "m min mins minute minutes",
        (0, 3600): "h hr hrs hour hours",
        (0, 86400): "d day days",
        (0, 7 * 86400): "w wk wks week weeks",
        (1, 0): "mo mos month months",
        (12, 0): "y yr yrs year years",
        (120, 0): "decade decades",
    }.items()
    for spelling in spellings.split()
}
_AMOUNT = re.compile(
    rf"(\d{{1,4}}(?:\.\d+)?|\ban? |\bone |\blast |\bnext |\bthis ) ?({'|'.join(UNITS)})\b\.?"
)
_RELATIVE = re.compile(
    rf"(?P<label>\D*?)(?P<amounts>(?:{_AMOUNT.pattern}(?:,? (?:and |ago |in )?)?)+?)"
    r"(?P<end> ?ago\b[^\d•·|]*| ?(?:from now|later|left|in))?(?: ?[•·|].*)?"
)
_AHEAD = re.compile(r"\b(in (about |over |under )?(\d|an? |one )|in$|next|from now|later$|left$)|^\+")


class RelativeMoment(datetime):
    """A moment that depends on when its text was read."""


def read(text: str, now: datetime) -> datetime | None:
    """The text is in lower case. The moment is in UTC."""
    now = RelativeMoment.combine(now.date(), now.timetz())  # what is worked out from it keeps its class
    if text in ("now", "just now", "a few seconds ago", "moments ago"):
        return now.astimezone(UTC)
    found = _RELATIVE.fullmatch(text)
    if not found:
        return None
    said = text[: max(found.end("amounts"), found.end("end"))]
    is_ahead, is_past = _AHEAD.search(said), re.search(r"(?<![a-z])ago\b|^-\d", said)
    # Without "ago" or "in", a word that otto does not know may be either, in another language.
    is_bare = re.fullmatch(r"([a-z]+ed:? |.*[•·|] ?)?", found["label"])
    if (is_ahead and is_past) or not (is_ahead or is_past or is_bare):
        return None
    months, seconds = 0.0, 0.0
    for amount, unit in _AMOUNT.findall(found["amounts"]):
        count = (float(amount) if amount[0].isdigit() else amount != "this ") * (1 if is_ahead else -1)
        months, seconds = months + count * UNITS[unit][0], seconds + count * UNITS[unit][1]
    if months % 1 or re.search(r"\b(half|couple|few|quarter)\b", found["label"]):
        return None
    if months:
        year, month = divmod(now.year * 12 + now.month - 1 + int(months), 12)
        now = now.replace(year, month + 1, min(now.day, calendar.monthrange(year, month + 1)[1]))
    return now.astimezone(UTC) + timedelta(seconds=seconds)
