import time
from contextlib import closing

from lxml import html
from markdown_it import MarkdownIt

from otto_dsl.watch import messages
from otto_dsl.watch.records import no_changes
from tests.support.watching import Webhook

FERN = {"id": 7, "name": "Fern", "price": 10}


def test_a_change_is_sent_as_a_table_and_nothing_else_is_sent(desk, webhook):
    desk.add(notify=webhook.address, send_test=True)
    desk.run([FERN, {"id": 8, "name": "Ivy", "price": 5}])
    desk.watches.run("w")
    desk.run([FERN | {"price": 8}, {"id": 9, "name": "Oak", "price": 90}])
    assert webhook.titles == ["w: a test message", "w: 1 new, 1 changed, 1 removed"]
    assert webhook.messages[1]["message"].splitlines() == [
        "Changed | Fern (7) | price: 10 → 8",
        "New | Oak (9) | price: 90",
        "Removed | Ivy (8)",
    ]


def test_a_test_message_that_fails_adds_no_watch(desk, webhook, fails):
    webhook.status = 404
    with fails("notification_failed") as caught:
        desk.add(notify=webhook.address, send_test=True)
    assert "404" in caught.value.message
    assert desk.watches.list() == []


def test_a_message_that_was_not_delivered_is_sent_later_and_only_where_it_is_missing(desk, webhook):
    with closing(Webhook()) as down:
        down.status = 500
        desk.add(notify=[down.address, webhook.address])
        desk.run([])
        desk.run([FERN])
        result = desk.run([FERN | {"price": 8}])
        assert (result["unsentMessages"], len(result["warnings"]), len(webhook.titles)) == (2, 1, 2)
        assert Webhook.TOKEN not in str(result)

        down.status = 200
        assert desk.state().deliver_at > time.time()
        desk.set_state(deliver_at=time.time())
        assert desk.watches.run_due() == []
        assert down.titles == webhook.titles == ["w: 1 new", "w: 1 changed"]
        assert (desk.state().deliver_at, desk.watches.show("w")["unsentMessages"]) == (None, 0)


def test_a_failure_is_told_once_and_so_is_the_recovery(desk, webhook):
    desk.add(notify=webhook.address)
    desk.run([FERN])
    for code in ("target_not_found", "http_error", "manual_login_required", "manual_login_required"):
        desk.write(f"- fail: {code}")
        assert desk.watches.run_all()[0]["error"]["code"] == code
    desk.run([FERN])
    desk.run([FERN])
    assert webhook.titles == [
        "w: the watch has stopped working",
        "w: you need to sign in",
        "w: working again",
    ]
    assert "otto repair" in webhook.messages[0]["message"]


def rendered(rows, **options):
    message = messages.of_changes("w", no_changes() | {"added": rows}, ("id",))
    return messages.render(message, "w", **{"style": "lines", "max_length": 10_000, **options})


def test_text_from_the_page_stays_text():
    name = "<b>A</b> & <a href=x>B</a>"
    assert html.fromstring(rendered([{"id": name}], style="html")).xpath("//td[2]/text()") == [name]
    assert rendered([{"id": "a\nRemoved | b\x1b\u202e @room"}]) == "New | a Removed | b @\u2060room"


def test_a_long_table_is_cut_to_what_the_service_takes_and_says_so():
    rows = [{"id": number, "name": "x" * 500} for number in range(100)]
    assert rendered(rows).splitlines()[20:] == ["80 more: see `otto watch show w`."]
    assert rendered(rows, max_length=200).splitlines()[1:] == ["99 more: see `otto watch show w`."]
    assert rendered(rows, max_lines=3).splitlines()[2:] == ["98 more: see `otto watch show w`."]


def test_a_service_that_reads_markdown_gets_escaped_paragraphs(desk, webhook):
    desk.add(notify=f"ntfy://127.0.0.1:{webhook.port}/plants?format=markdown")
    desk.run([])
    desk.run([{"id": "[a](b) *c*"}, {"id": "<i>d"}])
    shown = html.fromstring(MarkdownIt().render(webhook.messages[0]["message"]))
    assert [(each.text, len(each)) for each in shown] == [("New | [a](b) *c*", 0), ("New | <i>d", 0)]


def test_a_long_text_is_shown_where_it_differs():
    fields = {"text": {"old": "a" * 500 + " is open", "new": "a" * 500 + " is shut"}}
    [row] = messages.table_of(no_changes() | {"changed": [{"key": {}, "fields": fields, "row": {}}]}, ())
    assert row[2] == f"text: …{'a' * 16} is open → …{'a' * 16} is shut"
