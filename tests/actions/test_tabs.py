import json

import pytest

from otto_dsl import CommandError
from otto_dsl.actions.call import web_address


def test_a_tab_lives_on_between_commands_until_it_is_closed(otto, web):
    web.page("https://shop.test/a", "<title>A</title>")
    web.page("https://shop.test/b", "<title>B</title><input>")

    def cmd(action, *flags, **payload):
        return otto("cmd", "--action", f"primitive.tab.{action}", "--payload", json.dumps(payload), *flags)

    tab = cmd("open", url="https://shop.test/a").value["tabSessionId"]
    assert cmd("navigate", "--tab-session", tab, url="shop.test/b").value["url"] == "https://shop.test/b"
    otto.run("- fill: input\n  with: kept", "--tab-session", tab)
    assert otto.run("- deep-query: input", "--tab-session", tab).value["value"] == "kept"
    assert {"tabSessionId": tab, "url": "https://shop.test/b", "title": "B"} in cmd("query").value[
        "tabSessions"
    ]
    assert cmd("close", tabSessionId=tab).value["closed"] is True
    assert cmd("close", tabSessionId=tab).error["code"] == "unknown_tab_session"


@pytest.mark.parametrize(
    ("action", "payload", "code", "said"),
    [
        ("primitive.tab.opn", {}, "unknown_action", 'Did you mean "primitive.tab.open"?'),
        ("primitive.tab.close", {}, "missing_tab_session", "needs a tab"),
        ("primitive.dom.extract_text", {}, "missing_tab_session", "needs a tab"),
        ("primitive.tab.navigate", {"tabSessionId": "x"}, "invalid_payload", 'needs "url"'),
        ("primitive.dom.extract_html", {"maxchars": 1}, "invalid_payload", 'Did you mean "maxChars"?'),
        ("primitive.dom.extract_html", {"maxChars": True}, "invalid_payload", "a whole number"),
        ("primitive.page.screenshot", {"mode": "all"}, "invalid_payload", "one of viewport, full_page"),
        ("command.run", {"site": "a.test", "command": "b", "input": [1]}, "invalid_payload", "JSON object"),
        ("command.reddit_posts", {"input": {"sort": "up"}}, "invalid_command_input", "one of best, hot"),
        ("listener.unsubscribe", {"targetRequestId": "x"}, "unknown_subscription", '"x"'),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(api, action, payload, code, said):
    with pytest.raises(CommandError) as caught:
        api.action(action, **payload)
    assert caught.value.code == code
    assert said in f"{caught.value.message} {caught.value.hint}"


@pytest.mark.parametrize(
    "url",
    [
        "file:///tmp/a",
        " FILE:/tmp/a",
        "chrome://version",
        "view-source:https://a.test",
        "javascript:1",
        "/a",
        "",
    ],
)
def test_files_and_the_browsers_own_pages_are_refused(api, url):
    for action in ("primitive.tab.open", "primitive.dom.extract_text", "primitive.page.screenshot"):
        with pytest.raises(CommandError) as caught:
            api.action(action, url=url)
        assert caught.value.code == "invalid_url"


def test_an_input_cannot_lead_a_command_to_a_file(otto):
    (otto.folder / "private.txt").write_text("private")
    outcome = otto.run("- navigate: ${{ input.url }}", f"url={(otto.folder / 'private.txt').as_uri()}")
    assert outcome.error["code"] == "site_mismatch"


def test_a_bare_host_is_an_address():
    assert web_address("shop.test/a?next=b:c") == "https://shop.test/a?next=b:c"
    assert web_address("localhost:3000/a") == "http://localhost:3000/a"
