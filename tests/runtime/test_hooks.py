import sys
import threading
from textwrap import dedent

import pytest

from tests.support.failing import failure_of


@pytest.fixture
def hook(run):
    def run_hook(body, **options):
        run.write("hooks.py", "import time\nfrom otto_dsl import CommandError\n" + dedent(body).strip())
        return run.options(**options)("- hook: work\n  with: {roomId: r1}")

    return run_hook


def test_a_hook_has_every_step_as_a_method_and_its_text_stays_text(hook, web):
    web.page("shop.test/", "<input aria-label=Name><ul><li>a</li><li>b</li></ul>")
    result = hook("""
        def work(ctx, room_id):
            ctx.fill({"label": "Name"}, with_="${{ 1 }}" + room_id, timeout=20)
            rows = ctx.extract("li", fields={"name": {}}, sort_by="-name")
            first = ctx.selector().css("li::text").get()
            return [ctx.deep_query("input")["value"], rows, ctx.auth_mode, first]
    """)
    assert result == ["${{ 1 }}r1", [{"name": "b"}, {"name": "a"}], "auto", "a"]


def test_the_dom_helpers_see_into_shadow_roots_and_are_installed_once(hook, web):
    web.page("shop.test/", "<x-card><template shadowrootmode=open><b>Hi</b><b>Ho</b></template></x-card>")
    result = hook("""
        def work(ctx, room_id):
            first = ctx.execute_script_with_dom_helpers(
                "window.__ottoDeepQuerySelector.mark = 1;"
                "return __ottoDeepQuerySelector(document, arguments[0]).textContent", "x-card b")
            return first, ctx.execute_script_with_dom_helpers(
                "return [__ottoDeepQuerySelectorAll(document, 'b').length, __ottoDeepQuerySelector.mark]")
    """)
    assert list(result) == ["Hi", [2, 1]]


def test_an_exception_is_a_structured_error_at_the_hooks_line(hook):
    error = failure_of(hook, "def work(ctx, room_id):\n    rooms = {}\n    return rooms[room_id]")
    assert (error.code, error.source.line, error.source.text) == (
        "hook_failed",
        5,
        "    return rooms[room_id]",
    )
    assert error.source.file.endswith("hooks.py")
    assert "KeyError" in error.message


def test_a_hooks_own_error_keeps_its_code(hook):
    error = failure_of(hook, "def work(ctx, room_id):\n    raise CommandError('no_room', 'There is none.')")
    assert (error.code, error.message, error.source.line) == ("no_room", "There is none.", 4)


def test_a_hook_that_spins_is_ended_at_the_deadline(hook):
    error = failure_of(hook, "def work(ctx, room_id):\n    while True: pass", timeout_ms=500)
    assert (error.code, error.source.line) == ("command_timed_out", 4)
    for thread in threading.enumerate():
        if thread.name == "hook work":
            thread.join(20)
            assert not thread.is_alive()


def test_a_hooks_steps_run_on_the_runs_thread_and_its_functions_on_its_own(hook, run):
    threads = []
    run.on_event = lambda event: threads.append(threading.current_thread())
    body = """
        import threading
        def work(ctx, room_id):
            def turn():
                ctx.emit(1)
                return threading.current_thread()
            return ctx.repeat(2, do=turn) is threading.current_thread()
    """
    assert hook(body) is True
    assert (run.streamed, set(threads)) == ([1, 1], {threading.current_thread()})


@pytest.mark.parametrize(
    "line",
    [
        "ctx.repeat(1, do=lambda: time.sleep(5))",
        "while True:\n        with suppress(Exception): ctx.warn('a')",
    ],
)
def test_a_late_hook_is_ended_whatever_it_asks_of_otto(hook, line):
    body = f"from contextlib import suppress\ndef work(ctx, room_id):\n    {line}"
    assert failure_of(hook, body, timeout_ms=200).code == "command_timed_out"


def test_an_interception_that_one_hook_starts_serves_the_next(run, web):
    web.page("shop.test/", "<p>Hello")
    run.write(
        "hooks.py",
        """
        kept = []
        def start(ctx):
            kept.append(ctx.start_network_interception(url_patterns="https://shop.test/"))
        def take(ctx):
            while not (updates := kept[0].take_updates()):
                ctx.sleep(0.01)
            kept[0].stop()
            return updates[0]["data"]["status"]
        """,
    )
    assert run("readOnly: true\nsteps:\n- hook: start\n- navigate: /\n- hook: take") == 200


def test_a_dry_run_does_not_enter_an_unmarked_hook(hook):
    assert hook("def work(ctx, room_id):\n    raise SystemExit", dry_run=True)["dryRun"]


def test_an_edited_hook_is_read_again(hook):
    assert [hook(f"def work(ctx, room_id):\n    return {n}") for n in (1, 2)] == [1, 2]


def test_globals_last_for_one_run(run):
    run.write(
        "hooks.py",
        """
        from __future__ import annotations
        from dataclasses import dataclass

        @dataclass
        class Visit:
            name: str

        visits = []

        def visit(ctx, name):
            visits.append(Visit(name))
            return [each.name for each in visits]
        """,
    )
    steps = "- hook: visit\n  with: {name: ${{ input.name }}}\n- hook: visit\n  with: {name: last}"
    assert [run(steps, name=name) for name in "ab"] == [["a", "last"], ["b", "last"]]
    assert not [name for name in sys.modules if name.startswith("otto_hooks")]


def test_a_result_that_is_not_data_is_refused(hook):
    assert failure_of(hook, "def work(ctx, room_id):\n    return {1, 2}").code == "invalid_command_result"


def test_an_interception_stops_when_the_run_fails(hook, web, session, tab, deadline):
    tab.navigate("https://shop.test/", deadline)
    web.json("shop.test/api", {"n": 1})
    body = """
        def work(ctx, room_id):
            watching = ctx.start_network_interception(url_patterns=["*/api"], mode="fetch")
            ctx.execute_script("await fetch('/api')")
            while not (updates := watching.take_updates()):
                ctx.sleep(0.02)
            raise CommandError("seen", updates[0]["data"]["body"], details={"watching": [watching]})
    """
    error = failure_of(hook, body, tab_session=session.keep(tab))
    assert error.message == '{"n": 1}'
    (watching,) = error.details["watching"]
    tab.run_script("await fetch('/api')", None, deadline)
    assert "network.response" not in [update["updateType"] for update in watching.take_updates()]
