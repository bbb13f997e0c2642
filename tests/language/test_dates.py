from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from otto_dsl.core.errors import CommandError
from otto_dsl.language.values import zones
from otto_dsl.language.values.conversions import to_date

NOW = datetime(2026, 3, 31, 12, tzinfo=UTC)
NEW_YORK = ZoneInfo("America/New_York")

# By locale.
READ = {
    None: {
        1767571200: "2026-01-05T00:00:00Z",
        1767571200123.0: "2026-01-05T00:00:00Z",
        "1767571200": "2026-01-05T00:00:00Z",
        "2026-01-05T02:00:00+02:00": "2026-01-05T00:00:00Z",
        "2026-01-05T10:00:00 1767607200": "2026-01-05T10:00:00Z",
        "Sent 2026-01-05T10:00:00.123-05:00": "2026-01-05T15:00:00Z",
        "Due 2026-01-05.": "2026-01-05",
        "20260105": "2026-01-05",
        "13/04/2026": "2026-04-13",
        "12/25/2026 2:30 p.m.": "2026-12-25T14:30:00Z",
        "25/12/2026 5pm": "2026-12-25T17:00:00Z",
        "12/25/2026 12:05 AM": "2026-12-25T00:05:00Z",
        "Fri 03/04/2026": "2026-04-03",
        "5 January 2026": "2026-01-05",
        "05-Jan-26": "2026-01-05",
        "Jan 5, '99": "1999-01-05",
        "Ordered on Jan 5th, 2026": "2026-01-05",
        "5 Jan 2026 (3 days ago)": "2026-01-05",
        "Jan 5 · 3 min read": "2026-01-05",
        "Jan 5, 2026 at noon": "2026-01-05T12:00:00Z",
        "5:00 PM · Jan 5, 2026": "2026-01-05T17:00:00Z",
        "5 Jan 2026 17:00 by Al": "2026-01-05T17:00:00Z",
        "March 2025": "2025-03-01",
        "5 janvier 2026": "2026-01-05",
        "2026年1月5日": "2026-01-05",
        # Zones
        "Mon, 05 Jan 2026 10:00:00 +0100": "2026-01-05T09:00:00Z",
        "Mon Jan 5 17:00:00 PST 2026": "2026-01-06T01:00:00Z",
        "08/17/2026 5:00 PM (PDT)": "2026-08-18T00:00:00Z",
        "Aug 17, 2026 5pm ET": "2026-08-17T21:00:00Z",
        "Aug 17, 2026 5pm Pacific Time": "2026-08-18T00:00:00Z",
        "17 Aug 2026 17:00 Europe/Berlin": "2026-08-17T15:00:00Z",
        "17 Aug 2026 17:00 UTC+5:30": "2026-08-17T11:30:00Z",
        "17 Aug 2026 17:00 SGT": "2026-08-17T09:00:00Z",
        "Mon Jan 05 2026 10:00:00 GMT+0800 (CST)": "2026-01-05T02:00:00Z",
        # From now
        "20m": "2026-03-31T11:40:00Z",
        "3h • Edited": "2026-03-31T09:00:00Z",
        "Posted 2 days ago by Al": "2026-03-29T12:00:00Z",
        "about an hour ago": "2026-03-31T11:00:00Z",
        "1 hour, 5 minutes ago": "2026-03-31T10:55:00Z",
        "Ends in 2 days": "2026-04-02T12:00:00Z",
        "last month": "2026-02-28T12:00:00Z",
        "3mo": "2025-12-31T12:00:00Z",
        "1yr": "2025-03-31T12:00:00Z",
        "yesterday": "2026-03-30",
        "Yesterday at 5pm": "2026-03-30T17:00:00Z",
        "Friday": "2026-03-27",
        "11:30": "2026-03-31T11:30:00Z",
        **dict.fromkeys(
            ("$12.75", "#3", "42", "4.5", "1.2.3", "12 comments", "soon", "0000-00-00", False, 1e30)
        ),
    },
    "en-GB": {"03/04/2026": "2026-04-03", "2026/01/05": "2026-01-05", "03/04/68": "1968-04-03"},
    "en-US": {"03/04/2026 2:30 PM": "2026-03-04T14:30:00Z", "1/5/2026 5 PM CST": "2026-01-05T23:00:00Z"},
    "en-IN": {"5 Jan 2026 17:00 IST": "2026-01-05T11:30:00Z"},
    "de": {
        "03.04.26": "2026-04-03",
        "4.3.": "2026-03-04",
        "vor 2 Tagen": "2026-03-29T12:00:00Z",
        "5.1.2026, 17 Uhr": "2026-01-05T17:00:00Z",
        "gestern": "2026-03-30",
        "am 5. Januar 2026 um 12:30 Uhr MEZ": "2026-01-05T11:30:00Z",
    },
    "fr": {"hier à 17h": "2026-03-30T17:00:00Z", "1er mars 2026 à 8h05": "2026-03-01T08:05:00Z"},
    "es": {"mar, 3 mar 2026": "2026-03-03"},
    "ja": {"26/03/04": "2026-03-04", "2026年3月4日 午後3時": "2026-03-04T15:00:00Z"},
    "ko": {"2026. 3. 4. 오후 3:00": "2026-03-04T15:00:00Z"},
    "th": {"05/01/2569": "2026-01-05", "5 ม.ค. พ.ศ. 2569": "2026-01-05"},
}
REFUSED = [
    ("03/04/2026", None, "day first or the month first"),
    ("Paid 3-4-26", None, "day first or the month first"),
    ("03/04", None, "day first or the month first"),
    ("03/04/2026", "en-CA", "day first or the month first"),
    ("26/03/04", None, "year first or last"),
    ("13/04/2026", "en-US", "order of the locale"),
    ("31/02/2026", None, "not a day in the calendar"),
    ("31 Feb 2026", None, "not a day in the calendar"),
    ("Monday 6 Jan 2026", None, "weekday"),
    ("03/04/50", "en-GB", "century"),
    ("05/01/2569", "en-GB", "another calendar"),
    ("05/01/69", "th", "another calendar"),
    ("1404/10/15", "fa", "another calendar"),
    ("115/01/05", "zh-TW", "another calendar"),
    ("H30.1.5", "ja", "another calendar"),
    ("平成30年1月5日", "ja", "may not belong"),
    ("令和元年5月1日", "ja", "may not belong"),
    ("5 May last year", None, "may not belong"),
    ("5.1. - 7.1.2026", "de", "may not belong"),
    ("5 Rajab 1447", None, "cannot read"),
    ("5 Jan 2026 17:00 IST", None, "more than one offset"),
    ("5 Jan 2026 17:00 CST", None, "more than one offset"),
    ("5 Jan 2026 17:00 Lagos time", None, "beside its time"),
    ("5 Jan 2026 10:00-11:00", None, "more than one time"),
    ("5 Jan 2026 - 7 Feb 2026", None, "more than one date"),
    ("5 Jan 2025 to 5 Jan 2026", None, "more than one date"),
    ("5-7 Jan 2026", None, "more numbers"),
    ("5 to 7 Jan 2026", None, "may not belong"),
    ("Jan 5 - 7", None, "clearly the year"),
]


