from datetime import UTC, datetime

import pytest

from otto_dsl.errors import CommandError
from otto_dsl.language import durations
from otto_dsl.language.conversions import to_boolean, to_date, to_number

NOW = datetime(2026, 3, 31, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "locale", "number"),
    [
        ("1,234 points", None, 1234),
        ("1.2k", None, 1200),
        ("3.4M views", None, 3_400_000),
        ("2 million", None, 2_000_000),
        ("5 km", None, 5),
        ("5 m", None, 5),
        ("5m ago", None, 5),
        ("$1,299.00", None, 1299),
        ("-$5.50", None, -5.5),
        ("−3 °C", None, -3),
        ("item-5", None, 5),
        ("1.299,50 €", None, 1299.5),
        ("1\u202f234,5", None, 1234.5),
        ("1'234.5", None, 1234.5),
        ("1,23,456", None, 123456),
        ("1,5", None, 1.5),
        ("0,125", None, 0.125),
        ("1.234", None, 1.234),
        ("1.234", "de", 1234),
        ("1,234", "de-DE", 1.234),
        ("1.5", "de", 1.5),
        ("12.", None, 12),
        (".5", None, 0.5),
        ("1.2万", None, 12000),
        ("9007199254740993", None, 9007199254740993),
        ("1.2.3", None, None),
        ("discuss", None, None),
        (None, None, None),
    ],
)
def test_a_number_is_read_as_a_person_would(text, locale, number):
    result = to_number(text, locale)
    assert (result, type(result)) == (number, type(number))


@pytest.mark.parametrize(
    ("text", "locale", "moment"),
    [
        (1767571200, None, "2026-01-05T00:00:00"),
        (1767571200123.0, None, "2026-01-05T00:00:00"),
        ("1767571200", None, "2026-01-05T00:00:00"),
        ("2026-01-05T02:00:00+02:00", None, "2026-01-05T00:00:00"),
        ("2026-01-05T10:00:00 1767607200", None, "2026-01-05T10:00:00"),
        ("Due 2026-01-05.", None, "2026-01-05T00:00:00"),
        ("2026/01/05", "en-GB", "2026-01-05T00:00:00"),
        ("20m", None, "2026-03-31T11:40:00"),
        ("3h • Edited", None, "2026-03-31T09:00:00"),
        ("Posted 2 days ago by Al", None, "2026-03-29T12:00:00"),
        ("an hour ago", None, "2026-03-31T11:00:00"),
        ("in 2 days", None, "2026-04-02T12:00:00"),
        ("last month", None, "2026-02-28T12:00:00"),
        ("3mo", None, "2025-12-31T12:00:00"),
        ("1yr", None, "2025-03-31T12:00:00"),
        ("yesterday", None, "2026-03-30T12:00:00"),
        ("vor 2 Tagen", "de", "2026-03-29T12:00:00"),
        ("5 January 2026", None, "2026-01-05T00:00:00"),
        ("Ordered on Jan 5, 2026", None, "2026-01-05T00:00:00"),
        ("March 2025", None, "2025-03-01T00:00:00"),
        ("Mon, 05 Jan 2026 10:00:00 +0100", None, "2026-01-05T09:00:00"),
        ("5 janvier 2026", None, "2026-01-05T00:00:00"),
        ("13/04/2026", None, "2026-04-13T00:00:00"),
        ("03/04/2026", "en-GB", "2026-04-03T00:00:00"),
        ("03/04/2026 2:30 PM", "en-US", "2026-03-04T14:30:00"),
        ("03.04.26", "de", "2026-04-03T00:00:00"),
        ("31/02/2026", None, None),
        ("31 Feb 2026", None, None),
        ("$12.75", None, None),
        ("#3", None, None),
        ("11:30", None, "2026-03-31T11:30:00"),
        ("42", None, None),
        ("4.5", None, None),
        ("12 comments", None, None),
        ("soon", None, None),
        (False, None, None),
        (1e30, None, None),
    ],
)
def test_a_date_comes_out_in_utc(text, locale, moment):
    assert to_date(text, locale, NOW) == (moment and f"{moment}Z")


@pytest.mark.parametrize("text", ["03/04/2026", "Paid 3-4-26", "03/04"])
def test_a_date_that_only_a_locale_can_settle_fails_without_one(text):
    with pytest.raises(CommandError, match="day first or the month first"):
        to_date(text, None, NOW)


def test_words_that_are_neither_yes_nor_no_are_null():
    assert [to_boolean(each) for each in (" Yes", "FALSE", "Out of stock", 0, None)] == [
        True,
        False,
        None,
        False,
        None,
    ]


def test_durations_are_read_in_seconds():
    assert [durations.seconds(each) for each in ("500ms", "1.5s", "2m", "3 seconds")] == [0.5, 1.5, 120, 3]
    assert not any(map(durations.is_duration, (5, "5", "-1s", ".price")))


def test_a_price_whose_point_could_mark_thousands_needs_a_locale(value):
    with pytest.raises(CommandError, match="thousands or decimals"):
        value("${{ '1.299 €' | number }}")
    assert [value("${{ '1.299 €' | number }}", locale=locale) for locale in ("de", "en")] == [1299, 1.299]


def test_an_amount_is_negative_as_accounts_write_it():
    amounts = ("(£12.00)", "$(1,200)", "12.00-", "-£4.50", "(12)", "Postage (£4.50)", "12,-", "10-20")
    assert [to_number(each) for each in amounts] == [-12, -1200, -12, -4.5, 12, 4.5, 12, 10]
