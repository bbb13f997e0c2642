import time

from otto_dsl.runtime.writes.pacer import Pace


def test_a_pause_that_the_site_asks_for_holds_every_row():
    pace = Pace(0)
    pace.slow_down(600, time.monotonic())
    assert pace.wait > 500


def test_the_gap_widens_once_for_rows_that_were_refused_together_and_narrows_with_success():
    pace, started = Pace(20), time.monotonic()
    for _ in range(4):
        pace.slow_down(0, started)
    assert 20 < pace.wait <= 40
    assert pace.is_slowed
    for _ in range(10):
        pace.end_turn(was_slowed=False)
    assert not pace.is_slowed
