import os
import time

import pytest

OWN = b"# Caf\xe9\nMAILTO=ada\n\n5 4 * * *   backup --all %input # otto-watch-00000000\n"


@pytest.fixture(autouse=True)
def in_cron(cron, own_settings, monkeypatch):
    for name, value in cron.env.items():
        monkeypatch.setenv(name, value)


def test_all_watches_share_one_entry_and_the_users_own_stay_byte_for_byte(desk, cron):
    cron.write(OWN)
    desk.add("manual")
    assert cron.read() == OWN
    desk.add("a", every="1h")
    desk.add("b", at="08:00")
    with_entry = cron.read()
    assert with_entry.startswith(OWN)
    assert with_entry.removeprefix(OWN).count(b"\n") == 1

    cron.write(with_entry + b"@daily later\n")
    desk.watches.remove("a")
    assert cron.read() == with_entry + b"@daily later\n"
    desk.watches.remove("b")
    assert cron.read() == OWN + b"@daily later\n"


def test_a_user_who_had_no_crontab_has_none_afterwards(desk, cron):
    desk.add(every="1h")
    assert cron.read()
    desk.add(replace=True)
    assert cron.read() is None


def test_a_lost_entry_is_noticed_and_resume_puts_it_back(desk, cron):
    desk.add(at="08:00")
    entry = cron.read()
    cron.write(OWN)
    with cron.running():
        while "not running" in (problem := desk.watches.scheduler_problem()):
            time.sleep(0.1)
        assert "no entry" in problem
        desk.watches.resume("w")
        assert (cron.read(), desk.watches.scheduler_problem()) == (OWN + entry, None)
    desk.watches.remove("w")


def test_a_crontab_that_cannot_be_read_is_not_replaced(desk, cron, monkeypatch, fails):
    (broken := desk.path / "crontab").write_text(
        '#!/bin/sh\necho "$1" >> "$0.calls"; echo denied >&2; exit 1\n'
    )
    broken.chmod(0o755)
    monkeypatch.setenv("PATH", f"{desk.path}{os.pathsep}{os.environ['PATH']}")
    with fails("scheduler_failed"):
        desk.add(every="1h")
    assert ((desk.path / "crontab.calls").read_text(), desk.watches.list()) == ("-l\n", [])
