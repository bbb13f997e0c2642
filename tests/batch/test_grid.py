"""A real Selenium Grid, with a hub and two nodes on loopback: `python3 scripts/test.py --grid`."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from tests.batch.shop import Shop
from tests.support.web import Reply

JAR = os.environ.get("SELENIUM_SERVER")
pytestmark = [
    pytest.mark.skipif(not JAR, reason="`python3 scripts/test.py --grid` installs Selenium Server"),
    pytest.mark.timeout(400),
]
PLANTS = [f"plant{number}" for number in range(40)]
FILES = """
description: Show a file to the site, and fetch a plant's sheet.
readOnly: true
inputFields:
  - {name: plant, type: string}
steps:
  - navigate: https://shop.test/form
  - upload: input
    with: plants.csv
  - wait: p:not(:empty)
  - download: https://shop.test/sheets/${{ input.plant }}/sheet.txt
    to: sheets/${{ input.plant }}.txt
"""
CHROME = {"browserName": "chrome", "goog:chromeOptions": {"args": ["--no-sandbox"]}}


class Grid:
    def __init__(self, folder, node_flags):
        self._folder = folder
        hub, *bus = (_free_port() for _ in range(3))
        self.url = f"http://127.0.0.1:{hub}"
        self._bus = [
            "--publish-events",
            f"tcp://127.0.0.1:{bus[0]}",
            "--subscribe-events",
            f"tcp://127.0.0.1:{bus[1]}",
        ]
        self.hub = self._start("hub", hub)
        driver = f"webdriver-executable={shutil.which('chromedriver')}"
        flags = ["--grid-url", self.url, "--detect-drivers", "false", "--selenium-manager", "false"]
        flags += [*node_flags, "--driver-configuration", "display-name=chrome", "max-sessions=1", driver]
        self.nodes = [
            self._start("node", _free_port(), *flags, f"stereotype={json.dumps(CHROME)}") for _ in range(2)
        ]

    def slots(self):
        with suppress(OSError), build_opener(ProxyHandler({})).open(f"{self.url}/status") as reply:
            nodes = json.load(reply)["value"]["nodes"]
            return [slot for node in nodes if node["availability"] == "UP" for slot in node["slots"]]
        return []

    def sessions(self):
        return sum(bool(slot["session"]) for slot in self.slots())

    def _start(self, role, port, *flags):
        line = ["java", "-XX:TieredStopAtLevel=1", "-jar", JAR, role]
        line += ["--host", "127.0.0.1", "--port", str(port)]
        with (self._folder / f"{role}-{port}.log").open("w") as log:
            return psutil.Popen([*line, *self._bus, *flags], stdout=log, stderr=subprocess.STDOUT)


def kill(process):
    with suppress(psutil.NoSuchProcess):
        for each in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _wait_until(holds):
    give_up = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < give_up
        time.sleep(0.2)


@pytest.fixture
def grid(tmp_path, request):
    grid = Grid(tmp_path, getattr(request, "param", ()))
    try:
        _wait_until(lambda: len(grid.slots()) == 2)
        yield grid
    finally:
        for process in (*grid.nodes, grid.hub):
            kill(process)


def prices(outcome):
    return [row["result"]["price"] for row in outcome.value["rows"]]


def test_a_batch_is_spread_over_both_nodes_and_frees_them(shop, grid):
    sessions = []
    shop.on_page = lambda plant: sessions.append(grid.sessions())
    assert prices(shop.batch("price", PLANTS, "--remote", grid.url)) == [
        f"price of {each}" for each in PLANTS
    ]
    assert (sorted(shop.visited), max(sessions)) == (sorted(PLANTS), 2)
    _wait_until(lambda: grid.sessions() == 0)


def test_the_rows_of_a_node_that_dies_midway_run_on_the_other(shop, grid):
    def hold_every_tab_and_kill(plant):
        if plant in PLANTS[20:24] and shop.visited.count(plant) == 1:
            if plant == PLANTS[23]:
                kill(grid.nodes[0])
            _wait_until(lambda: not grid.nodes[0].is_running())

    shop.on_page = hold_every_tab_and_kill
    assert prices(shop.batch("price", PLANTS, "--remote", grid.url)) == [
        f"price of {each}" for each in PLANTS
    ]
    assert len(shop.visited) > len(PLANTS)


def test_one_command_and_a_batch_of_writes_run_on_the_grid(own_otto, web, grid):
    shop = Shop(own_otto, web)
    assert (
        own_otto("run", "shop.test", "price", "plant=fern", "--remote", grid.url).value["price"]
        == "price of fern"
    )
    assert shop.batch("order", PLANTS[:3], "--remote", grid.url, "--yes").value["done"] == 3
    assert shop.ordered == PLANTS[:3]


def test_a_copy_of_a_profile_brings_its_login_to_a_node_and_other_profiles_have_none(
    own_otto, web, grid, tmp_path
):
    shop = Shop(own_otto, web)
    shop.on_page = lambda plant: Reply("<main><b>1</b></main>", headers={"set-cookie": f"user={plant}"})

    def cookie_sent(*flags):
        try:
            assert own_otto("run", "shop.test", "price", "plant=ada", *flags).value
        finally:
            own_otto("stop", *flags[:2])
        return web.requests_to("https://shop.test/plants/*")[-1].headers.get("cookie")

    assert cookie_sent("--profile", "work") is None
    assert cookie_sent("--profile", "home") is None
    assert cookie_sent("--remote", grid.url) is None
    copy = shutil.copytree(own_otto.home / "profiles/work", tmp_path / "on-the-node", symlinks=True)
    flags = f"{own_otto.env['OTTO_BROWSER_ARGS']} --user-data-dir={copy} --restore-last-session"
    assert cookie_sent("--remote", grid.url, "--browser-args", flags) == "user=ada"


@pytest.mark.parametrize("grid", [("--enable-managed-downloads", "true")], indirect=True)
def test_files_reach_the_node_and_downloads_of_one_name_come_back_apart(shop, web, grid):
    web.page(
        "https://shop.test/form",
        '<input type=file onchange="files[0].text().then(t => out.append(t))"><p id=out>',
    )
    web.route(
        "https://shop.test/sheets/*",
        lambda request: Reply(request.path, headers={"content-type": "text/plain"}),
    )
    shop.otto.write("files.yaml", FILES)
    assert shop.batch("files", PLANTS[:8], "--remote", grid.url).value["done"] == 8
    saved = [(shop.otto.folder / f"sheets/{plant}.txt").read_text() for plant in PLANTS[:8]]
    assert saved == [f"/sheets/{plant}/sheet.txt" for plant in PLANTS[:8]]
