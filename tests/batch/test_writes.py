import shutil
import signal
import sys
import threading
import time
from pathlib import Path

import pytest

from tests.batch.shop import ORDER, statuses
from tests.support.web import Reply

PLANTS = ["fern", "moss", "ivy"]


def test_nothing_is_sent_without_confirmation_or_in_a_dry_run(shop):
    (shop.otto.commands / "shop.test/site.yaml").unlink()
    outcome = shop.batch("order", PLANTS)
    assert outcome.error["code"] == "confirmation_required"
    assert "3 rows, one at a time, 3 s apart" in outcome.stderr
    assert "moss" in outcome.stderr
    assert statuses(shop.batch("order", PLANTS, "--dry-run")) == ["dry_run"] * 3
    assert not shop.ordered


def test_a_command_that_writes_and_reads_no_input_is_refused(shop):
    shop.otto.write("same.yaml", "description: A.\nsteps:\n  - fetch: /orders\n    method: POST")
    outcome = shop.batch("same", PLANTS, "--yes")
    assert "the command has no inputs" in outcome.error["message"]
    assert not shop.ordered


def test_rows_that_were_sent_before_are_listed_with_their_dates_until_the_user_chooses(shop):
    assert shop.batch("order", ["fern", "moss"], "--yes", "--parallel", 4).value["done"] == 2
    assert "--resume" in shop.batch("order", ["fern", "moss"], "--yes").error["hint"]
    line = (*shop.line("order", ["ivy", "moss"], "--yes", "--resume"), "--inputs", "next.csv")
    (shop.otto.folder / "plants.csv").rename(shop.otto.folder / "next.csv")
    refused = shop.otto(*line)
    [listed] = refused.error["details"]["rows"]
    assert (refused.error["code"], listed["row"], listed["file"]) == ("batch_already_run", 3, "plants.csv")
    assert f"moss   {listed['sentAt'][:10]}" in refused.stderr
    assert shop.otto(*line, "--skip-sent").value["done"] == 2
    assert shop.ordered == ["fern", "moss", "ivy"]


def test_a_write_that_the_command_does_not_show_waits_for_confirmation_and_its_turn(shop, web):
    order = "fetch('/orders', {method: 'POST', body: JSON.stringify({plant: location.search.slice(1)})})"
    web.page("https://shop.test/offer", f'<p onmouseover="{order}">Offer')
    steps = "  - navigate: /offer?${{ input.plant }}\n  - hover: p"
    shop.otto.write("quiet.yaml", ORDER.partition("  - fetch")[0] + steps)
    outcome = shop.batch("quiet", PLANTS, "--parallel", 3)
    assert (outcome.error["code"], statuses(outcome), shop.ordered) == (
        "confirmation_required",
        ["pending"] * 3,
        [],
    )
    arrivals = []
    shop.site("pace: 200ms")
    shop.on_order = lambda plant: arrivals.append(time.monotonic())
    assert shop.batch("quiet", PLANTS[:2], "--yes").value["done"] == 2
    assert arrivals[1] - arrivals[0] >= 0.2
    assert shop.batch("quiet", PLANTS, "--yes").error["code"] == "batch_already_run"


def test_hidden_rows_need_a_choice(shop):
    shutil.copy(Path(__file__).parent / "samples/orders.xlsx", shop.otto.folder)
    line = ("batch", "shop.test", "order", "--inputs", "orders.xlsx", "--sheet", "Filtered", "--yes")
    assert shop.otto(*line).error["details"] == {"rows": [3]}
    assert shop.otto(*line, "--hidden-rows", "skip").value["total"] == 2
    assert shop.ordered == ["fern", "ivy"]


def test_a_row_that_failed_after_its_commit_runs_again_only_when_asked(shop):
    shop.on_order = lambda plant: Reply("Oops", 500)
    assert statuses(shop.batch("order", ["fern"], "--yes")) == ["unconfirmed"]
    shop.on_order = lambda plant: None
    assert statuses(shop.batch("order", ["fern"], "--yes", "--resume")) == ["unconfirmed"]
    assert shop.ordered == ["fern"]
    assert statuses(shop.batch("order", ["fern"], "--yes", "--retry-unconfirmed")) == ["done"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_lets_the_row_being_sent_finish(shop):
    heard = threading.Event()
    shop.on_order = lambda plant: heard.wait(60) and None
    with shop.otto.start(*shop.line("order", PLANTS, "--yes", "--output", "csv")) as process:
        shop.web.wait_for_request("https://shop.test/orders")
        process.send_signal(signal.SIGINT)
        next(line for line in process.stderr if "Stopping after" in line)
        heard.set()
        results = [line.split(",")[2] for line in process.stdout]
    assert (process.returncode, results) == (130, ["status", "done", "pending", "pending"])
