import json
import re
import signal
import stat
import sys
from pathlib import Path

import psutil
import pytest
from jsonschema import validate

from otto_dsl.cli import entry
from otto_dsl.cli.group import root
from otto_dsl.language.model.bundled import SCHEMAS
from tests.support.cli import Outcome
from tests.support.running import write_text

PAGE = """<title>Shop</title><meta http-equiv="content-security-policy" content="script-src 'nonce-a'">
<script nonce="a">var loads = ++sessionStorage.n || (sessionStorage.n = 1); console.warn("low stock")</script>
<button>Add to basket</button>"""


def events_until(process, status):
    seen = []
    for line in process.stdout:
        seen.append(Outcome(0, line, "").envelope)
        if seen[-1]["status"] == status:
            return seen
    raise AssertionError(f"no {status} event: {seen} {process.stderr.read()}")


def test_handshake_start_wait_and_act_need_only_stdout_and_ready_json(own_otto, web):
    otto, work = own_otto, own_otto.folder / "work"
    file = write_text(work / "shop.test/title.yaml", "description: A.\nsteps:\n  - return: ${{ page.title }}")
    web.page("https://shop.test/", PAGE)

    assert "dev" in otto.plain("capabilities").value["outputJsonCommands"]
    contract = otto("--ai-help").value["capabilities"]["readyContract"]

    dev = otto.start("dev", "work", "--allow-control", "--allow-eval", "--output", "ndjson")
    [started] = events_until(dev, "started")
    assert otto("dev", "--wait").value["runtime"] == "attached"
    ready = json.loads(Path(contract["path"]).read_text())
    validate(ready, json.loads((SCHEMAS / "ready.schema.json").read_text()))
    assert list(ready) == contract["fields"]
    assert (ready["status"], ready["runId"], ready["pid"]) == ("ready", started["runId"], dev.pid)

    tab = otto("open", "https://shop.test/").value["tabSessionId"]
    [button] = otto("inspect").value["elements"]
    assert otto.run(f"- deep-query: {button['yaml']}", "--tab-session", tab).value["text"] == "Add to basket"
    assert otto("run", "shop.test", "title").value == "Shop"
    otto("storage", "set", "--key", "basket", "--value", "[1]")
    otto("reload")
    assert otto("storage", "get", "--key", "basket").value["value"] == "[1]"
    assert otto("eval", "const n = loads; Promise.resolve({n})").value == {"result": {"n": 2}}
    assert otto("eval", "{n: await Promise.resolve(loads)}").value == {"result": {"n": 2}}
    assert otto("logs", "--context", "page").value["logs"][0]["message"] == "low stock"

    psutil.Process(ready["browserPid"]).kill()
    events_until(dev, "detached")
    otto("open", "https://shop.test/")
    with otto.start("logs", "--follow", "--context", "page") as logs:
        heard = [logs.stdout.readline() for _ in range(4)]
        logs.kill()
    assert all("low stock" in line for line in heard)

    token = Path(started["value"]["evalTokenPath"])
    assert sys.platform == "win32" or stat.S_IMODE(token.stat().st_mode) == 0o600
    guessed = otto("cmd", "--action", "control.eval", "--payload", '{"code": "1", "token": "guess"}')
    assert guessed.error["code"] == "eval_refused"

    file.write_text("description: A.\nsteps:\n  - clik: a")
    assert events_until(dev, "compile_error")[-1]["value"]["problems"][0]["line"] == 3
    events_until(dev, "error")
    assert otto("dev", "--wait").error["code"] == "invalid_command"
    file.write_text("description: A.\nsteps:\n  - return: 1")
    events_until(dev, "ready")

    if sys.platform == "win32":
        otto("stop")
    else:
        dev.send_signal(signal.SIGINT)
    events_until(dev, "stopped")
    assert dev.wait(60) == 0
    assert not token.exists()
    logged = [json.loads(line) for line in Path(contract["eventsPath"]).read_text().splitlines()]
    assert {line["runId"] for line in logged} == {ready["runId"]}
    assert {line["type"] for line in logged} == set(contract["eventTypes"])


@pytest.mark.parametrize(
    ("line", "code", "flag"),
    [
        ("open https://shop.test/", "control_denied", "--allow-control"),
        ("reload", "control_denied", "--allow-control"),
        ("inspect", "control_denied", "--allow-control"),
        ("storage get --key a", "control_denied", "--allow-control"),
        ("storage set --key a --value b", "control_denied", "--allow-control"),
        ("eval 1", "eval_refused", "--allow-eval"),
    ],
)
def test_without_its_flag_each_control_command_is_refused_by_name(otto, line, code, flag):
    error = otto(*line.split()).error
    assert error["code"] == code
    assert flag in error["message"]


def test_dev_wait_fails_without_otto_dev(otto):
    assert otto("dev", "--wait", "--timeout", 0).error["code"] == "not_ready"


def test_ai_help_is_complete_even_on_a_wrong_line(otto):
    value = otto("nonsense", "--bogus", "--ai-help", env={"OTTO_HEADLESS": "maybe"}).value
    assert {"name", "summary", "supportsSourceInspection"} <= value["commands"][0].keys()
    assert value["globalOptions"][0]["values"][:2] == ["pretty", "json"]
    assert "click" in [step["name"] for step in value["steps"]]
    assert "list" in [template["name"] for template in value["templates"]]


def test_output_json_commands_are_the_real_commands_and_each_prints_an_envelope(otto, monkeypatch, capsys):
    listed = otto("capabilities").value["outputJsonCommands"]
    modules = Path(entry.__file__).parent.glob("commands/*.py")
    real = {
        name or path.stem.removesuffix("_")
        for path in modules
        for name in re.findall(r"(?m)^(?:def )?(?:([a-z]+)_)?command\b", path.read_text("utf-8"))
    }
    assert {name.replace("-", "_") for name in [*listed, "mcp"]} == real
    assert set(root().list_commands(None)) == {*listed, "mcp"}
    monkeypatch.setenv("OTTO_HOME", str(otto.home))
    for name in listed:
        assert entry.perform([name, "--json", "--no-such-option"]) == 2
        assert Outcome(2, capsys.readouterr().out, "").envelope["command"] == name


def test_stop_lets_otto_dev_end_by_itself(own_otto):
    with own_otto.start("dev") as dev:
        try:
            assert own_otto("dev", "--wait").value
            own_otto.stop()
            assert dev.wait(30) == 0
        finally:
            dev.kill()
