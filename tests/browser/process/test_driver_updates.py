"""Chrome updates itself, and its driver does not. Selenium Manager is real; its server is on loopback."""

import io
import os
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from otto_dsl.browser.process import discovery, requirements
from otto_dsl.browser.session import doctor
from otto_dsl.browser.session.session import Session
from tests.support.programs import shell_script

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.uname().machine != "x86_64", reason="the downloads are for Linux on x86-64"
)

# It answers as chromedriver 150 does to Chromium 156. To use a real one, set OLD_CHROMEDRIVER to its path.
OLD_DRIVER = f"""#!{sys.executable}
import json, re, sys
from websockets.sync.server import serve

def refuse(socket):
    for text in socket:
        said = "This version of ChromeDriver only supports Chrome version 150"
        said += "\\nCurrent browser version is 156.0"
        socket.send(json.dumps(dict(id=json.loads(text)["id"], error="session not created", message=said)))

serve(refuse, "127.0.0.1", int(re.search("--port=([0-9]+)", str(sys.argv))[1])).serve_forever()
"""


@pytest.fixture
def updated(launch_options, tmp_path, monkeypatch, web):
    """Options for a browser whose only driver is an old one in Selenium Manager's cache."""
    real = discovery.find_programs(launch_options.browser, print)
    browser = shell_script(tmp_path / "bin/chrome", f'PATH="{os.environ["PATH"]}" exec {real.browser} "$@"')
    (tmp_path / "bin/sh").symlink_to(shutil.which("sh"))
    old = shell_script(tmp_path / "cache/chromedriver/linux64/150.0.7871.100/chromedriver", "")
    if "OLD_CHROMEDRIVER" in os.environ:
        shutil.copy(os.environ["OLD_CHROMEDRIVER"], old)
    else:
        old.write_text(OLD_DRIVER)
    monkeypatch.delenv("SE_CHROMEDRIVER", raising=False)
    monkeypatch.setenv("PATH", str(browser.parent))
    monkeypatch.setenv("SE_CACHE_PATH", str(tmp_path / "cache"))
    monkeypatch.setenv("SE_DRIVER_MIRROR_URL", f"http://127.0.0.1:{web.port}/drivers/")
    return replace(launch_options, browser=str(browser)), real


def offer_driver(web, real):
    version = re.search(r"\d+(\.\d+){3}", subprocess.check_output([real.driver, "--version"], text=True))[0]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        entry = zipfile.ZipInfo("chromedriver-linux64/chromedriver")
        entry.external_attr = 0o100755 << 16
        archive.writestr(entry, f'#!/bin/sh\nexec {real.driver} "$@"\n')
    url = web.page(f"http://127.0.0.1:{web.port}/drivers/new.zip", packed.getvalue())
    files = [{"platform": "linux64", "url": url}]
    entry = {"version": version, "revision": "1", "downloads": {"chrome": files, "chromedriver": files}}
    web.json("*/drivers/known-good-versions-with-downloads.json", {"timestamp": "", "versions": [entry]})


def test_an_old_driver_in_the_cache_is_replaced_once(updated, web, deadline):
    options, real = updated
    offer_driver(web, real)
    said = []
    for _ in range(2):
        with closing(Session(options, said.append)) as session:
            session.open_tab(deadline).navigate("https://shop.test/", deadline)
    assert said == [f"Downloading a driver for {options.browser} with Selenium Manager."]
    assert len(web.requests_to("*/new.zip")) == 1


@pytest.mark.slow
def test_without_the_network_an_old_driver_is_a_clear_error(updated, fails, deadline):
    with closing(Session(updated[0], print)) as session, fails("browser_not_found") as error:
        session.start(deadline)
    assert "none could be downloaded" in error.value.message


def test_doctor_names_an_old_driver_and_downloads_nothing(updated, web):
    last = doctor.checks(updated[0])[-1]
    assert (last["name"], last["ok"], web.requests) == ("driver", False, [])
    assert "The driver is for version 150, but the browser has version" in last["message"]


def test_a_browser_that_is_too_old_is_refused(launch_options, monkeypatch):
    monkeypatch.setattr(requirements, "MIN_VERSION", 9999)
    last = doctor.checks(launch_options)[-1]
    assert (last["name"], last["ok"]) == ("start", False)
    assert "otto needs 9999 or newer" in last["message"]
