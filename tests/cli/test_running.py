import json
import signal
import subprocess
import sys

import pytest

from tests.support.cli import Outcome, program

ECHO = """
description: Gives its inputs back.
inputFields:
  - {name: n, type: number, default: 1, description: How many.}
  - {name: text, type: string, optional: true}
steps:
  - return: ${{ input }}
"""
BUY = "- navigate: https://shop.test/\n- fetch: /buy\n  method: POST\n  commit: true"


def test_inputs_come_as_pairs_or_as_strict_json_from_the_line_or_stdin(otto):
    assert otto.run(ECHO, "n=5", "text=007=x").value == {"n": 5, "text": "007=x"}
    assert otto.run(ECHO, "--payload", "-", "text=a", stdin='{"n": 2}').value == {"n": 2, "text": "a"}
    refused = otto.run(ECHO, "--payload", '{"n": "5"}')
    assert (refused.code, refused.error["code"]) == (1, "invalid_command_input_type")


def test_the_request_is_checked_before_the_site_is_looked_up(otto):
    assert otto("run", "no.test", "x", "--auth-mode", "never").error["code"] == "invalid_auth_mode"


def test_a_file_is_found_from_the_current_folder_and_read_again_after_an_edit(otto):
    for number in (1, 2):
        (otto.folder / "lone.yaml").write_text(
            f"site: shop.test\ndescription: A.\nsteps:\n- return: {number}"
        )
        assert otto("run", "lone.yaml").value == number


def test_otto_test_runs_the_test_steps(otto):
    otto.write("both.yaml", "description: A.\nsteps:\n  - return: steps\ntest:\n  - return: test")
    envelope = otto("test", "shop.test", "both").envelope
    assert (envelope["command"], envelope["value"]) == ("test", "test")


def test_out_takes_its_format_from_the_ending(otto):
    assert otto.run("- return: [{a: 1}, {a: 2}]", "--out", "rows.csv").value == [{"a": 1}, {"a": 2}]
    assert (otto.folder / "rows.csv").read_text("utf-8-sig").split() == ["a", "1", "2"]


def test_a_dry_run_sends_nothing_and_says_where_it_stopped(otto, web):
    assert otto.run(BUY, "--dry-run").envelope["status"] == "dry_run"
    assert 'stopped before "fetch"' in otto.plain("run", "shop.test", "example", "--dry-run").stdout
    assert not web.requests_to("shop.test/buy")


@pytest.mark.parametrize("output", ["json", "pretty"])
def test_a_warm_run_imports_next_to_nothing(otto, output):
    otto.run("- return: {rows: [{a: é, b: [1]}]}")
    listing = "import sys; {}; print(*sys.modules, file=sys.stderr)"

    def modules(code):
        line = [sys.executable, "-c", listing.format(code), "run", "shop.test", "example", "--output", output]
        line += ["--payload", '{"a": 1.5}']
        return set(subprocess.run(line, env=otto.env, capture_output=True, text=True).stderr.split())

    added = modules("from otto_dsl.cli.entry import perform; assert perform(sys.argv[1:]) == 0") - modules(
        "import __future__, json, select, socket"
        + (", multiprocessing.connection" if sys.platform == "win32" else "")
    )
    assert "otto_dsl.service.client" in added
    assert not {name for name in added if not name.startswith("otto_dsl")}


def test_no_service_gives_the_same_result_and_leaves_nothing_running(own_otto, web):
    web.page("https://shop.test/", "<title>Shop</title>")
    own_otto.write("hooks.py", "def chat(ctx):\n    print('from the hook')")
    outcome = own_otto.run("- navigate: /\n- hook: chat\n- return: ${{ page.title }}", "--no-service")
    assert outcome.value == "Shop"
    assert "from the hook" in outcome.stderr
    assert not list(own_otto.home.rglob("ready.json")) + list(own_otto.home.rglob("otto-owner.json"))


def interrupted(process):
    process.send_signal(signal.SIGINT)
    stdout, stderr = process.communicate(timeout=60)
    return Outcome(process.returncode, stdout, stderr)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
