"""KILLS=50 pytest tests/batch/test_kills.py -s"""

import os
import random
import threading
import time
from collections import Counter

import psutil
import pytest

from tests.batch.shop import Shop, statuses

KILLS = int(os.environ.get("KILLS", "4"))


@pytest.mark.timeout(120 + 20 * KILLS)
def test_a_batch_killed_at_seeded_points_posts_no_row_twice(request, web):
    # The long run kills the service too, so it has one of its own.
    shop = Shop(request.getfixturevalue("own_otto"), web) if KILLS > 10 else request.getfixturevalue("shop")
    plants = [f"plant{number}" for number in range(4 * KILLS)]
    seeded, killed = random.Random(7), 0
    # Two sheets are begun apart, and then merged. Before each turn, the sheet is sorted and named anew.
    sheets = [plants[::2], plants[1::2], *[plants] * (KILLS - 1)]
    for turn, sheet in enumerate(sheets):
        rows = seeded.sample(sheet, len(sheet))
        line = (*shop.line("order", rows, "--yes", "--resume"), "--inputs", f"{turn}.csv")
        (shop.otto.folder / "plants.csv").rename(shop.otto.folder / line[-1])
        if turn < KILLS:
            killed += _kill_one(shop, line, seeded, with_service=KILLS > 10 and turn % 5 == 4)
    shop.on_order = lambda plant: None
    ended = dict(zip(rows, statuses(shop.otto(*line)), strict=True))
    posted = Counter(shop.ordered)
    print(f"{killed} kills; {len(posted)} of {len(plants)} rows posted; {dict(Counter(ended.values()))}")
    assert killed == KILLS
    assert set(posted.values()) == {1}
    assert set(ended.values()) == {"done", "unconfirmed"}
    assert all(posted[plant] for plant, status in ended.items() if status == "done")
    assert Counter(ended.values())["unconfirmed"] <= KILLS


def _kill_one(shop, line, seeded, with_service):
    """Kill as the site takes an order, or at some point of the time from that order to the next."""
    share = seeded.choice([0, seeded.random(), seeded.random(), seeded.random()])
    arrivals, reached, dead = [], threading.Event(), threading.Event()

    def on_order(plant):
        arrivals.append(time.monotonic())
        if len(arrivals) == 2:
            reached.set()
        # Past the chosen point, the batch is held, so that a slow kill still finds it running.
        if len(arrivals) >= (3 if share else 2):
            dead.wait(60)

    shop.on_order = on_order
    with shop.otto.start(*line) as process:
        assert reached.wait(90), process.kill() or process.stderr.read()
        victims = [psutil.Process(process.pid)]
        if with_service:
            victims.append(psutil.Process(shop.otto("status").value["pid"]))
        time.sleep(share * (arrivals[1] - arrivals[0]))
        was_running = process.poll() is None
        for victim in victims:
            victim.kill()
    dead.set()
    return was_running
