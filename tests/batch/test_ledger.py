import sqlite3
import sys
from contextlib import closing

import pytest

from otto_dsl.batch import resume
from otto_dsl.batch.identity import digest
from otto_dsl.batch.ledger import Outcome
from otto_dsl.batch.results import Results
from otto_dsl.batch.resume import Intent
from otto_dsl.formats import writers
from tests.batch.desk import PAY

SHEET = "name,amount\nAda,10\nBob,21\n"
BOTH_SENT = {"another batch sent": ["Ada", "Bob"]}
WITH_CARD = PAY.replace(
    "name: status, type: string, optional: true", "name: card, type: string, secret: true"
)
CARD = "4000123412341234"


def test_the_same_file_continues_only_with_resume_and_may_have_grown(desk):
    desk.send("a.csv", SHEET)
    assert desk.send("a.csv") == {"this batch sent": ["Ada", "Bob"]}
    assert desk.send("a.csv", f"{SHEET}Cy,5", resumes=True) == ["Cy"]


def test_unfinished_batches_continue_in_a_file_that_merges_and_sorts_them(desk):
    desk.send("a.csv", SHEET, ends=["done"])
    desk.send("b.csv", "name\nCy\nDi\nEd", ends=["unconfirmed", "failed"])
    assert desk.send("all.csv", "name,amount\nEd\nDi\nCy\nBob,21\nAda,10", resumes=True) == [
        "Ed",
        "Di",
        "Bob",
    ]


@pytest.mark.parametrize("february", ["january.csv", "february.csv"])
@pytest.mark.parametrize("last_row", ["done", "failed"])
def test_a_row_that_recurs_next_month_needs_a_choice(desk, february, last_row):
    desk.send("january.csv", "name,amount\nRent,900\nGas,41\nTax,7", ends=["done", "done", last_row])
    assert desk.send(february, "name,amount\nRent,900\nGas,57", resumes=True) == {
        "another batch sent": ["Rent"]
    }
    assert desk.send(february, sends_again=True, ends=["done"]) == ["Rent"]
    assert desk.send(february, resumes=True, sends_again=True) == ["Gas"]


def test_a_batch_that_stopped_long_ago_continues_only_under_its_own_name(desk):
    desk.send("a.csv", SHEET, ends=["done", "failed"])
    with closing(sqlite3.connect(desk.state / "ledger.sqlite")) as connection, connection:
        connection.execute("UPDATE entries SET sent_at = sent_at - 30 * 24 * 3600")
    assert desk.send("b.csv", SHEET, resumes=True) == {"another batch sent": ["Ada"]}
    assert desk.send("a.csv", resumes=True) == ["Bob"]


def test_rows_that_were_skipped_are_not_asked_about_again(desk):
    desk.send("a.csv", SHEET)
    assert desk.send("b.csv", f"{SHEET}Ada,10\nCy,5", resumes=True, skips_sent=True, ends=["failed"]) == [
        "Cy"
    ]
    assert desk.send("b.csv", resumes=True) == ["Cy"]


def test_equal_rows_of_one_file_are_all_sent_but_one_that_is_added_later_needs_a_choice(desk):
    assert desk.send("a.csv", "name\nAda\nAda", ends=["done"]) == ["Ada"]
    assert desk.send("a.csv", resumes=True) == ["Ada"]
    assert desk.send("a.csv", "name\nAda\nAda\nAda", resumes=True) == {"another batch sent": ["Ada"]}
    assert desk.send("a.csv", resumes=True, sends_again=True) == ["Ada"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("007", "7"),
        ("10.50", "10.5"),
        ("+4930123", "4930123"),
        ("true", "TRUE"),
        ("2026-03-04", "3/4/2026"),
        ("2026-03-04", "04.03.26"),
        ("03/04/2026", "2026-04-03"),
        ("2026-03-04T09:30:00", "3/4/2026 9:30"),
    ],
)
def test_a_value_that_a_spreadsheet_has_reformatted_does_not_make_a_new_row(desk, before, after):
    desk.send("a.csv", f"name\n{before}")
    assert desk.send("a.csv", f"name\n{after}", resumes=True) == {"another batch sent": [after]}


@pytest.mark.parametrize(
    ("one", "other"), [("2026-03-04", "2026-04-03"), ("10", "1.0"), ("100", "1"), ("9:30", "9:31")]
)
def test_other_values_make_a_new_row(desk, one, other):
    desk.send("a.csv", f"name\n{one}")
    assert desk.send("b.csv", f"name\n{other}") == [other]


def test_a_default_that_is_written_out_changed_or_added_does_not_make_a_new_row(desk):
    desk.send("a.csv", SHEET)
    assert desk.send("a.csv", "name,amount,currency\nAda,10.0,EUR\nBob,21,EUR", resumes=True) == []
    desk.use(PAY.replace("EUR", "USD").replace("string, optional: true", "string, default: new"))
    assert desk.send("a.csv", SHEET, resumes=True) == BOTH_SENT


def test_a_command_is_known_by_its_id_or_its_steps_through_any_number_of_changes(desk):
    desk.send("a.csv", SHEET)
    desk.use(PAY.replace("Pay someone.", "Pay. # renamed"), "transfer.yaml")
    desk.send("other.csv", "name\nCy")
    desk.use(PAY.replace("/pay", "/v2/pay"), "transfer.yaml")
    assert desk.send("b.csv", SHEET) == BOTH_SENT
    desk.use(PAY.replace("/pay", "/refund"), "refund.yaml")
    assert desk.send("a.csv") == ["Ada", "Bob"]
    desk.use(PAY.replace("bank.test", "shop.test"))
    assert desk.send("a.csv") == ["Ada", "Bob"]


