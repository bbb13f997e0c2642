import http.client
import json
import re
import shlex
import stat
import sys
from configparser import ConfigParser
from urllib.parse import urlsplit

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.cli import Outcome
from tests.support.ui import running_ui


def get(url, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=90)
    connection.request("GET", path, headers={key.replace("_", "-"): value for key, value in headers.items()})
    reply = connection.getresponse()
    reply.text = reply.read().decode()
    connection.close()
    return reply


@pytest.fixture
def admitted(ui_url):
    """The path of the pages, and the cookie that opens them."""
    reply = get(ui_url, f"/?{urlsplit(ui_url).query}")
    cookie = reply.headers["set-cookie"]
    assert {"httponly", "samesite=strict"} <= set(cookie.lower().split("; "))
    return re.search("Path=([^;]+)", cookie)[1], cookie.partition(";")[0]


def test_nothing_is_served_without_the_secret(ui_url, admitted):
    prefix, cookie = admitted
    paths = ["/", "/?token=wrong", "/?token=%C3%A9", f"{prefix}/", f"{prefix}/static/editor.js"]
    assert {get(ui_url, path).status for path in paths} == {401}
    assert get(ui_url, f"{prefix}/", cookie="otto=wrong").status == 401
    page = get(ui_url, f"{prefix}/", cookie=cookie)
    assert (page.status, "getFrontPage" in page.text) == (200, True)
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]


def test_another_host_or_origin_is_refused_even_with_the_secret(ui_url, admitted):
    (prefix, cookie), port = admitted, urlsplit(ui_url).port
    others = [{"host": f"shop.test:{port}"}, {"origin": "https://shop.test"}, {"origin": "null"}]
    for headers in others:
        assert get(ui_url, f"/?{urlsplit(ui_url).query}", **headers).status == 403
    for headers in [*others, {"sec_fetch_site": "same-site"}]:
        assert get(ui_url, f"{prefix}/", cookie=cookie, **headers).status == 403


def test_a_websocket_needs_the_cookie_and_the_origin(ui_url, admitted):
    (prefix, cookie), host = admitted, urlsplit(ui_url).netloc
    address = f"ws://{host}{prefix}/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
    own = f"http://{host}"
    for origin, given in [(own, ""), ("https://shop.test", cookie), (None, cookie)]:
        with pytest.raises(InvalidStatus, match="403"):
            connect(address, origin=origin, additional_headers={"cookie": given}, proxy=None)
    with connect(address, origin=own, additional_headers={"cookie": cookie}, proxy=None) as socket:
        assert "sid" in socket.recv(60)


def test_only_files_of_command_folders_are_shown(ui_url, ui_otto, admitted):
    prefix, cookie = admitted
    (ui_otto.folder / "diary.yaml").write_text("description: Dear diary")
    ui_otto.write("any.yaml", "")
    for path in ("shop.test/..%2F..%2Fdiary/edit", "../diary/edit", "%2E%2E/diary/edit", "shop.test/any/.."):
        assert "Dear diary" not in get(ui_url, f"{prefix}/command/{path}", cookie=cookie).text


def test_ottos_own_browser_is_refused_even_with_the_secret(ui_url, otto):
    assert "Only your everyday browser" in otto.plain("extract-content", ui_url).stdout


def test_a_second_start_gives_the_address_of_the_first(ui_url, ui_otto):
    started, _ = ui_otto("ui", "--no-open", env={"OTTO_OUTPUT": "ndjson"}).envelopes
    assert started["value"]["url"] == ui_url


@pytest.mark.skipif(sys.platform != "linux", reason="the browser is named by BROWSER")
def test_the_browser_is_opened_without_the_secret_in_any_arguments(own_otto, tmp_path):
    opener = tmp_path / "opener"
    opener.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/arguments\n')
    opener.chmod(0o755)
    with own_otto.start(
        "ui", "--output", "ndjson", env={"BROWSER": str(opener), "HOME": str(tmp_path)}
    ) as process:
        try:
            url = json.loads(process.stdout.readline())["value"]["url"]
            assert get(url, "/").status == 401
            [listening] = [each for each in psutil.Process(process.pid).net_connections() if not each.raddr]
            page = own_otto.home / "state/default/ui/open.html"
            assert listening.laddr.ip == "127.0.0.1"
            assert (tmp_path / "arguments").read_text().strip() == page.as_uri()
            assert url in page.read_text()
            assert stat.S_IMODE(page.stat().st_mode) == 0o600
        finally:
            process.terminate()
        assert Outcome(0, process.communicate()[0], "").value == {"stopped": True}
    assert not page.exists()


def test_a_port_that_is_taken_is_named(own_otto, web):
    assert own_otto("ui", "--no-open", "--port", web.port).error["code"] == "port_unavailable"


def test_quit_ends_the_program(own_otto, visit):
    with running_ui(own_otto) as (process, url):
        person = visit(url)
        person.presses("Quit")
        person.sees("Quit otto?")
        person.page.get_by_role("dialog").get_by_role("button", name="Quit").click()
        person.sees("otto has stopped")
        assert process.wait(60) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have other launchers")
def test_the_shortcut_starts_this_otto_with_this_home(own_otto, tmp_path):
    (tmp_path / "Desktop").mkdir()
    env = {"HOME": str(tmp_path), "XDG_DATA_HOME": ""}
    in_menu, on_desktop = own_otto("ui", "--shortcut", env=env).value["files"]
    assert in_menu == str(tmp_path / ".local/share/applications/otto.desktop")
    (entry := ConfigParser()).read(on_desktop)
    words = shlex.split(entry["Desktop Entry"]["Exec"])
    assert words[:7] == [sys.executable, "-P", "-m", "otto_dsl", "ui", "--home", str(own_otto.home)]
