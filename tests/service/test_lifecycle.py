"""Commands that only return a value start no browser, so most of these services are cheap."""

import json
import os
import shutil
import socket
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import otto_dsl
from otto_dsl.browser.process import processes
from otto_dsl.core.settings import Settings
from otto_dsl.language.model import bundled
from otto_dsl.service import launcher
from tests.support.cli import Otto, Outcome
from tests.support.running import write_text

PID = "description: The service's pid.\nreadOnly: true\nsteps:\n  - hook: pid"
HOOKS = """
import os

def pid(ctx):
    return os.getpid()

def linger(ctx):
    ctx.emit(os.getpid())
    ctx.wait("60s")
"""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="about POSIX sockets and modes")


def served_by(otto, *flags, **options):
    otto.write("hooks.py", HOOKS)
    return otto.run(PID, *flags, **options).value


def lingering(otto, marks):
    """A run that is under way, and the pid of its service."""
    otto.write("hooks.py", HOOKS)
    otto.write("linger.yaml", f"description: A.\nsteps:\n  - hook: linger\n    commit: {marks}")
    process = otto.start("run", "shop.test", "linger", "--json")
    return process, json.loads(process.stdout.readline())["value"]


def in_german(otto):
    """Other launch settings, which still keep the browser on loopback."""
    return f"--browser-args={otto.env['OTTO_BROWSER_ARGS']} --lang=de"


def outcome_of(process):
    return Outcome(process.wait(60), process.stdout.read(), process.stderr.read())


def test_eight_first_commands_at_once_share_one_service_and_one_browser(own_otto, web):
    own_otto.write("hooks.py", HOOKS)
    own_otto.write("first.yaml", PID.replace("steps:", "steps:\n  - navigate: https://shop.test/"))
    started = [own_otto.start("run", "shop.test", "first", "--json") for _ in range(8)]
    pids = {outcome_of(process).value for process in started}
    state = own_otto("status").value
    assert pids == {state["pid"]}
    assert len(web.requests_to("https://shop.test/")) == 8
    family = processes.with_descendants([psutil.Process(state["pid"])])
    assert state["browserPid"] in [process.pid for process in family]

    assert own_otto("stop").value == {"stopped": True}
    assert not list(filter(processes.is_alive, family))
    assert own_otto("stop").value == {"stopped": False}


def test_other_launch_settings_restart_it_but_other_command_folders_do_not(own_otto, tmp_path):
    first = served_by(own_otto)
    assert served_by(own_otto, "--commands", tmp_path) == first
    own_otto("cmd", "--action", "primitive.tab.query", in_german(own_otto))
    assert processes.find(first)
    assert served_by(own_otto, in_german(own_otto)) != first


def test_a_restart_says_that_it_closes_tabs(own_otto):
    own_otto("cmd", "--action", "primitive.tab.open")
    outcome = own_otto.run("- return: 1", in_german(own_otto))
    assert outcome.value == 1
    assert "has other settings (browser_args), so it starts again. The tabs" in outcome.stderr


def test_an_upgrade_under_a_running_service_replaces_it(own_otto, tmp_path):
    old = served_by(own_otto)
    package = shutil.copytree(Path(otto_dsl.__file__).parent, tmp_path / "newer/otto_dsl")
    shutil.copytree(bundled.SCHEMAS, package / "schemas", dirs_exist_ok=True)
    init = package / "__init__.py"
    init.write_text(init.read_text().replace(otto_dsl.__version__, "99.0"))
    newer = {"PYTHONPATH": str(package.parent)}
    assert (upgraded := served_by(own_otto, env=newer)) != old
    assert own_otto("status").value["version"] == "99.0"

    (package / "api.py").touch()
    assert served_by(own_otto, env=newer) == upgraded
    write_text(package.parent / ".git/ORIG_HEAD", "as `git pull` writes it")
    assert served_by(own_otto, env=newer) != upgraded


