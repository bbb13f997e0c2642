import string
import sys
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from otto_dsl.language.values.conversions import to_date
from otto_dsl.language.values.date_format import format_date

MOMENT = datetime(2027, 1, 3, 9, 5, 7, tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.mark.parametrize(
    ("format", "written"),
    [
        ("%-d.%-m.%Y", "3.1.2027"),
        ("%#d/%#m", "3/1"),
        ("%e %^b, %-l:%M%P", " 3 JAN, 9:05am"),
        ("%Y年%-m月%-d日 🌱", "2027年1月3日 🌱"),
        ("%F %T%:z", "2027-01-03 09:05:07+01:00"),
        ("%G-W%V-%u", "2026-W53-7"),
        ("%s", "1798963507"),
        ("100%% %Q %", "100% %Q %"),
    ],
)
def test_a_format_gives_the_same_on_every_system(format, written):
    assert to_date(MOMENT.isoformat(), None, MOMENT, format) == written


@pytest.mark.skipif(sys.platform != "linux", reason="compares with GNU's C library")
@pytest.mark.parametrize("value", [MOMENT, MOMENT.replace(month=12, day=24, hour=23), date(2026, 3, 4)])
def test_each_directive_is_as_in_gnu(value):
    # %s is left out, since GNU takes the time to be local. Python adds %f.
    letters = set(string.ascii_letters) - set("sfEO")
    formats = [f"%{flag}{letter}" for letter in letters for flag in ("", "-", "_", "0", "^")]
    formats = [each for each in formats if each[1:] != "^P" and (len(each) == 2 or each[-1] not in "zZ")]
    known = [each for each in formats if "%" not in value.strftime(each)]
    assert {each: format_date(value, each) for each in known} == {
        each: value.strftime(each) for each in known
    }
