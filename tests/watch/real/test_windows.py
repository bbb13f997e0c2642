import os
import subprocess
import time

import pytest

from otto_dsl.service.logs import EVENTS_FILE


@pytest.fixture
def display():
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as screen:
        yield f":{int(screen.stdout.readline())}"
        screen.terminate()


@pytest.mark.timeout(600)
def test_a_scheduled_run_waits_for_the_person_opens_no_window_and_leaves_no_browser(own_otto, web, display):
    otto, was_hidden = own_otto, []
    otto.env |= {"DISPLAY": display, "OTTO_HEADLESS": ""}

    def page(request):
        was_hidden.append("HeadlessChrome" in request.headers["user-agent"])
        return "<li>Fern"

    def tick():
        long_ago = time.time() - 3600
        os.utime(otto.home / "state" / "default" / EVENTS_FILE, (long_ago, long_ago))
        return [each["error"] for each in otto("watch", "run", "--due").value["watches"]]

    web.route("https://shop.test/plants", page)
    otto.write("plants.yaml", "description: Plants.\nsteps:\n  - navigate: /plants\n  - extract: li")
    otto("watch", "add", "plants", "shop.test", "plants", "--every", "1h")
    tab = otto("cmd", "--action", "primitive.tab.open").value["tabSessionId"]
    assert tick() == []

    assert otto("cmd", "--action", "primitive.tab.close", "--tab-session", tab).value["closed"]
    assert otto("watch", "run", "--due").value["watches"] == [], "the browser was in use a moment ago"
    assert (tick(), was_hidden) == ([None], [True])
    assert otto("status").value["status"] == "stopped"
