import io
import sys

import pytest

from otto_dsl.cli.ui import messages, progress, tables, terminal
from otto_dsl.core.errors import CommandError, Source

# Sets the window's title, clears the screen, goes back over the line, and turns text round.
HOSTILE = "a\x1b]0;owned\x07\x9b2J\rb\u202ec"


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def on_screen(monkeypatch):
    def attach(columns):
        for name, value in {
            "COLUMNS": str(columns),
            "NO_COLOR": "1",
            "TERM": "xterm",
            "WT_SESSION": "1",
        }.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(sys, "stdout", Screen())
        monkeypatch.setattr(sys, "stderr", Screen())

    return attach


def test_an_error_points_at_its_line(otto):
    otto.write("order.yaml", "description: A.\nsteps:\n  - clik: {text: Add to basket}")
    outcome = otto.plain("run", "shop.test", "order")
    assert (outcome.code, outcome.stdout) == (1, "")
    assert outcome.stderr.replace("\\", "/") == (
        'error: "clik" is not a step\n'
        "  ┌─ commands/shop.test/order.yaml:3:5\n"
        "3 │   - clik: {text: Add to basket}\n"
        "  │     ^^^^\n"
        '  = Did you mean "click"?\n'
    )


def test_the_marks_are_under_the_mistake_after_wide_characters():
    error = CommandError("mistake", "m", source=Source("a.yaml", 12, 5, 2, "日本: xy"))
    assert messages.render_problem(error.to_json()).splitlines()[2:] == [
        "12 │ 日本: xy",
        "   │       ^^",
    ]


def test_text_is_measured_in_terminal_cells():
    family = "\N{MAN}\N{ZERO WIDTH JOINER}\N{WOMAN}\N{ZERO WIDTH JOINER}\N{GIRL}"
    widths = {"café…": 5, "cafe\u0301": 4, "Цена 5 €": 8, "日本": 4, family: 2, "❤\ufe0f": 2}
    assert {text: terminal.width(text) for text in widths} == widths


def test_an_error_says_what_was_kept_and_ends_with_its_report():
    details = {"partial": [1, 2], "report": "/r.html"}
    error = CommandError("mistake", "m", committed=True, details=details).to_json()
    notes = messages.render_problem(error).splitlines()[1:]
    assert "may have been made" in notes[0]
    assert "2 rows" in notes[1]
    assert notes[2].endswith("/r.html")


def test_rows_are_a_table_under_the_other_values():
    value = {"query": "x", "rows": [{"n": 1, "by": {"name": "日本"}}, {"n": 100, "by": None}]}
    assert tables.describe(value) == "query  x\n\n  n  by.name\n───  ───────\n  1  日本\n100"


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ({"sent": True, "to": "a"}, "sent  true\nto    a"),
        ({"rows": []}, "No rows."),
        (None, "Done."),
        (0, "0"),
    ],
)
def test_other_results_read_plainly(value, shown):
    assert tables.describe(value) == shown


def test_a_table_fits_the_terminal_and_names_the_columns_it_left_out(on_screen):
    rows = [dict.fromkeys("abcdef", "日本語 " * 30)]
    assert tables.describe(rows).count("日本語") == 180
    on_screen(50)
    *lines, note = tables.describe(rows).splitlines()
    assert max(map(terminal.width, lines)) <= 50
    assert "No room for d, e, f" in note


def test_an_address_that_does_not_fit_keeps_its_end(on_screen):
    on_screen(16)
    assert tables.describe([{"url": "https://shop.test/plants/fern"}]).endswith("\n…est/plants/fern")


def test_on_a_terminal_numbers_line_up_and_dates_leave_out_midnight(on_screen):
    on_screen(50)
    rows = [{"price": price, "on": "2026-12-24T00:00:00Z"} for price in (12.75, 11.6, 89, None)]
    assert tables.describe(rows).splitlines()[2:] == [
        f"{price}  2026-12-24" for price in ("12.75", "11.60", "89.00", "     ")
    ]


@pytest.mark.parametrize("output", ["pretty", "json"])
def test_page_text_cannot_control_the_terminal(otto, web, output):
    web.json("https://shop.test/rows", [{HOSTILE: HOSTILE}])
    fetch = "description: A.\nsteps:\n  - fetch: /rows\n    as: rows\n"
    otto.write("shows.yaml", fetch)
    otto.write("fails.yaml", fetch + "  - fail: odd\n    message: ${{ (rows | first) | list | first }}")
    for name in ("shows", "fails"):
        outcome = otto.plain("run", "shop.test", name, "--output", output)
        printed = outcome.stdout + outcome.stderr
        assert "owned" in printed
        assert printed.replace("\n", "").isprintable()
    if output == "json":
        assert outcome.error["message"] == HOSTILE


def test_progress_shows_only_on_a_long_run_and_is_cleared(on_screen, monkeypatch):
    on_screen(60)
    clock = iter([0, 0.5, 3])
    monkeypatch.setattr(progress, "time", type("Clock", (), {"monotonic": clock.__next__}))
    shown = progress.Progress()
    shown.show("page 1")
    shown.show("page\x1b 2")
    shown.clear()
    assert sys.stderr.getvalue() == "\r\x1b[K[3 s] page\\u001b 2\r\x1b[K"
