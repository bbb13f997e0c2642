import pytest

from otto_dsl import CommandError
from tests.support.web import Reply, redirect


def test_fetch_sends_the_browsers_cookies_and_keeps_long_ids_whole(run, web):
    web.page("shop.test/", "Home", headers={"set-cookie": "session=abc; HttpOnly; Secure"})
    web.route("shop.test/api", lambda request: {"id": 2**63 - 1, "session": request.cookies["session"]})
    assert run("- fetch: /api") == {"id": 2**63 - 1, "session": "abc"}


def test_query_is_encoded_and_leaves_out_nulls(run, web):
    web.route("shop.test/api", lambda request: request.query)
    steps = "- fetch: /api?kept=1\n  query: {q: ${{ input.q }}, gone: ${{ input.gone }}, flag: true}"
    assert run(steps, q="a&b=c #é") == {"kept": "1", "q": "a&b=c #é", "flag": "true"}


def test_paging_follows_next_until_it_is_null_or_the_limit_is_reached(run, web):
    def page(request):
        start = int(request.query.get("after", 0))
        return {"items": [start + 1, start + 2], "after": start + 2 if start < 4 else None}

    web.route("shop.test/api", page)
    steps = """
        - fetch: /api
          items: ${{ body.items }}
          next: {after: ${{ body.after }}}
          limit: ${{ input.limit }}
    """
    assert run(steps, limit=3) == [1, 2, 3]
    assert len(web.requests_to("shop.test/api")) == 2
    assert run(steps) == [1, 2, 3, 4, 5, 6]


def test_a_reply_without_its_list_is_not_an_empty_result(run, web):
    web.json("shop.test/api", {"renamed": []})
    with pytest.raises(CommandError) as caught:
        run("- fetch: /api\n  items: ${{ body.items }}")
    assert caught.value.code == "invalid_response"


def test_a_failure_on_a_later_page_keeps_the_rows_so_far(run, web):
    web.json("shop.test/api", {"items": [1, 2], "next": "gone"})
    with pytest.raises(CommandError) as caught:
        run("- fetch: /api\n  items: ${{ body.items }}\n  next: ${{ body.next }}\n  errors: {404: page_lost}")
    assert (caught.value.code, caught.value.details["partial"]) == ("page_lost", [1, 2])


def test_a_get_waits_out_a_rate_limit_and_a_post_is_never_sent_again(run, web):
    statuses = iter([429, 503, 200, 429])
    web.route("shop.test/api", lambda request: Reply({"ok": True}, next(statuses), {"retry-after": "0"}))
    assert run("- fetch: /api") == {"ok": True}
    with pytest.raises(CommandError) as caught:
        run("- fetch: /api\n  json: {a: 1}\n  retry: 3")
    assert (caught.value.code, caught.value.committed, caught.value.retryable) == ("http_error", True, False)
    assert [request.json for request in web.requests_to("shop.test/api", "POST")] == [{"a": 1}]


def test_a_pause_longer_than_the_deadline_fails_at_once(run, web):
    web.json("shop.test/api", {}, 429, {"retry-after": "100000"})
    with pytest.raises(CommandError) as caught:
        run("- fetch: /api")
    assert (caught.value.retryable, caught.value.details["retryAfterMs"]) == (True, 100_000_000)
    assert len(web.requests_to("shop.test/api")) == 1


def test_site_headers_go_with_every_fetch_and_an_input_cannot_add_one(run, web):
    run.write("site.yaml", "headers: {X-Client: otto}")
    web.route("shop.test/api", lambda request: [request.headers["x-client"], request.headers["x-note"]])
    steps = "- fetch: /api\n  headers: {X-Note: ${{ input.note }}}"
    assert run(steps, note="hello") == ["otto", "hello"]
    with pytest.raises(CommandError, match="line break"):
        run(steps, note="a\r\nX-Admin: yes")


def test_a_redirect_can_be_read_without_following_it(run, web):
    web.route("shop.test/go", lambda request: redirect("https://other.test/there"))
    reply = run("- fetch: /go\n  redirects: false\n  full: true")
    assert (reply["status"], reply["headers"]["location"]) == (302, "https://other.test/there")
    assert not web.requests_to("other.test/*")


def test_an_accepted_status_is_an_answer(run, web):
    web.json("shop.test/api", {"user": None}, 403)
    assert run("- fetch: /api\n  accept: [401, 403]") == {"user": None}


def test_a_block_page_in_a_reply_is_site_blocked(run, web):
    run.write("site.yaml", 'blockedWhen: ["form#captcha"]')
    web.page("shop.test/api", "<form id=captcha>Prove it</form>", 403)
    with pytest.raises(CommandError) as caught:
        run("- fetch: /api\n  optional: true")
    assert caught.value.code == "site_blocked"


def test_a_misspelt_method_is_a_lint_error(run):
    with pytest.raises(CommandError, match="not an HTTP method") as caught:
        run("- fetch: /api\n  method: PSOT")
    assert caught.value.code == "invalid_command"


def test_a_cursor_in_the_next_address_stays_one_value(run, web):
    def page(request):
        after = request.query.get("after")
        return {"items": [{"after": after}], "cursor": None if after else "a&b=c#d"}

    web.route("shop.test/api", page)
    rows = run("- fetch: /api\n  items: ${{ body.items }}\n  next: /api?after=${{ body.cursor }}")
    assert rows == [{"after": None}, {"after": "a&b=c#d"}]


def test_a_site_that_ignores_the_next_page_gives_no_short_result(run, web):
    web.json("shop.test/api", {"items": [{"id": 0}, {"id": 1}], "next": 2})
    with pytest.raises(CommandError, match="the same items again") as caught:
        run("- fetch: /api\n  items: ${{ body.items }}\n  next: {pg: ${{ body.next }}}")
    assert caught.value.details["partial"] == [{"id": 0}, {"id": 1}]
