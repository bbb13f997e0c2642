import itertools
import time

import pytest

from otto_dsl import CommandError
from otto_dsl.runtime.writes.commits import commits

FORM = """<form method=post action=/order><input name=note aria-label=Note><button>Order</button></form>
<button type=button onclick="this.remove()">Close</button>"""
ORDER = """
    - click: {text: Close}
    - fill: {label: Note}
      with: hello
    - click: {text: Order}
      commit: true
    - wait: {text: Thanks}
"""


@pytest.fixture
def orders(web):
    web.page("shop.test/", FORM)
    web.page("shop.test/order", "Thanks")
    return lambda: [request.form for request in web.requests_to("shop.test/order", "POST")]


def test_a_dry_run_does_everything_up_to_the_marked_step(run, orders):
    result = run.options(dry_run=True)(ORDER)
    assert (result["dryRun"], result["stoppedBefore"]["line"], run.caller.status) == (True, 5, "dry_run")
    assert orders() == []


def test_the_caller_is_told_of_the_commit_before_it_happens(run, orders):
    at_commit = []
    run.on_event = lambda event: event["type"] == "commit" and at_commit.append(orders())
    run(ORDER)
    assert (at_commit, orders()) == ([[]], [{"note": "hello"}])


def test_without_a_mark_the_click_that_sends_is_the_commit_unless_read_only(run, orders):
    steps = "steps:\n  - click: {text: Close}\n  - click: {text: Order}\n  - return: done"
    stopped = run.options(dry_run=True)(steps)["stoppedBefore"]
    assert (stopped["line"], stopped["request"], orders()) == (3, "POST https://shop.test/order", [])
    assert commits(run.library.command("shop.test", "example"))
    assert run.options(dry_run=True)(f"readOnly: true\n{steps}") == "done"
    assert not commits(run.library.command("shop.test", "example"))


def test_a_button_that_was_never_found_has_not_committed(run, orders):
    with pytest.raises(CommandError) as caught:
        run("- click: {text: Pay}\n  commit: true\n  timeout: 200ms")
    assert (caught.value.code, caught.value.committed) == ("target_not_found", False)


def test_after_the_commit_no_enclosing_retry_or_optional_applies(run, orders):
    steps = """
        - repeat: 1
          retry: 3
          optional: true
          do:
            - navigate: /
            - click: {text: Order}
            - wait: {text: Confirmed}
              timeout: 1s
    """
    with pytest.raises(CommandError) as caught:
        run(steps)
    assert (caught.value.committed, caught.value.retryable, len(orders())) == (True, False, 1)


def test_a_dry_run_stops_inside_a_called_command_even_when_the_caller_is_read_only(run, orders):
    run.write("order.yaml", "description: Orders.\nsteps:\n  - click: {text: Order}")
    assert run.options(dry_run=True)("readOnly: true\nsteps:\n  - call: order")["dryRun"]
    assert orders() == []


def test_writes_keep_the_sites_pace(run, web):
    run.write("site.yaml", "pace: 300ms")
    arrivals = []
    web.route("shop.test/api", lambda request: arrivals.append(time.monotonic()))
    run("- each: [1, 2, 3]\n  parallel: 3\n  do:\n    - fetch: /api\n      method: POST")
    assert [later - earlier >= 0.3 for earlier, later in itertools.pairwise(arrivals)] == [True, True]
