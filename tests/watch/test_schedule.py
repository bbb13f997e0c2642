from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from otto_dsl.watch.schedule import Schedule, parse_at, parse_every

BERLIN = ZoneInfo("Europe/Berlin")


def runs(at, after, count):
    schedule, now, found = Schedule(at=at, timezone=BERLIN.key), datetime.fromisoformat(after).timestamp(), []
    for _ in range(count):
        now = schedule.next_after(now, now)
        found.append(datetime.fromtimestamp(now, BERLIN).strftime("%a %H:%M%z"))
    return found


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("1h", 3600), ("15 Minutes", 900), ("1h30m", 5400), ("day", 86400), ("1.5h", 5400), ("2w", 1209600)],
)
def test_an_interval_is_read_as_people_write_it(text, seconds):
    assert parse_every(text) == seconds


@pytest.mark.parametrize("text", ["", "5", "0m", "30s", "-1h", "1 fortnight", "400d", "1h!", "* * * * *"])
def test_a_bad_interval_is_refused(text, fails):
    with fails("invalid_schedule"):
        parse_every(text)


@pytest.mark.parametrize(
    "text", ["", "Mon", "8", "24:00", "08:60", "13pm", "08:00 Mox", "08:00 Mon-", "08:00 t"]
)
def test_a_bad_time_is_refused(text, fails):
    with fails("invalid_schedule"):
        parse_at(text)


@pytest.mark.parametrize(
    ("at", "expected"),
    [
        ("08:00 Mon-Fri", ["Mon 08:00", "Tue 08:00", "Wed 08:00"]),
        ("weekends 12 am", ["Sat 00:00", "Sun 00:00", "Sat 00:00"]),
        ("8:30, 5:15pm fri – mon", ["Fri 17:15", "Sat 08:30", "Sat 17:15"]),
        ("09:00 Fridays", ["Fri 09:00"] * 3),
    ],
)
def test_times_come_on_their_days(at, expected):
    assert [each[:9] for each in runs(at, "2026-01-09T09:00+01:00", 3)] == expected


def test_a_time_stays_the_same_when_the_clocks_change():
    assert runs("08:00", "2026-03-28T00:00+01:00", 2) == ["Sat 08:00+0100", "Sun 08:00+0200"]


def test_a_time_that_the_clocks_skip_or_repeat_comes_once():
    assert runs("02:30", "2026-03-28T12:00+01:00", 2) == ["Sun 03:30+0200", "Mon 02:30+0200"]
    assert runs("02:30", "2026-10-24T12:00+02:00", 2) == ["Sun 02:30+0200", "Mon 02:30+0100"]


def test_an_interval_skips_what_it_missed_and_does_not_drift():
    assert Schedule(every="1h").next_after(now=10 * 3600 + 70, last_due=60) == 11 * 3600 + 60
