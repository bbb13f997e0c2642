import time

import pytest

from otto_dsl.browser.tabs.replies import pause_asked


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7"}, 7),
        ({"x-ratelimit-reset": "30", "x-ratelimit-remaining": "0.0"}, 30),
        ({"x-ratelimit-reset": "30", "x-ratelimit-remaining": "12"}, None),
        ({"retry-after": "soon"}, None),
    ],
)
def test_a_reset_counts_only_when_no_requests_remain(headers, seconds):
    assert pause_asked(headers) == seconds


@pytest.mark.parametrize("unit", [1, 1000])
def test_a_reset_may_be_a_time_in_seconds_or_milliseconds(unit):
    assert 500 < pause_asked({"x-ratelimit-reset": str(int((time.time() + 600) * unit))}) <= 600