def test_restart_forgets_only_the_rows_of_this_file(desk):
    desk.send("a.csv", SHEET)
    assert desk.send("a.csv", "name,amount\nBob,21", restarts=True, ends=["failed"]) == ["Bob"]
    assert desk.send("a.csv", SHEET, resumes=True) == ["Bob"]


def test_a_refused_row_is_sent_again_once_it_is_corrected_or_when_asked(desk):
    desk.send("a.csv", "name\nAda\n7\nCy", ends=["done", "refused", "refused"])
    assert desk.send("b.csv", "name\nAda\n007\nCy", resumes=True) == ["007"]
    assert desk.send("b.csv", resumes=True, retries=("refused",)) == ["Cy"]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_results_used_as_inputs_send_nothing_even_if_their_columns_are_named_like_inputs(desk, format):
    for sheet in ("name,amount\nAda,10", "name,status\nBob,open"):
        desk.send("a.csv", sheet)
        with desk.batch("a.csv") as batch:
            resume.begin(batch, Intent(resumes=True), resume.plan(batch, Intent(resumes=True)))
            batch.record(batch.rows[0], "done", Outcome([{"currency": "GBP"}] * 2), is_sent=True)
            writers.write_records(Results(batch, batch.rows, format), format, desk.folder / f"done.{format}")
        assert desk.send(f"done.{format}") == {"another batch sent": [batch.rows[0].inputs["name"]] * 2}


def test_what_another_batch_has_read_is_not_taken_for_this_ones_result(desk):
    desk.use(PAY.replace("    commit: true\n", "").replace("steps:", "readOnly: true\nsteps:"))
    with desk.batch("monday.csv", SHEET) as batch:
        resume.begin(batch, Intent(), resume.plan(batch, Intent()))
        for row in batch.rows:
            batch.record(row, "done", Outcome("old"), is_sent=False)
    with desk.batch("monday.csv") as batch:
        assert resume.plan(batch, Intent(resumes=True)).to_run == []
    assert desk.send("tuesday.csv", SHEET, resumes=True) == ["Ada", "Bob"]


def test_two_batches_cannot_have_the_same_row_running(desk, fails):
    with desk.batch("a.csv", SHEET) as first, desk.batch("copy.csv", SHEET) as second:
        plans = [resume.plan(each, Intent()) for each in (first, second)]
        resume.begin(first, Intent(), plans[0])
        with fails("batch_in_progress"):
            resume.begin(second, Intent(), plans[1])
        assert desk.send("other.csv", "name\nCy") == ["Cy"]
    assert desk.send("copy.csv") == ["Ada", "Bob"]


def test_rows_that_were_sent_while_the_user_was_being_asked_are_not_sent(desk, fails):
    with desk.batch("a.csv", SHEET) as batch:
        plan = resume.plan(batch, Intent())
        desk.send("copy.csv", SHEET)
        with fails("batch_in_progress"):
            resume.begin(batch, Intent(), plan)


def test_secrets_tell_rows_apart_but_are_stored_neither_as_they_are_nor_under_a_fast_hash(desk):
    desk.use(WITH_CARD)
    desk.send("a.csv", f"name,card\nAda,{CARD}\nAda,4000999999999999", ends=["done"])
    with desk.batch("a.csv", f"name,card\nAda,4000999999999999\nAda,{CARD}") as batch:
        [row] = resume.plan(batch, Intent(resumes=True)).to_run
    assert row.number == 2
    stored = b"".join(each.read_bytes() for each in desk.state.rglob("*") if each.is_file())
    assert b'"card": "[redacted]"' in stored
    for guess in (CARD, digest({"name": "Ada", "card": CARD}), digest(batch.rows[1].with_defaults)):
        assert guess.encode() not in stored


def test_a_renewed_token_does_not_make_new_rows(desk):
    desk.use(WITH_CARD)
    desk.send("a.csv", SHEET, for_all={"card": "first token"})
    assert desk.send("a.csv", for_all={"card": "second token"}, resumes=True) == BOTH_SENT


def test_a_result_loses_every_rows_secret_and_nothing_else(desk):
    desk.use(WITH_CARD)
    with desk.batch("a.csv", f"name,card\nAda,123\nBob,{CARD}") as batch:
        result = {"said": "PIN 123, order 91234", "pin": 123, "cards": {CARD: f"/{CARD}x"}}
        assert batch.secrets.hide(batch.rows[0], result) == {
            "said": "PIN [redacted], order 91234",
            "pin": "[redacted]",
            "cards": {"[redacted]": "/[redacted]x"},
        }


def test_a_ledger_that_cannot_be_trusted_is_refused(desk, fails):
    desk.send("a.csv", SHEET)
    with closing(sqlite3.connect(desk.state / "ledger.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 2")
    with fails("invalid_journal") as caught:
        desk.send("a.csv", restarts=True)
    assert "newer otto" in caught.value.message
    (desk.state / "ledger.sqlite").write_text("not a database" * 100)
    with fails("invalid_journal"):
        desk.send("a.csv")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_the_ledger_is_private(desk):
    with desk.batch("a.csv", SHEET):
        assert {each.stat().st_mode & 0o777 for each in desk.state.glob("ledger*")} == {0o600}
    assert desk.state.stat().st_mode & 0o777 == 0o700
