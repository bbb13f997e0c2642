import pytest

from otto_dsl.core.errors import CommandError


# It is Tuesday, 31 March 2026.
@pytest.mark.parametrize(
    ("period", "before", "first", "last", "after"),
    [
        ("Last month", "2026-01-31", "2026-02-01", "2026-02-28", "2026-03-01"),
        ("last week", "2026-03-22", "2026-03-23", "2026-03-29", "2026-03-30"),
        ("last quarter", "2025-09-30", "2025-10-01", "2025-12-31", "2026-01-01"),
        ("next year", "2026-12-31", "2027-01-01", "2027-12-31", "2028-01-01"),
        ("the last 7 days", "2026-03-24", "2026-03-25", "2026-03-31", "2026-04-01"),
        ("yesterday", "2026-03-29", "2026-03-30", "2026-03-30", "2026-03-31"),
        (2025, "2024-12-31", "2025-01-01", "2025-12-31", "2026-01-01"),
        ("2025-12", "2025-11-30", "2025-12-01", "2025-12-31", "2026-01-01"),
        ("May 2025", "2025-04-30", "2025-05-01", "2025-05-31", "2025-06-01"),
        ("February", "2026-01-31", "2026-02-01", "2026-02-28", "2026-03-01"),
        ("December", "2025-11-30", "2025-12-01", "2025-12-31", "2026-01-01"),
        ("1 May 2025", "2025-04-30", "2025-05-01", "2025-05-01", "2025-05-02"),
    ],
)
def test_a_period_covers_the_days_that_it_names(value, period, before, first, last, after):
    days = (f"{before}T23:59:59Z", first, f"{last}T23:59:59Z", after, None)
    during = [value("${{ day is during period }}", day=day, period=period) for day in days]
    assert during == [False, True, True, False, False]


@pytest.mark.parametrize("period", ["soon", "", None])
def test_text_that_is_not_a_period_is_an_error(value, period):
    with pytest.raises(CommandError, match="not a period"):
        value("${{ '2026-01-01' is during period }}", period=period)
