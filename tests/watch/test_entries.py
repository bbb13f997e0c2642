"""What otto writes for each scheduler. tests/watch/real runs the entry for cron."""

import plistlib
import shutil
import subprocess
import sys

import pytest
from lxml import etree

from otto_dsl.watch.schedulers import cron, launchd, systemd, windows
from otto_dsl.watch.schedulers.entry import Entry

HOME = "/home/Zoë O'Hara/100% <otto> & $more"
ENTRY = Entry.of(HOME)


def test_each_home_has_an_entry_of_its_own():
    assert Entry.of(HOME) == ENTRY
    assert Entry.of("/other").name != ENTRY.name


def test_the_line_for_cron_runs_every_minute_and_has_no_bare_percent_sign():
    line = cron.line_of(ENTRY).decode()
    assert line.startswith("* * * * * ")
    assert line.count("%") == line.count(r"\%") == 1


def test_the_agent_for_launchd_runs_every_minute_and_after_a_restart():
    agent = plistlib.loads(launchd.plist_of(ENTRY))
    assert (agent["ProgramArguments"][-1], agent["StartInterval"], agent["RunAtLoad"]) == (HOME, 60, True)


def test_the_task_for_windows_runs_every_minute_on_a_battery_and_never_twice_at_once():
    task = etree.fromstring(windows.task_of(ENTRY))
    names = ("Interval", "DisallowStartIfOnBatteries", "MultipleInstancesPolicy", "Arguments")
    expected = ["PT1M", "false", "IgnoreNew", f'-P -m otto_dsl.watch.tick "{HOME}"']
    assert [task.findtext(f".//{{*}}{name}") for name in names] == expected


def test_the_task_for_windows_opens_no_console(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert Entry.of(HOME).command[0].endswith("pythonw.exe")


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_units(tmp_path):
    for name, text in systemd.units_of(ENTRY).items():
        (tmp_path / name).write_text(text, "utf-8")
    done = subprocess.run(["systemd-analyze", "verify", *tmp_path.iterdir()], capture_output=True, text=True)
    assert (done.returncode, [line for line in done.stderr.splitlines() if ENTRY.name in line]) == (0, [])
    assert "100%% <otto> & $$more" in (tmp_path / f"{ENTRY.name}.service").read_text("utf-8")


def test_a_schedule_is_refused_where_nothing_could_run_it(desk, monkeypatch, fails):
    monkeypatch.delenv("OTTO_SCHEDULER")
    monkeypatch.setenv("PATH", str(desk.path))
    with fails("scheduler_failed"):
        desk.add(every="1h")
    assert desk.watches.list() == []
