import threading

import pytest

from otto_dsl import CommandError
from otto_dsl.browser.session.session import Session
from otto_dsl.runtime.stages import seconds_allowed
from tests.support.failing import failure_of
from tests.support.running import CommandRunner
from tests.support.web import redirect

PRIVATE = """
    requiresAuth: true
    preloadHost: app.shop.test
    inputFields: [{name: n, type: number}]
    returns: {posts: content.post}
    steps:
      - assert: ${{ input.n > 0 }}
      - return: {posts: [{kind: wrong}]}
"""


@pytest.fixture
def account(run):
    run.write(
        "checkLogin.yaml",
        """
        description: Whether the account's name shows.
        steps:
          - deep-query: .account
            as: account
          - return: {authenticated: ${{ account is not none }}}
        """,
    )
    run.write("gotoLogin.yaml", "description: Opens the form.\nsteps:\n  - navigate: /login")


def code_of(attempt, *arguments, **inputs):
    return failure_of(attempt, *arguments, **inputs).code


def test_a_run_fails_at_the_first_stage_that_objects(run, web, account, session, tab, deadline):
    tab.navigate("https://other.test/", deadline)
    elsewhere = session.keep(tab)
    web.route("app.shop.test/", lambda request: redirect("https://www.shop.test/"))
    strict = {"auth_mode": "strict_fail"}
    assert code_of(run.options(auth_mode="no").command, "no.test", "x") == "invalid_auth_mode"
    assert code_of(run.options(tab_session="no").command, "no.test", "x") == "unknown_site"
    assert code_of(run.options(tab_session="no").command, "shop.test", "x") == "unknown_command"
    assert code_of(run.options(tab_session="no"), PRIVATE) == "unknown_tab_session"
    assert code_of(run.options(tab_session=elsewhere), PRIVATE) == "site_mismatch"
    assert code_of(run.options(**strict), PRIVATE) == "missing_command_input"
    assert code_of(run.options(**strict), PRIVATE, n=0) == "manual_login_required"
    assert code_of(run.options(auth_mode="skip"), PRIVATE, n=0) == "preload_host_mismatch"
    web.page("app.shop.test/", "App")
    web.page("shop.test/", "<p class=account>Ada")
    assert code_of(run, PRIVATE, n=0) == "assertion_failed"
    assert code_of(run, PRIVATE, n=1) == "invalid_command_result"


def test_auto_leaves_the_login_page_to_the_person_and_strict_fail_does_not(
    run, web, account, session, deadline
):
    web.page("shop.test/login", "Sign in")
    assert code_of(run.options(auth_mode="strict_fail"), PRIVATE, n=1) == "manual_login_required"
    assert not session.tabs()
    with pytest.raises(CommandError) as caught:
        run(PRIVATE, n=1)
    left = session.tab(caught.value.details["tabSessionId"])
    assert left.location(deadline)["url"] == "https://shop.test/login"


def test_bad_input_is_refused_before_a_browser_starts(launch_options, tmp_path):
    session = Session(launch_options)
    command = "inputFields: [{name: n, type: number}]\nsteps: [{navigate: /}]"
    assert code_of(CommandRunner(session, tmp_path), command) == "missing_command_input"
    assert session.browser_pid is None


def test_a_tab_session_is_used_as_it_stands_and_left_open(run, web, session, tab, deadline):
    tab.navigate(web.page("https://shop.test/basket", "<title>Basket</title>"), deadline)
    tab_id = session.keep(tab)
    command = "requiresDebuggerFocus: true\nsteps:\n  - script: '[document.title, document.hasFocus()]'"
    assert run.options(tab_session=tab_id)(command) == ["Basket", True]
    assert tab_id in session.tabs()


def test_the_test_steps_reach_the_commands_own(run):
    command = """
        steps:
          - return: ${{ input.n + 1 }}
        test:
          - call: execute
            as: result
          - return: {tested: ${{ result }}}
    """
    assert run(command, n=1) == 2
    assert run.options(test=True)(command, n=1) == {"tested": 2}


@pytest.mark.parametrize(
    ("inputs", "override", "seconds"),
    [
        ({}, None, 60),
        ({"n": 5}, None, 65),
        ({"n": 0}, None, 50),
        ({"n": 999}, None, 300),
        ({"n": 5}, 1500, 1.5),
    ],
)
def test_the_timeout_policy_scales_with_an_input(run, inputs, override, seconds):
    run("""
        inputFields: [{name: n, type: number, optional: true}]
        timeoutPolicy:
          defaultMs: 60000
          scaling: {inputField: n, baseMs: 45000, perUnitMs: 4000, minMs: 50000, maxMs: 300000}
        steps: [{return: 1}]
    """)
    assert seconds_allowed(run.library.command("shop.test", "example"), inputs, override) == seconds


def test_a_command_that_runs_out_of_time_points_at_the_step_even_if_optional(run):
    with pytest.raises(CommandError) as caught:
        run.options(timeout_ms=100)("- set: {a: 1}\n- wait: 1m\n  optional: true")
    assert (caught.value.code, caught.value.source.line) == ("command_timed_out", 3)


def test_cancelling_ends_a_wait(run):
    run.on_event = lambda event: threading.Timer(0.1, run.caller.deadline.cancel).start()
    assert code_of(run, "- wait: 2m") == "cancelled"


def test_a_block_page_is_site_blocked_on_arrival_and_during_a_wait(run, web):
    run.write("site.yaml", "blockedWhen: [{text: Are you human?}]")
    web.page("shop.test/wall", "<h1>Are you human?</h1>")
    web.page("shop.test/", "<script>setTimeout(() => location = '/wall', 200)</script>")
    assert code_of(run, "- navigate: /wall") == "site_blocked"
    assert code_of(run, "- wait: .results\n  optional: true\n  error: other") == "site_blocked"


def test_a_block_page_that_moves_on_by_itself_is_let_pass(run, web):
    run.write("site.yaml", "blockedWhen: [{text: One moment}]")
    web.page("shop.test/wall", "<h1>One moment</h1><script>setTimeout(() => location = '/', 100)</script>")
    assert run("- navigate: /wall\n- return: ${{ page.title }}") == "Home"


def test_returns_accepts_a_date_that_was_read_from_a_relative_time(run):
    found = run("""
        returns: {found: content.search_result}
        steps:
          - return:
              found:
                kind: content.search_result
                id: a
                title: ${{ '3 hours ago' | date }}
                url: https://a.test/
                rank: 1
    """)["found"]
    assert found["title"].endswith("Z")
