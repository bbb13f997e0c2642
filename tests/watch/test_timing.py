import os
import subprocess
import sys
import time

from otto_dsl.watch import tick
from otto_dsl.watch.schedulers.entry import Entry


def due(desk):
    return [each["name"] for each in desk.watches.run_due()]


def test_only_what_is_due_runs_and_a_missed_watch_runs_once(desk):
    desk.add("hourly", every="1h")
    desk.add("morning", at=time.strftime("%H:%M", time.localtime(time.time() + 7200)))
    desk.add("manual")
    assert (due(desk), due(desk), tick.has_work(desk.folder)) == (["hourly"], [], False)

    for name in ("hourly", "morning"):
        desk.set_state(name, due_at=time.time() - 5 * 86400)
    assert (tick.has_work(desk.folder), due(desk), due(desk)) == (True, ["hourly", "morning"], [])


def test_a_paused_watch_runs_only_by_name(desk):
    desk.add(every="1h")
    assert desk.watches.pause("w")["nextRun"] is None
    assert (due(desk), desk.watches.run_all(), tick.has_work(desk.folder)) == ([], [], False)
    assert desk.watches.resume("w")["nextRun"]
    desk.set_state(due_at=time.time())
    assert due(desk) == ["w"]


def test_an_edit_of_the_file_is_followed_and_a_mistake_in_it_is_reported_when_it_is_due(desk, webhook):
    desk.add(notify=webhook.address)
    file = desk.folder.file("w")
    file.write_text(file.read_text() + "every: 1h\n")
    assert (tick.has_work(desk.folder), due(desk)) == (True, ["w"])

    file.write_text(file.read_text().replace("1h", "hourly-ish"))
    assert due(desk) == []
    desk.set_state(due_at=time.time())
    assert [each["error"]["code"] for each in desk.watches.run_due()] == ["invalid_watch"]
    assert (due(desk), webhook.titles) == ([], ["w: the watch has stopped working"])
    assert len(desk.watches.history("w")) == 2


def test_a_passing_failure_is_tried_twice_more_before_anyone_is_told(desk, webhook):
    desk.write("- fail: network_error")
    desk.add(every="1d", notify=webhook.address)
    for _ in range(2):
        assert (due(desk), due(desk), webhook.titles) == (["w"], [], [])
        assert desk.state().retry_at < time.time() + 3600
        desk.set_state(retry_at=time.time())
    assert (due(desk), desk.state().retry_at, len(webhook.titles)) == (["w"], None, 1)


def test_a_watch_that_writes_is_not_tried_again(desk):
    desk.write("- fail: network_error")
    desk.add(every="1d", allow_writes=True)
    desk.set_state(due_at=time.time())
    assert (due(desk), desk.state().retry_at) == (["w"], None)


def test_a_tick_with_nothing_due_imports_next_to_nothing(desk):
    desk.add()
    _, *arguments = Entry.of(str(desk.home)).command
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    imported = subprocess.run(
        [sys.executable, *arguments], env=env, capture_output=True, text=True, check=True
    ).stderr
    assert "otto_dsl.watch.history" in imported
    assert [
        name for name in ("ruamel", "click", "otto_dsl.service", "otto_dsl.browser") if name in imported
    ] == []
