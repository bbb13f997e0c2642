"""A real browser under a company's policies. Only that browser sees them, in a mount namespace of its own."""

import json
import shutil
import subprocess
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from otto_dsl.browser.session import doctor
from otto_dsl.browser.session.session import Session
from tests.support.programs import shell_script
from tests.support.running import CommandRunner
from tests.support.web import drop

SETTINGS = Path("/etc/chromium")
NAMESPACE = ["unshare", "--map-root-user", "--mount"]
FORM = "<form method=post action=/save><input name=name value=Ada></form>"
SCRIPTS = """<input onkeydown="for (const to of ['/first', '/second']) fetch(to, {method: 'POST'})">"""
ENTER = "- navigate: /\n- press: Enter\n  on: input\n  commit: true"


@pytest.fixture
def under(launch_options, tmp_path):
    if not (SETTINGS.is_dir() and shutil.which("unshare")) or subprocess.call([*NAMESPACE, "true"]):
        pytest.skip("needs Debian's Chromium, and the right to make a namespace")

    def options(**policies):
        (managed := tmp_path / "settings/policies/managed").mkdir(parents=True)
        (managed / "company.json").write_text(json.dumps(policies))
        inside = f'mount --bind {tmp_path}/settings {SETTINGS} && exec chromium --no-sandbox "$@"'
        browser = shell_script(
            tmp_path / "chromium", f"exec {' '.join(NAMESPACE)} sh -c '{inside}' sh \"$@\""
        )
        return replace(launch_options, browser=str(browser))

    return options


def test_writes_are_sent_once_where_the_network_page_is_blocked(under, web, tmp_path, fails):
    with closing(Session(under(URLBlocklist=["chrome://net-internals"]))) as session:
        run = CommandRunner(session, tmp_path)
        web.page("shop.test/", FORM)
        web.page("shop.test/save", "Saved")
        run(ENTER)
        assert len(web.requests_to("*/save")) == 1

        web.route("shop.test/save", drop)
        with fails("write_unconfirmed"):
            run(ENTER)
        assert len(web.requests_to("*/save")) == 2

        web.page("shop.test/", SCRIPTS)
        for path in ("first", "second"):
            web.route(f"shop.test/{path}", lambda request: web.pause(0.2) or "Saved")
        run(ENTER)
        assert [len(web.requests_to(f"*/{path}")) for path in ("first", "second")] == [1, 1]


def test_pages_frames_and_workers_cannot_close_the_browsers_connections(tab, web, deadline):
    report = "fetch('https://shop.test/seen?type=' + typeof {}.chrome?.benchmarking)".format
    web.page("other.test/frame", f"<script>{report('self')}</script>")
    web.script("shop.test/worker.js", report("self"))
    web.page("shop.test/seen", "")
    web.page(
        "shop.test/",
        f"""<iframe src="https://other.test/frame"></iframe><script>
          const blank = document.body.appendChild(document.createElement("iframe")).contentWindow;
          {report("self")}; {report("blank")}; new Worker("/worker.js");
          navigator.serviceWorker.register("/worker.js")</script>""",
    )
    tab.navigate("https://shop.test/", deadline)
    web.wait_for_request("*/seen", 5)
    assert {each.query["type"] for each in web.requests_to("*/seen")} == {"undefined"}


@pytest.mark.slow
def test_doctor_says_which_of_the_browsers_pages_are_blocked(under):
    found = {each["name"]: each for each in doctor.checks(under(URLBlocklist=["chrome://*"]))}
    assert all(each["ok"] for each in found.values())
    assert "A policy blocks chrome://net-internals" in found["writes"]["message"]
    assert "may sign you out" in found["login"]["message"]


@pytest.mark.parametrize(
    ("policy", "value"),
    [
        ("DeveloperToolsAvailability", 2),
        pytest.param("RemoteDebuggingAllowed", False, marks=pytest.mark.slow),
    ],
)
def test_a_policy_that_forbids_devtools_is_named(under, fails, deadline, policy, value):
    with closing(Session(under(**{policy: value}))) as session, fails("browser_forbidden") as error:
        session.start(deadline.within(45))
    assert policy in error.value.message