@pytest.mark.parametrize("commits", [False, True])
def test_a_killed_service_is_a_clear_error_and_the_next_command_works(own_otto, commits):
    process, pid = lingering(own_otto, commits)
    psutil.Process(pid).kill()
    error = outcome_of(process).error
    assert (error["code"], error["committed"], error["retryable"]) == (
        "service_crashed",
        commits,
        not commits,
    )
    state = own_otto("status").value
    assert (state["status"], state["stale"]) == ("stopped", True)
    assert served_by(own_otto) != pid


def test_stop_ends_a_run_with_a_code_of_its_own(own_otto):
    process, _ = lingering(own_otto, False)
    own_otto("stop")
    assert outcome_of(process).error["code"] == "service_stopped"


def test_stop_is_not_reported_as_the_end_of_a_stream(own_otto):
    own_otto.write("quiet.yaml", "description: A.\nsteps:\n  - return: {stream: {listeners: []}}")
    process = own_otto.start("run", "shop.test", "quiet", "--wait-for-interrupt", "--json")
    assert json.loads(process.stdout.readline())["status"] == "started"
    own_otto("stop")
    assert outcome_of(process).error["code"] == "service_stopped"


def test_a_killed_client_cancels_its_run(otto):
    process, _ = lingering(otto, False)
    with otto.start("logs", "--follow", "--lines", 20) as logs:
        process.kill()
        assert any("linger failed with cancelled" in line for line in logs.stdout)
        logs.kill()


@posix_only
def test_a_stale_socket_and_a_pid_that_was_reused_need_no_cleaning(own_otto):
    ready = Path(own_otto("status").value["path"])
    ready.parent.mkdir(parents=True)
    subprocess.run(
        [sys.executable, "-c", "import socket; socket.socket(socket.AF_UNIX).bind('service.sock')"],
        cwd=ready.parent,
    )
    ready.write_text(json.dumps({"status": "ready", "pid": os.getpid(), "processStartTime": 1.0}))
    assert own_otto("status").value["stale"] is True
    assert own_otto("stop").value == {"stopped": False}
    ready.write_text('{"status": "rea')
    assert served_by(own_otto) == own_otto("status").value["pid"]


@posix_only
def test_under_a_long_home_the_socket_works_and_everything_is_private(server, tmp_path):
    otto = Otto(tmp_path / ("long" * 30) / "home", tmp_path, server.browser_args)
    try:
        service = psutil.Process(served_by(otto))
        otto("commands", "list")
        # With no port, a web page has nothing to reach.
        [listening] = {each.laddr for each in service.net_connections("all") if each.laddr}
        assert {each.family for each in service.net_connections("all")} == {socket.AF_UNIX}
        private = [otto.home, *otto.home.rglob("*"), Path(listening), Path(listening).parent]
        modes = {str(path): stat.S_IMODE(path.stat().st_mode) for path in private}
        assert modes == {str(path): 0o700 if path.is_dir() else 0o600 for path in private}
    finally:
        otto.stop()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_under_the_logs_and_ready_file_stops_no_run(own_otto):
    state = Path(own_otto("status").value["path"]).parent
    state.mkdir(parents=True)
    for name in ("logs.ndjson", "events.ndjson", "ready.json"):
        (state / name).symlink_to("/dev/full")
    assert served_by(own_otto) == served_by(own_otto)
    (state / "ready.json").unlink()


def test_a_home_that_cannot_be_made_is_a_clear_error(own_otto, tmp_path):
    (tmp_path / "file").touch()
    error = own_otto.run("- return: 1", "--home", tmp_path / "file/home").error
    assert error["code"] == "system_error"
    assert str(tmp_path / "file") in error["message"]


@posix_only
def test_stop_ends_a_service_that_is_frozen(own_otto, monkeypatch):
    monkeypatch.setattr(launcher, "_STUCK_SECONDS", 0.1)
    frozen = psutil.Process(served_by(own_otto))
    frozen.suspend()
    assert launcher.stop_service(Settings({"home": str(own_otto.home)}))
    assert not processes.is_alive(frozen)
