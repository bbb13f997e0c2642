"""What becomes of a row, for each way in which a run can end after its commit."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from otto_dsl.batch import resume
from otto_dsl.batch.resume import Intent
from otto_dsl.batch.scheduler import Schedule
from otto_dsl.core import envelope
from otto_dsl.core.errors import CommandError


def run_all(desk, run, sheet="name\nAda", intent=Intent(), pause_after=5):  # noqa: B008
    with desk.batch("a.csv", sheet) as batch:
        resume.begin(batch, intent, plan := resume.plan(batch, intent))
        schedule = Schedule(batch, plan.to_run, {}, pause_after)
        schedule.may_write, batch.command.site.pace, schedule.pace.seconds = True, 0, 0
        schedule.start(run, 1)
        assert schedule.ends_within(60)
        return [batch.status(row) for row in batch.rows], schedule.stopped_by


def failure(code, **more):
    return envelope.make("command.run", time.monotonic(), error=CommandError(code, "No.", **more))


@pytest.mark.parametrize(
    ("code", "more", "status", "resume_sends"),
    [
        ("write_refused", {"committed": True}, "refused", []),
        ("no_funds", {"committed": True, "details": {"cause": "write_refused"}}, "refused", []),
        ("write_unconfirmed", {"committed": True}, "unconfirmed", []),
        ("target_not_found", {"committed": True}, "unconfirmed", []),
        ("internal_error", {}, "unconfirmed", []),
        ("invalid_form", {}, "failed", ["Ada"]),
        ("cancelled", {}, "pending", ["Ada"]),
    ],
)
def test_a_failure_after_the_commit(desk, code, more, status, resume_sends):
    def run(payload, on_event, deadline):
        with ThreadPoolExecutor() as another_thread:
            another_thread.submit(on_event, {"type": "commit"}).result()
        with desk.batch("a.csv") as seen_from_outside:
            keys = [each.key for each in seen_from_outside.identities.values()]
            [entry] = seen_from_outside.ledger.find(seen_from_outside.command_key, "key", keys)
        assert entry.status == "unconfirmed"
        return failure(code, **more)

    assert run_all(desk, run)[0] == [status]
    assert desk.send("a.csv", resumes=True) == resume_sends


def test_the_same_failure_in_a_row_pauses_the_batch_and_resuming_gets_past_it(desk):
    codes = dict(zip("abcdefgh", "xxyxxxzz", strict=True))

    def run(payload, on_event, deadline):
        return failure(codes[payload["input"]["name"]])

    sheet = "\n".join(["name", *codes])
    statuses, cause = run_all(desk, run, sheet, pause_after=3)
    assert (statuses, cause.code) == (["failed"] * 6 + ["pending"] * 2, "repeated_failures")
    assert run_all(desk, run, sheet, Intent(resumes=True), pause_after=3) == (["failed"] * 8, None)
