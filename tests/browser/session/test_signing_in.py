"""`otto login`, with a real window that is closed from the keyboard."""

import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import psutil
import pytest
from selenium.webdriver.chrome.service import Service

from otto_dsl.browser.process import discovery, processes
from otto_dsl.browser.process import options as launch
from otto_dsl.browser.session import login
from otto_dsl.browser.session.session import Session
from otto_dsl.cli.commands.login import _check_login, _find_target
from otto_dsl.cli.invocation import Invocation
from otto_dsl.service import in_process
from tests.support.cli import Outcome
from tests.support.running import whole_file

COOKIES = {"set-cookie": ["visit=1; HttpOnly", "account=2; Max-Age=9999"]}
WELCOME = "<title>Welcome</title><script>fetch('/driven?by=' + navigator.webdriver)</script>"
CHECK_LOGIN = """
description: Whether you are signed in.
readOnly: true
steps:
  - navigate: /account
  - extract: p
    one: true
    as: visit
  - return:
      authenticated: ${{ visit == "1" }}
"""


@pytest.fixture
def display(monkeypatch):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb or xdotool is not installed")
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-noreset"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as screen:
        name = f":{int(screen.stdout.readline())}"
        monkeypatch.setenv("DISPLAY", name)
        yield name
        screen.terminate()


def close_window(title):
    focus = ["xdotool", "search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync"]
    # The search fails if any window goes away meanwhile.
    assert any(subprocess.run(focus, timeout=60).returncode == 0 for _ in range(5))
    subprocess.run(["xdotool", "key", "ctrl+shift+w"], check=True)


def test_login_without_a_display_says_so(launch_options, monkeypatch, fails):
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with fails("no_display"):
        login.require_display(launch_options)


def test_a_login_survives_its_window_and_no_page_is_loaded_again(own_otto, web, display):
    web.page("*/login", WELCOME, headers=COOKIES)
    web.route("*/account", lambda request: f"<p>{request.cookies.get('visit', 'nobody')}</p>")
    own_otto.write("checkLogin.yaml", CHECK_LOGIN)

    # With this flag the browser outlives its last window, as it does on macOS.
    flags = f"{own_otto.env['OTTO_BROWSER_ARGS']} --keep-alive-for-test"
    env = {"DISPLAY": display, "OTTO_BROWSER_ARGS": flags}
    with own_otto.start("login", "https://shop.test/login", "--json", env=env) as client:
        try:
            assert web.wait_for_request("*/driven").query == {"by": "false"}
            assert (
                own_otto("run", "shop.test", "checkLogin", "--no-service").error["code"] == "profile_locked"
            )
            close_window("Welcome")
            output = client.communicate(timeout=60)
        finally:
            client.kill()

    assert Outcome(client.returncode, *output).value["signedIn"] is True
    assert "could not" not in output[1]
    assert own_otto("run", "shop.test", "checkLogin").value == {"authenticated": True}
    assert [each.cookies for each in web.requests_to("*/account")] == [{"visit": "1", "account": "2"}] * 2
    assert len(web.requests_to("*/login")) == 1


def test_a_login_in_a_window_of_a_run_survives_closing_it(launch_options, web, display, deadline):
    web.page("*/login", WELCOME, headers=COOKIES)
    web.page("*/account", "Hello")
    with closing(Session(replace(launch_options, headless=False))) as session:
        session.open_tab(deadline).navigate("https://shop.test/login", deadline)
        browser = psutil.Process(session.browser_pid)
        close_window("Welcome")
        assert processes.have_ended([browser], 30)
        session.open_tab(deadline).navigate("https://shop.test/account", deadline)
    assert web.wait_for_request("*/account").cookies == {"visit": "1", "account": "2"}
    assert len(web.requests_to("*/login")) == 1


def test_a_profile_on_another_driver_keeps_its_login_and_reopens_no_page(
    launch_options, web, deadline, request
):
    web.page("*/login", "Welcome", headers=COOKIES)
    web.page("*/orders/*", "Ordered", headers={"cache-control": "no-store"})
    with closing(Session(launch_options)) as session:
        session.open_tab(deadline).navigate("https://shop.test/login", deadline)

    node = Service(str(discovery.find_programs(launch_options.browser, print).driver))
    node.start()
    request.addfinalizer(node.stop)
    flags = (*launch_options.args, *launch.local_flags(launch_options.profile))
    for number in (1, 2):
        with closing(Session(replace(launch_options, remote=node.service_url, args=flags))) as session:
            session.open_tab(deadline).navigate(f"https://shop.test/orders/{number}", deadline)
    assert [each.cookies for each in web.requests_to("*/orders/*")] == [{"visit": "1", "account": "2"}] * 2
    assert len(web.requests_to("*/login")) == 1


def test_closing_the_window_without_signing_in_is_a_failure(own_otto, web, display):
    web.page("https://shop.test/", "<script>window.close()</script>")
    web.page("*/account", "<p>nobody</p>")
    own_otto.write("checkLogin.yaml", CHECK_LOGIN)
    outcome = own_otto.plain("login", "shop.test", env={"DISPLAY": display})
    assert (outcome.code, outcome.stdout) == (1, "")
    assert "You are not signed in to shop.test." in outcome.stderr


SIGNED_IN = "- return: {authenticated: true}"


@pytest.mark.parametrize(
    ("given", "check", "signed_in", "said"),
    [
        ("shop.test", SIGNED_IN, True, "You are signed in to shop.test."),
        ("https://id.shop.test/start", SIGNED_IN, True, "You are signed in to shop.test."),
        ("shop.test", "- fail: manual_login_required", False, "You are not signed in to shop.test."),
        ("shop.test", "- return: {authenticated: 1}", None, "did not return `authenticated`"),
        ("shop.test", "- fail: out_of_order", None, "checkLogin command failed"),
        ("shop.test", "- clik: a", None, "checkLogin command failed"),
        ("shop.test", None, None, "has no checkLogin"),
        ("https://shop.test:8443/", SIGNED_IN, None, "has no checkLogin"),
        ("https://workshop.test/", SIGNED_IN, None, "has no checkLogin"),
    ],
)
def test_login_says_only_what_the_sites_check_shows(otto, monkeypatch, given, check, signed_in, said):
    otto.write("orders.yaml", whole_file("- return: 1"))
    if check:
        otto.write("checkLogin.yaml", whole_file(check))
    monkeypatch.setattr("os.environ", otto.env)
    monkeypatch.setattr(sys, "stdout", sys.stdout)
    invocation = Invocation({}, ["login"])
    try:
        answer, message = _check_login(invocation, _find_target(given, invocation.settings).site)
    finally:
        in_process.close(invocation.settings)
    assert (answer, said in message, "cannot tell" in message) == (signed_in, True, signed_in is None)
