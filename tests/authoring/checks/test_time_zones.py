import json

import pytest

PAGE = """<p><i>5 Jan 2026</i><b>5 Jan 2026 23:30</b><u></u></p><script>
    document.querySelector("u").append(new Date(Date.UTC(2026, 0, 5, 12)).toLocaleString("sv"))</script>"""
DIARY = """
description: Dates.
steps:
  - extract: p
    one: true
    fields:
      day: {css: i, type: date}
      written: {css: b, type: date}
      scripted: {css: u, type: date}
      isThatDay: ${{ written is during '2026-01-05' }}
"""
NEW_YORK, TOKYO = {"TZ": "America/New_York"}, {"TZ": "Asia/Tokyo"}


def result(written):
    return {"day": "2026-01-05", "written": written, "scripted": "2026-01-05T12:00:00Z", "isThatDay": True}


@pytest.fixture
def checks(otto, web):
    web.page("shop.test/", PAGE)
    otto.write("diary.yaml", DIARY)
    return otto.commands / "shop.test" / "checks"


def test_each_caller_of_one_service_has_its_own_zone(otto, checks):
    assert otto("run", "shop.test", "diary", env=NEW_YORK).value == result("2026-01-06T04:30:00Z")
    assert otto("run", "shop.test", "diary", env=TOKYO).value == result("2026-01-05T14:30:00Z")
    otto.write("site.yaml", "timezone: UTC")
    found = otto("run", "shop.test", "diary", env=TOKYO).value
    assert (found["written"], found["isThatDay"]) == ("2026-01-05T23:30:00Z", False)


def test_checks_pass_in_another_zone_than_they_were_recorded_in(otto, checks):
    assert otto("check", "--add", "shop.test", "diary", env=NEW_YORK).value
    assert json.loads((checks / "diary.json").read_text()) == result("2026-01-06T04:30:00Z")
    # As they were stored before recordings named their zone: times read as UTC, and a day as its midnight.
    old = json.loads((checks / "diary.har").read_text())
    del old["log"]["_timezone"]
    (checks / "old.har").write_text(json.dumps(old))
    stored = result("2026-01-05T23:30:00Z") | {
        "day": "2026-01-05T00:00:00Z",
        "scripted": "2026-01-05T21:00:00Z",
    }
    for name, day in [("old", stored["day"]), ("wrong", "2026-01-04T00:00:00Z")]:
        (checks / f"{name}.json").write_text(json.dumps(stored | {"day": day}))
        (checks / f"{name}.yaml").write_text(
            f"version: 1\ncommand: diary\nrecording: old.har\nresult: {name}.json"
        )

    printed = otto.plain("check", "shop.test", env=TOKYO).stdout

    assert "2 passed, 1 failed" in printed
    assert 'day is "2026-01-05", not "2026-01-04T00:00:00Z"' in printed
