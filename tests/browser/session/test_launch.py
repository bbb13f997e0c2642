import json
import os
import stat
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from otto_dsl.browser.process import discovery, processes
from otto_dsl.browser.process.profile import Profile
from otto_dsl.browser.session import doctor
from otto_dsl.browser.session.session import Session
from tests.support.programs import shell_script

needs_shell = pytest.mark.skipif(sys.platform == "win32", reason="uses shell scripts as programs")


def _children():
    return {each.pid for each in psutil.Process().children() if processes.is_alive(each)}


def test_the_profile_is_private_and_no_devtools_port_is_open(session, deadline):
    session.start(deadline)
    assert stat.S_IMODE(session.options.profile.stat().st_mode) == 0o700
    assert stat.S_IMODE((session.options.profile / "otto-owner.json").stat().st_mode) == 0o600
    browser = psutil.Process(session.browser_pid)
    assert not [each for each in browser.net_connections() if each.status == "LISTEN"]
    assert {each.laddr.ip for each in browser.parent().net_connections() if each.status == "LISTEN"} <= {
        "127.0.0.1",
        "::1",
    }


def test_a_profile_in_use_names_its_owner_at_once(session, fails, deadline):
    session.start(deadline)
    with closing(Session(session.options)) as second, fails("profile_locked") as error:
        second.start(deadline)
    assert f"process {os.getpid()}" in error.value.message


@pytest.mark.parametrize("inside", ["", "Default"])
def test_the_everyday_profile_is_refused_before_anything_starts(
    launch_options, tmp_path, monkeypatch, fails, deadline, inside
):
    monkeypatch.setenv("HOME", str(tmp_path))
    everyday = tmp_path / ".config/google-chrome" / inside
    with fails("profile_refused"):
        Session(replace(launch_options, profile=everyday)).start(deadline)
    assert not everyday.exists()


@needs_shell
def test_a_snap_gets_a_profile_that_it_can_write_and_its_driver_unresolved(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    launcher, snaps = shell_script(tmp_path / "snap-launcher", ""), tmp_path / "root/snap/bin"
    snaps.mkdir(parents=True)
    for name in ("chromium", "chromium.chromedriver"):
        (snaps / name).symlink_to(launcher)
    programs = discovery.find_programs(str(snaps / "chromium"), print)
    assert programs == (snaps / "chromium", snaps / "chromium.chromedriver")
    assert Profile(tmp_path / ".local/otto", programs.browser).folder.is_relative_to(
        tmp_path / "snap/chromium/common"
    )
    assert Profile(tmp_path / "otto", programs.browser).folder == tmp_path / "otto"


@needs_shell
def test_selenium_manager_is_the_last_resort_and_is_announced(tmp_path, monkeypatch, fails):
    asked, said = tmp_path / "asked", []
    monkeypatch.setenv(
        "SE_MANAGER_PATH", str(shell_script(tmp_path / "manager", f'echo "$@" >> {asked}; exit 1'))
    )
    discovery.find_programs(os.environ.get("OTTO_BROWSER"), said.append)
    assert not asked.exists()
    monkeypatch.setenv("PATH", "")
    with fails("browser_not_found") as error:
        discovery.find_programs(str(shell_script(tmp_path / "chromium", "")), said.append)
    offline, online = asked.read_text().splitlines()
    assert ("--offline" in offline, "--offline" in online) == (True, False)
    assert "--avoid-stats" in offline
    assert "--avoid-stats" in online
    assert said == [f"Downloading a driver for {tmp_path / 'chromium'} with Selenium Manager."]
    assert "Install" in error.value.hint


def test_no_program_is_taken_from_the_current_folder(tmp_path, monkeypatch):
    for name in ("chromium", "chromium.exe", "chromedriver", "chromedriver.exe"):
        shell_script(tmp_path / name, "")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join(["", "."]))
    monkeypatch.delenv("SE_CHROMEDRIVER", raising=False)
    assert discovery.installed_driver(tmp_path / "elsewhere/chrome") is None
    assert not (found := discovery.installed_browser(None)) or found.parent != tmp_path


def test_a_browser_that_is_not_there_is_named(launch_options, fails, deadline):
    options = replace(launch_options, browser="/no/such/browser")
    with fails("browser_not_found"):
        Session(options).start(deadline)
    assert [(check["name"], check["ok"]) for check in doctor.checks(options)] == [("browser", False)]


@needs_shell
def test_a_failed_start_leaves_no_process_and_a_free_profile(launch_options, tmp_path, fails, deadline):
    before = _children()
    broken = shell_script(
        tmp_path / "chromium", "echo 'libnss3.so: cannot open shared object file' >&2; exit 127"
    )
    session = Session(replace(launch_options, browser=str(broken)))
    for _ in range(2):
        with fails("browser_start_failed") as error:
            session.start(deadline.within(20))
        assert "libnss3.so" in error.value.message
    assert _children() <= before


@needs_shell
def test_what_a_killed_owner_left_is_ended_by_its_recorded_pid(tmp_path, request):
    left, bystander = (subprocess.Popen(["sleep", "60"]) for _ in range(2))
    request.addfinalizer(bystander.wait)
    request.addfinalizer(bystander.kill)
    pid, started = processes.identity(bystander.pid)
    record = {"driver": processes.identity(left.pid), "browser": (pid, started - 100)}
    (tmp_path / "otto-owner.json").write_text(json.dumps(record))
    (tmp_path / "SingletonLock").symlink_to(f"another-computer-{pid}")
    Profile(tmp_path, Path("chromium")).claim()
    assert (left.poll(), bystander.poll()) == (-9, None)
    assert not (tmp_path / "SingletonLock").is_symlink()


@pytest.mark.parametrize(
    ("body", "status"), [("Nothing", 404), ("Who?", 401), ("<p>Hi", 200), ({"a": 1}, 200)]
)
def test_what_is_not_a_grid_is_named_without_its_password(launch_options, web, fails, deadline, body, status):
    web.page("*/grid/session", body, status)
    options = replace(launch_options, remote=f"http://me:hush@127.0.0.1:{web.port}/grid")
    with fails("remote_unavailable") as error:
        Session(options).start(deadline)
    assert f"127.0.0.1:{web.port}" in error.value.message
    assert "hush" not in error.value.message
    assert web.requests[0].headers["authorization"] == "Basic bWU6aHVzaA=="


def test_doctor_starts_the_browser_and_names_what_is_wrong(otto):
    checks = {check["name"]: check for check in otto("doctor").envelope["value"]["checks"]}
    assert [checks[name]["ok"] for name in ("libraries", "browser", "driver", "start", "writes")] == [
        True
    ] * 5
    broken = otto.plain("doctor", "--browser", "/no/such/browser")
    assert (broken.code, "FAILED  browser" in broken.stdout) == (1, True)