class TestCtrlC:
    def test_it_ends_the_run_with_status_130(self, otto, web):
        web.route("https://shop.test/", lambda request: web.pause())
        otto.write("slow.yaml", "description: A.\nsteps:\n  - navigate: https://shop.test/")
        process = otto.start("run", "shop.test", "slow", "--json")
        web.wait_for_request("https://shop.test/")
        outcome = interrupted(process)
        assert (outcome.code, outcome.envelope["status"], outcome.stderr) == (130, "interrupted", "")
        assert outcome.error["committed"] is False

    def test_after_the_commit_it_says_that_the_change_may_have_been_made(self, otto, web):
        web.route("https://shop.test/buy", lambda request: web.pause())
        otto.write("buy.yaml", f"description: A.\nsteps:\n{BUY}")
        process = otto.start("run", "shop.test", "buy", "--json")
        web.wait_for_request("https://shop.test/buy")
        error = interrupted(process).error
        assert (error["committed"], error["retryable"]) == (True, False)

    def test_it_ends_a_stream_cleanly_after_one_envelope_for_each_event(self, otto):
        otto.write("hooks.py", "def tick(ctx, updates, state):\n    ctx.emit({'tick': True})")
        otto.write("ticks.yaml", "description: A.\nsteps:\n  - return: {stream: {hook: tick}}")
        flags = ["--wait-for-interrupt", "--stream-poll-interval-ms", 20, "--output", "ndjson"]
        process = otto.start("test", "shop.test", "ticks", *flags)
        started, first = (json.loads(process.stdout.readline()) for _ in range(2))
        assert (started["status"], started["value"]) == ("started", {"stream": {"hook": "tick"}})
        process.send_signal(signal.SIGINT)
        outcome = Outcome(process.wait(60), process.stdout.read(), process.stderr.read())
        assert (first["status"], first["value"]) == ("streaming", {"tick": True})
        assert (outcome.code, outcome.envelope["status"], outcome.stderr) == (0, "completed", "")
        assert outcome.envelope["runId"] == first["runId"]


def test_out_gets_the_events_of_a_stream_and_the_result_where_there_is_none(otto):
    otto.write("hooks.py", "def tick(ctx, updates, state):\n    ctx.emit({'tick': 1})")
    flags = ["--stream-probe", "--stream-follow-ms", 0, "--out", "saved.ndjson"]
    for result, saved in [("{stream: {hook: tick}}", {"tick": 1}), ("{n: 2}", {"n": 2})]:
        assert otto.run(f"- return: {result}", *flags).code == 0
        assert json.loads((otto.folder / "saved.ndjson").read_text()) == saved


def test_a_reader_that_closes_the_pipe_causes_no_error(otto):
    otto.run("- return: ${{ range(50000) | list }}")
    process = otto.start("run", "shop.test", "example")
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(60), process.stderr.read()) == (0, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
class TestFullDisk:
    def test_a_result_that_cannot_be_saved_is_printed_instead(self, otto):
        (otto.folder / "rows.csv").symlink_to("/dev/full")
        outcome = otto.run("- return: [{a: 1}]", "--out", "rows.csv")
        assert (outcome.code, outcome.error["code"]) == (1, "file_not_written")
        assert outcome.envelope["value"] == [{"a": 1}]

    def test_a_result_that_cannot_be_saved_after_a_commit_is_not_retryable(self, otto):
        (otto.folder / "rows.csv").symlink_to("/dev/full")
        otto.write("hooks.py", "def post(ctx):\n    return 1")
        error = otto.run("- {hook: post, commit: true}", "--out", "rows.csv").error
        assert (error["code"], error["committed"], error["retryable"]) == ("file_not_written", True, False)

    def test_output_that_cannot_be_written_is_a_failure(self, otto):
        with open("/dev/full", "w") as full:
            done = subprocess.run(
                [program(), "capabilities"], env=otto.env, stdout=full, stderr=subprocess.PIPE
            )
        assert done.returncode == 1
        assert done.stderr == b"error: The output could not be written: No space left on device.\n"


def test_commands_are_listed_and_shown_and_a_broken_file_breaks_no_other(otto):
    otto.write("echo.yaml", ECHO)
    otto.write("broken.yaml", "description: A.\nsteps:\n  - clik: a")
    listed = {each["id"]: each for each in otto("commands", "list", "--site", "shop.test").value["commands"]}
    assert listed["echo"]["description"] == "Gives its inputs back."
    assert listed["broken"]["error"]["source"]["line"] == 3
    assert (
        "n (number, default 1)\n      How many." in otto.plain("commands", "show", "shop.test", "echo").stdout
    )
    assert otto("commands", "show", "shop.test", "eco").error["hint"] == 'Did you mean "echo"?'
