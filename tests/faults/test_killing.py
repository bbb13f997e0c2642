"""Each of otto's processes is killed in the middle of a read, just before a commit, and just after one."""

import threading
import time
from contextlib import suppress

import psutil
import pytest

from otto_dsl.browser.process import processes
from tests.support.cli import Outcome

# The ballast tells this page's process from the browser's others.
PAGE = """<!doctype html><p class=row>First</p><a href=/more>More</a><textarea></textarea><script>
  ballast = new Uint8Array(120e6).fill(1);
  onpagehide = () => fetch('/left', {keepalive: true});
  const box = document.querySelector('textarea');
  box.oninput = async () => {
    await fetch('/typed');
    document.body.insertAdjacentHTML('beforeend', '<button>Post</button>');
    document.querySelector('button').onclick = () => fetch('/post', {method: 'POST', body: box.value});
  };
</script>"""
READ = """
readOnly: true
steps:
  - navigate: /page
  - extract: .row
    next: a
    timeout: 60s
"""
WRITE = """
- navigate: /page
- fill: textarea
  with: Hello
- click: button
  commit: true
  retry: 3
  timeout: 60s
- wait: .posted
  timeout: 60s
"""
# The command, and the request at which it stands still.
MOMENTS = {"mid-read": (READ, "*/more"), "before": (WRITE, "*/typed"), "after": (WRITE, "*/post")}


def _renderers(browser):
    """The largest last. One may be ending just now."""
    sizes = {}
    for each in browser.children(recursive=True):
        with suppress(psutil.Error):
            if "--type=renderer" in str(each.cmdline()):
                sizes[each] = each.memory_info().rss
    return sorted(sizes, key=sizes.get)


def _kill(victims):
    for process in victims:
        with suppress(psutil.NoSuchProcess):
            process.kill()


VICTIMS = {
    "renderer": lambda browser: _renderers(browser)[-1:],
    "renderers": _renderers,
    "browser": lambda browser: [browser],
    "driver": lambda browser: [browser.parent()],
    "service": lambda browser: [browser.parent().parent()],
}
CODES = {"renderer": "tab_crashed", "service": "service_crashed"}


@pytest.fixture
def stand_still(person, web):
    """Start the moment's command, and give its client once it has got that far, and a way to let it go on."""
    gate = threading.Event()

    def stand_still(moment):
        command, request = MOMENTS[moment]
        web.page("*/page", PAGE)
        web.page("*/left", "")
        web.page("*/typed", "")
        web.route(request, lambda request: gate.wait(60) and "")
        client = person.start(command)
        web.wait_for_request(request)
        return client, gate.set

    yield stand_still
    gate.set()


def _survivors(family):
    end = time.monotonic() + 30
    while (alive := list(filter(processes.is_alive, family))) and time.monotonic() < end:
        time.sleep(0.02)
    return alive


@pytest.mark.parametrize(
    ("victim", "moment"),
    [
        (victim, moment)
        for victim in VICTIMS
        for moment in MOMENTS
        if victim != "renderers" or moment == "after"
    ],
)
def test_a_killed_process_gives_the_right_error(person, web, stand_still, victim, moment):
    client, go_on = stand_still(moment)
    browser = person.browser()
    family = processes.with_descendants([browser.parent()])
    _kill(VICTIMS[victim](browser))
    stdout, stderr = client.communicate(timeout=60)
    go_on()

    error, posted = Outcome(client.returncode, stdout, stderr).error, moment == "after"
    assert error["code"] == CODES.get(victim, "browser_crashed")
    assert (client.returncode, error["committed"], error["retryable"]) == (1, posted, not posted)
    assert victim == "renderer" or not _survivors(family)
    assert person.is_signed_in()
    assert [request.text for request in web.requests_to("*/post")] == ["Hello"] * posted
    assert len(web.requests_to("*/page")) == 1


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_killed_client_ends_its_run_and_nothing_more_is_sent(person, web, stand_still, moment):
    client, go_on = stand_still(moment)
    browser = person.browser()
    client.kill()
    client.communicate()
    go_on()
    web.wait_for_request("*/left")
    assert person.is_signed_in()
    assert person.browser() == browser
    assert len(web.requests_to("*/post")) == (moment == "after")


@pytest.mark.parametrize("victim", ["renderers", "browser", "driver"])
def test_a_process_killed_between_commands_fails_none(person, victim):
    victims = VICTIMS[victim](person.browser())
    _kill(victims)
    assert processes.have_ended(victims, 10)
    assert person.is_signed_in()


def test_stop_leaves_no_process(person):
    family = person.processes()
    person.otto.stop()
    assert not list(filter(processes.is_alive, family))
