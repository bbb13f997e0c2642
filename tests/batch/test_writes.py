import signal
import sys
import threading

import pytest

from tests.batch.shop import statuses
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


def test_rows_are_known_by_their_inputs_however_the_file_changes(shop):
    assert shop.batch("order", ["fern", "moss"], "--yes", "--parallel", 4).value["done"] == 2
    assert shop.batch("order", ["fern", "moss"], "--yes").error["code"] == "batch_already_run"
    line = shop.line("order", ["ivy", "moss", "fern", "fern"], "--yes", "--resume")
    (shop.otto.folder / "plants.csv").rename(shop.otto.folder / "renamed.csv")
    assert shop.otto(*line, "--inputs", "renamed.csv").value["done"] == 4
    assert shop.ordered == ["fern", "moss", "ivy", "fern"]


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
