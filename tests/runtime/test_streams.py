import math

MANIFEST = """
    - navigate: /
    - return:
        stream:
          listeners:
            - listener: network.http_intercept
              options: {urlPatterns: ["*/api"]}
"""


def follow_until(run, count, steps, **options):
    run.on_event = lambda event: len(run.streamed) >= count and run.caller.deadline.cancel()
    return run.options(stream_follow_ms=math.inf, **options)(steps)


def test_a_manifest_is_followed_until_the_caller_stops_it(run, web):
    web.page("shop.test/", "<script>setInterval(() => fetch('/api'), 50)</script>")
    web.json("shop.test/api", {"n": 1})
    assert "stream" in follow_until(run, 2, MANIFEST)
    assert [(each["updateType"], each["data"]["body"]) for each in run.streamed[:2]] == [
        ("network.response", '{"n": 1}')
    ] * 2


def test_a_probe_makes_a_quiet_page_speak(run, web):
    web.page("shop.test/", "<script>if (history.state) fetch('/api'); history.replaceState(1, '')</script>")
    web.json("shop.test/api", {})
    follow_until(run, 1, MANIFEST, stream_probe=True)
    assert run.streamed[0]["data"]["url"] == "https://shop.test/api"


def test_a_hook_is_polled_with_its_own_state_while_the_listeners_are_silent(run):
    run.write(
        "hooks.py",
        """
        def count(ctx, updates, state, start):
            state["n"] = state.get("n", start) + 1
            ctx.emit(state["n"])
        """,
    )
    follow_until(
        run, 3, MANIFEST + "          hook: count\n          with: {start: 10}", stream_poll_interval_ms=10
    )
    assert run.streamed == [11, 12, 13]


def test_following_ends_by_itself_and_says_when_there_is_no_stream(run):
    assert "stream" in run.options(stream_follow_ms=50)(MANIFEST)
    assert run.options(stream_follow_ms=50)("- return: 1") == 1
    assert "nothing to follow" in run.warnings[0]