@pytest.mark.parametrize("locale", READ)
def test_a_date_is_a_day_or_a_moment_in_utc(locale):
    assert {text: to_date(text, locale, NOW) for text in READ[locale]} == READ[locale]


@pytest.mark.parametrize(("text", "locale", "cause"), REFUSED)
def test_an_unclear_date_is_refused_with_the_cause(text, locale, cause):
    with pytest.raises(CommandError, match=cause):
        to_date(text, locale, NOW)


@pytest.mark.parametrize(
    ("text", "today", "day"),
    [
        ("Dec 30", "2026-01-05", "2025-12-30"),
        ("Apr 20", "2026-03-31", "2026-04-20"),
        ("Mar 3", "2026-10-01", "2026-03-03"),
        ("Tue, Jan 5", "2026-12-20", "2027-01-05"),
        ("Jan 5", "2026-12-20", None),
        ("Nov 15", "2026-03-31", None),
    ],
)
def test_a_missing_year_is_this_one_unless_new_year_is_near(text, today, day):
    now = datetime.fromisoformat(f"{today}T12:00Z")
    if day:
        assert to_date(text, None, now) == day
    else:
        with pytest.raises(CommandError, match="has no year"):
            to_date(text, None, now)


def test_a_time_without_a_zone_is_in_the_sites_or_else_the_users():
    now = NOW.astimezone(NEW_YORK)
    assert to_date("2026-01-05 10:00", None, now) == "2026-01-05T15:00:00Z"
    assert to_date("5 July 2026 10:00", None, now) == "2026-07-05T14:00:00Z"
    assert to_date("2026-01-05 10:00", None, now, timezone="Asia/Tokyo") == "2026-01-05T01:00:00Z"
    assert to_date("5 Jan 2026 10:00 CST", None, now, timezone="Asia/Shanghai") == "2026-01-05T02:00:00Z"
    assert to_date("2026-01-05", None, now, timezone="Asia/Tokyo") == "2026-01-05"


def test_hours_ago_are_real_hours_when_the_clocks_change():
    now = datetime(2026, 3, 8, 8, tzinfo=UTC).astimezone(NEW_YORK)
    assert to_date("3 hours ago", None, now) == "2026-03-08T05:00:00Z"
    with pytest.raises(CommandError, match="clocks skipped"):
        to_date("2026-03-08 02:30", None, now)


def test_a_format_gives_local_time_unless_it_says_utc():
    now = NOW.astimezone(NEW_YORK)
    assert to_date("2026-01-05T02:00:00Z", None, now, "%d %H:%M") == "04 21:00"
    assert to_date("2026-01-05T02:00:00Z", None, now, "%dT%H:%MZ") == "05T02:00Z"
    assert to_date("2026-01-05", None, now, "%d") == "05"


@pytest.mark.parametrize(
    ("variable", "hours"), [("Asia/Tokyo", 9), (":Asia/Tokyo", 9), ("JST-9", 9), ("", 0), ("No/Where", 0)]
)
def test_the_users_zone_is_the_one_that_tz_gives(variable, hours):
    assert NOW.astimezone(zones.of_user(variable)).utcoffset().total_seconds() == hours * 3600
