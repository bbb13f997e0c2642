"""ISO dates in fields that have another format. test_widget_libraries.py has those with calendars."""

import pytest


@pytest.mark.parametrize(
    ("attributes", "iso", "shown"),
    [
        ('placeholder="MM/DD/YYYY"', "2026-03-04", "03/04/2026"),
        ('placeholder="TT.MM.JJ"', "2026-03-04T00:00:00", "04.03.26"),
        ('aria-label="Date (jj/mm/aaaa)"', "2026-03-04", "04/03/2026"),
        ('placeholder="D MMM YYYY"', "2026-03-04", "4 Mar 2026"),
        ('placeholder="dd/mm/yyyy hh:mm"', "2026-03-04 14:30", "04/03/2026 14:30"),
        ('placeholder="hh:mm aa"', "14:30", "02:30 PM"),
        ('value="25/01/2026"', "2026-03-04", "04/03/2026"),
        ('placeholder="I am a note"', "2026-03-04", "2026-03-04"),
    ],
)
def test_a_date_is_written_in_the_format_that_the_field_asks_for(browser, attributes, iso, shown):
    browser.show(f"<input {attributes}>")
    browser.fill("input", iso)
    assert browser.text("input") == shown


@pytest.mark.parametrize(
    ("attributes", "reason"),
    [
        ('value="05/01/2026"', "in what order"),
        ("readonly", "found no calendar"),
        ("""placeholder="DD/MM/YYYY" onblur="value = '03/04/2026'" """, 'it holds "03/04/2026"'),
    ],
)
def test_a_date_that_may_be_wrong_is_an_error(browser, attributes, reason):
    browser.show(f"<input {attributes}>")
    assert reason in browser.failure(browser.fill, "input", "2026-03-04").message


def test_a_date_is_spread_over_its_day_month_and_year(browser):
    browser.show("""<fieldset><legend>Born</legend><label>Day <input id="d"></label>
      <select name="born_month" id="m"><option>February<option>March</select>
      <label>Year <input id="y"></label></fieldset>""")
    browser.fill({"label": "Born"}, "1984-03-04")
    assert browser.script("return [d.value, m.value, y.value]") == ["04", "March", "1984"]
    assert (
        "no place for the hour"
        in browser.failure(browser.fill, {"label": "Born"}, "1984-03-04T10:00").message
    )
