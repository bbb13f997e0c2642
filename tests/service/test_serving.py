"""A service in a thread of the test's own process, so that its limits can be made short."""

import signal
import threading
from queue import SimpleQueue

import pytest

from otto_dsl.core import settings
from otto_dsl.core.deadline import Deadline
from otto_dsl.service import address, client, logs, memory, server
from tests.support.running import write_text

HOOKS = """
def leave_mark(ctx, path):
    open(path, "w").close()
"""


@pytest.fixture
def service(launch_options, tmp_path, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(server, "_TICK_SECONDS", 0.02)
    monkeypatch.setattr(server, "_DRAIN_SECONDS", 0.1)
    on_loopback = {"home": str(tmp_path), "browser_args": list(launch_options.args)}
    service = server.Service(settings.Settings(on_loopback))
    service.thread = threading.Thread(target=service.serve, daemon=True)
    service.thread.start()
    yield service
    service.stopping.set()
    service.thread.join()


def command(service, steps):
    folder = service.settings.own_commands / "shop.test"
    write_text(folder / "hooks.py", HOOKS)
    write_text(folder / "example.yaml", f"description: A.\nsteps:\n{steps}")
    return {"site": "shop.test", "command": "example"}


def test_it_stops_when_idle_but_not_during_a_run(service, monkeypatch):
    def shorten(event):
        monkeypatch.setattr(server, "IDLE_SECONDS", 0.05)

    payload = command(service, "- emit: begun\n- wait: 300ms\n- return: done")
    assert client.call("command.run", payload, service.settings, shorten)["value"] == "done"
    service.thread.join(30)
    assert service.ready.contents["status"] == "stopped"
    assert address.connect(service.settings.state) is None


def test_a_periodic_task_that_fails_is_logged_once_and_does_not_end_the_service(service, monkeypatch):
    failures = threading.Semaphore(0)

    def fail():
        failures.release()
        raise RuntimeError("out of order")

    monkeypatch.setattr(server, "_FREE_MEMORY_SECONDS", 0)
    monkeypatch.setattr(memory, "give_back", fail)
    payload = command(service, "- return: done")
    for _ in range(3):
        assert client.call("command.run", payload, service.settings)["value"] == "done"
        assert failures.acquire(timeout=30)
    assert service.thread.is_alive()
    lines = logs.LogReader(service.settings.state_folder).new_lines()
    assert sum("out of order" in line["message"] for line in lines) == 1


def test_a_running_command_is_never_stopped_for_other_settings(service):
    other, ends, answers = settings.Settings(service.settings.values | {"headless": True}), Deadline(), []

    def ask_with_other_settings(event):
        if event["type"] == "stream":
            answers.append(client.call("command.run", payload, other))
            ends.cancel()

    payload = command(service, "- emit: begun\n- wait: 60s")
    answers.append(client.call("command.run", payload, service.settings, ask_with_other_settings, ends))
    assert [answer["error"]["code"] for answer in answers] == ["service_busy", "cancelled"]


def test_the_commit_waits_for_the_client_and_does_not_run_if_it_cannot_note_it(service, tmp_path):
    def fail_to_note(event):
        if event["type"] == "commit":
            raise OSError("The journal's disk is full.")

    events = SimpleQueue()
    service.logs.on_event = events.put
    payload = command(service, f"- hook: leave_mark\n  with: {{path: '{tmp_path}/mark'}}\n  commit: true")
    with pytest.raises(OSError, match="journal"):
        client.call("command.run", payload, service.settings, fail_to_note)
    assert events.get(timeout=30)["code"] == "cancelled"
    assert not (tmp_path / "mark").exists()


def test_a_message_that_is_invalid_does_not_affect_others(service):
    channel = address.connect(service.settings.state)
    channel.send({"hello": 1})
    with pytest.raises(OSError):
        channel.receive()
    assert client.call("primitive.tab.query", {}, service.settings)["value"] == {"tabSessions": []}


def test_logs_are_rotated_and_each_line_is_read_once(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "ROTATE_BYTES", 1000)
    written, reader, read = logs.Logs(tmp_path, "run", list), logs.LogReader(tmp_path), []
    for number in range(60):
        written.log("info", str(number))
        if number % 3 == 2:
            read += [line["message"] for line in reader.new_lines()]
    assert read == list(map(str, range(60)))
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 2400


def test_logs_hold_no_secret_input_and_no_token(otto):
    otto.write(
        "hooks.py",
        "def talk(ctx, word):\n    print('said', word, 'https://a.test/?access_token=Zx81kQ99aa7')",
    )
    text = """
    inputFields: [{name: word, type: string, secret: true}]
    steps:
      - {hook: talk, with: {word: "${{ input.word }}"}}
      - {fail: nope, message: "${{ input.word }} is wrong"}
    """
    run_id = otto.run(text, "word=hunter2222").envelope["runId"]
    lines = otto("logs", "--context", "service", "--lines", 2).value["logs"]
    assert lines[0]["message"].startswith("said [redacted] https://a.test/")
    assert (lines[1]["requestId"], lines[1]["runId"]) == (run_id, otto("status").value["runId"])
    written = "".join(path.read_text() for path in otto.home.rglob("*.ndjson"))
    assert "hunter2222" not in written
    assert "Zx81kQ99aa7" not in written
