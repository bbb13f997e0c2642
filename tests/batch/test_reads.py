import threading
import time
from itertools import pairwise

import openpyxl

from tests.batch.shop import statuses
from tests.support.web import Reply


def test_rows_run_at_once_and_come_back_in_order_beside_their_inputs(shop):
    together = threading.Barrier(3)
    shop.on_page = lambda plant: together.wait(60) and None
    outcome = shop.batch("price", ["fern", "moss", "ivy"], "--parallel", 3, "--out", "prices.xlsx")
    assert outcome.value["done"] == 3
    assert list(openpyxl.load_workbook(shop.otto.folder / "prices.xlsx").active.values) == [
        ("row", "Plant", "status", "error", "price"),
        (2, "fern", "done", None, "price of fern"),
        (3, "moss", "done", None, "price of moss"),
        (4, "ivy", "done", None, "price of ivy"),
    ]


def test_a_failed_row_does_not_stop_the_rest_and_is_all_that_resume_runs(shop):
    shop.on_page = lambda plant: plant == "moss" and Reply("", 302, {"location": "https://nowhere.invalid/"})
    outcome = shop.batch("price", ["fern", "moss", "ivy"])
    assert (outcome.code, outcome.error["code"]) == (1, "batch_incomplete")
    assert statuses(outcome) == ["done", "failed", "done"]
    shop.on_page = lambda plant: None
    resumed = shop.otto.plain(*shop.line("price", ["ivy", "moss", "fern"], "--resume", "--output", "csv"))
    assert resumed.stdout.splitlines()[1:3] == ["2,ivy,done,,price of ivy", "3,moss,done,,price of moss"]
    assert shop.visited[3:] == ["moss"]


def test_one_bad_row_keeps_every_row_from_running(shop):
    assert shop.batch("price", ["fern", "#REF!"]).error["details"]["rows"][0]["row"] == 3
    assert not shop.web.requests


def test_the_sites_pace_is_kept(shop):
    arrivals = []
    shop.site("pace: 300ms")
    shop.on_page = lambda plant: arrivals.append(time.monotonic())
    assert shop.batch("price", ["fern", "moss"]).value["done"] == 2
    assert min(later - earlier for earlier, later in pairwise(arrivals)) >= 0.3


def test_too_many_requests_holds_back_the_batch_and_the_row_runs_again(shop):
    arrivals = []

    def refuse_the_first(plant):
        arrivals.append(time.monotonic())
        return len(arrivals) == 1 and Reply("Slow down", 429)

    shop.on_page = refuse_the_first
    assert statuses(shop.batch("price", ["fern", "moss"], "--parallel", 1)) == ["done", "done"]
    assert shop.visited == ["fern", "fern", "moss"]
    assert arrivals[1] - arrivals[0] >= 0.25


def test_a_block_page_pauses_the_batch_with_its_row_still_pending(shop):
    shop.site("blockedWhen: [.captcha]")
    shop.on_page = lambda plant: plant == "moss" and "<p class=captcha>Are you a robot?</p>"
    outcome = shop.batch("price", ["fern", "moss", "ivy"], "--parallel", 1)
    assert (outcome.error["code"], statuses(outcome)) == ("site_blocked", ["done", "pending", "pending"])
    assert "--resume" in outcome.error["hint"]


def test_a_lost_login_pauses_the_batch(shop):
    shop.otto.write("checkLogin.yaml", "description: Signed out.\nsteps:\n  - return: {authenticated: false}")
    shop.otto.write("gotoLogin.yaml", "description: Sign in.\nsteps:\n  - navigate: https://shop.test/")
    shop.otto.write("mine.yaml", "description: Mine.\nrequiresAuth: true\nsteps:\n  - return: 1")
    outcome = shop.batch("mine", ["fern", "moss"], "--auth-mode", "strict_fail")
    assert (outcome.error["code"], statuses(outcome)) == ("manual_login_required", ["pending", "pending"])


def test_the_results_may_not_replace_the_inputs(shop):
    assert shop.batch("price", ["fern"], "--out", "plants.csv").code == 2


def test_real_results_survive_a_dry_run_and_a_batch_in_which_every_row_failed(shop):
    results, partial = shop.otto.folder / "prices.csv", shop.otto.folder / "prices.partial.csv"
    shop.batch("price", ["fern"], "--out", "prices.csv")
    before = results.read_bytes()
    assert statuses(shop.batch("price", ["moss"], "--out", "prices.csv", "--dry-run")) == ["done"]
    shop.on_page = lambda plant: Reply("Gone", 404)
    assert shop.batch("price", ["moss"], "--out", "prices.csv").envelope["value"]["out"] == str(partial)
    assert (results.read_bytes(), "moss,failed" in partial.read_text("utf-8")) == (before, True)


def test_a_resumed_batch_appends_only_what_is_new(shop):
    for plants in (["fern"], ["fern", "moss"]):
        shop.batch("price", plants, "--out", "log.csv", "--append", "--resume")
    lines = (shop.otto.folder / "log.csv").read_text("utf-8").splitlines()
    assert [line.split(",")[1] for line in lines] == ["Plant", "fern", "moss"]
