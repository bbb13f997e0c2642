import pytest

from otto_dsl import CommandError
from tests.support.web import Reply


def test_without_return_the_result_is_the_last_steps_value(run):
    assert run("- set: {a: 2, b: ${{ a * 3 }}}") == {"a": 2, "b": 6}


def test_return_ends_the_command_from_inside_a_loop(run):
    steps = """
        - each: [1, 5, 9]
          do:
            - return: ${{ item }}
              if: ${{ item > 3 }}
        - fail: not_reached
    """
    assert run(steps) == 5


def test_a_skipped_step_saves_null(run):
    steps = """
        - each: [1]
          if: ${{ false }}
          as: skipped
        - return: [${{ skipped }}]
    """
    assert run(steps) == [None]


def test_a_loop_can_keep_a_total(run):
    steps = """
        - set: {total: 0}
        - each: [1, 2, 3]
          do:
            - set: {total: ${{ total + item }}}
        - return: ${{ total }}
    """
    assert run(steps) == 6


def test_repeat_stops_when_until_holds_and_fails_when_it_never_does(run):
    steps = """
        - repeat: 3
          do:
            - set: {turn: ${{ index }}}
          until: ${{ turn == input.wanted }}
        - return: ${{ turn }}
    """
    assert run(steps, wanted=2) == 2
    with pytest.raises(CommandError, match="after 3 turns"):
        run(steps, wanted=4)


def test_choose_waits_for_its_targets_together(run, web):
    web.page(
        "shop.test/", "<script>setTimeout(() => document.body.innerHTML = '<p>Sold out', 200)</script><body>"
    )
    steps = """
        - choose:
            - when: .price
              do: [{return: in stock}]
            - when: {text: Sold out}
              do: [{return: sold out}]
    """
    assert run(steps) == "sold out"


def test_otherwise_has_time_to_run_after_the_wait(run):
    steps = """
        - choose:
            - when: .price
              do: [{return: in stock}]
          timeout: 100ms
          otherwise:
            - return: ${{ page.title }}
    """
    assert run(steps) == "Home"


def test_fail_gives_the_commands_own_error_and_its_line(run):
    with pytest.raises(CommandError) as caught:
        run("- set: {n: 3}\n- fail: sold_out\n  message: Only ${{ n }} left.\n  retryable: true")
    error = caught.value
    assert (error.code, error.message, error.retryable) == ("sold_out", "Only 3 left.", True)
    assert (error.source.line, error.source.column, error.source.text) == (3, 3, "- fail: sold_out")


def test_error_renames_a_failure_and_keeps_its_cause(run):
    with pytest.raises(CommandError) as caught:
        run("- wait: .missing\n  timeout: 100ms\n  error: no_basket")
    assert (caught.value.code, caught.value.details["cause"]) == ("no_basket", "target_not_found")


def test_optional_passes_over_absence_quietly_and_warns_of_other_failures(run):
    steps = """
        - wait: .banner
          timeout: 100ms
          optional: true
        - fetch: /missing
          optional: true
    """
    assert run(steps) is None
    assert len(run.warnings) == 1
    assert "404" in run.warnings[0]


def test_optional_never_swallows_an_ambiguous_target(run, web):
    web.page("shop.test/", "<button>Go</button><button>Go</button>")
    with pytest.raises(CommandError) as caught:
        run("- hover: button\n  optional: true")
    assert caught.value.code == "ambiguous_target"


def test_retry_tries_a_failed_step_again(run, web):
    statuses = iter([500, 500, 200])
    web.route("shop.test/api", lambda request: Reply({"ok": True}, next(statuses)))
    assert run("- fetch: /api\n  retry: 2") == {"ok": True}


def test_call_checks_inputs_and_shares_no_names(run):
    run.write(
        "_double.yaml",
        """
        description: Twice a number.
        inputFields: [{name: n, type: number, default: 4}]
        steps:
          - set: {mine: ${{ input.n * 2 }}}
          - return: ${{ mine }}
        """,
    )
    steps = """
        - set: {mine: kept}
        - call: _double
          with: {n: ${{ input.n }}}
          as: doubled
        - return: [${{ mine }}, ${{ doubled }}]
    """
    assert run(steps, n=21) == ["kept", 42]
    assert run(steps) == ["kept", 8]
    with pytest.raises(CommandError, match="must be a number"):
        run(steps, n="21")


def test_wait_takes_a_url_and_an_expression_about_the_page(run, web):
    web.page("shop.test/", "<script>setTimeout(() => location = '/done', 100)</script>")
    web.page("shop.test/done", "<script>setTimeout(() => document.title = 'Ready', 100)</script>")
    steps = """
        - wait: {url: /done$}
        - wait: ${{ page.title == "Ready" }}
        - return: ${{ page.url }}
    """
    assert run(steps) == "https://shop.test/done"


def test_emit_sends_events_in_order(run):
    run("- each: [a, b]\n  do:\n    - emit: {letter: ${{ item }}}")
    assert run.streamed == [{"letter": "a"}, {"letter": "b"}]


def test_a_script_gets_its_values_as_data_and_sees_the_pages_own(run, web):
    web.page("shop.test/", "<script>window.shop = {currency: 'EUR'}; localStorage.theme = 'dark'</script>")
    steps = """
        - script: shop.currency + args.text
          with: {text: ${{ input.text }}}
          as: said
        - read: {window: shop.currency}
          as: currency
        - read: {storage: theme}
          as: theme
        - read: {cookie: absent}
          as: cookie
        - return: [${{ said }}, ${{ currency }}, ${{ theme }}, ${{ cookie }}]
    """
    assert run(steps, text="'); alert(1)") == ["EUR'); alert(1)", "EUR", "dark", None]
