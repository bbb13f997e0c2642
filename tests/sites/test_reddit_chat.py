"""Reddit's chat against a real Matrix homeserver."""

import json
import math
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from otto_dsl.runtime.results import check_result
from tests.support.sites.reddit import WWW
from tests.support.sites.reddit_chat import MATRIX, RedditChat
from tests.support.sites.synapse import Synapse
from tests.support.web import Drop, Reply, cut_short

TEXT = "Hello <b>there</b> 👋\n紅茶?"
CORS = {"access-control-allow-origin": "*"}


@pytest.fixture(scope="module")
def synapse(tmp_path_factory):
    pytest.importorskip("synapse", reason="Synapse does not run on Windows")
    server = Synapse(tmp_path_factory.mktemp("synapse"))
    yield server
    server.stop()


@pytest.fixture
def me(synapse):
    return synapse.register("me")


@pytest.fixture
def ada(synapse):
    return synapse.register("Ada")


@pytest.fixture
def lookalike(synapse):
    return synapse.register("Ada_Lovelace")


@pytest.fixture
def chat(web, me, lookalike, ada):
    return RedditChat(web, me, lookalike, ada)


@pytest.fixture
def history(run, chat):
    return lambda **inputs: run.command("reddit.com", "getChatMessages", **inputs)


@pytest.fixture
def send(run, chat):
    def send(dry_run=False, **inputs):
        return run.options(dry_run=dry_run).command("reddit.com", "sendChatMessage", message=TEXT, **inputs)

    return send


@pytest.fixture
def follow(run, chat):
    """Follows the stream while `act` runs, until the message "bye" has come. Gives the events."""

    def follow(act, poll_ms, on_streamed=lambda: None, **inputs):
        acting = []

        def act_or_stop_following():
            try:
                act()
            except BaseException:
                run.caller.deadline.cancel()
                raise

        def on_event(event):
            if event.get("message") == "following the stream":
                acting.append(pool.submit(act_or_stop_following))
            elif event["type"] == "stream":
                on_streamed()
                if event["event"].get("message") == "bye":
                    run.caller.deadline.cancel()

        run.on_event = on_event
        options = run.options(test=True, stream_follow_ms=math.inf, stream_poll_interval_ms=poll_ms)
        with ThreadPoolExecutor(1) as pool:
            options.command("reddit.com", "getChatMessages", **inputs)
            acting[0].result()
        for event in run.streamed:
            check_result(SimpleNamespace(metadata={"returns": {"event": event["kind"]}}), {"event": event})
        return run.streamed

    return follow


def texts_of(room):
    return [message["text"] for message in room["messages"]]


def test_history_and_the_stream_go_past_one_reply_and_past_twenty_rooms(history, follow, chat, me, ada):
    busy, *quiet = [me.start_room(ada), *(me.start_room() for _ in range(21))]
    ids = [ada.say(busy, f"m{number}") for number in range(105)]
    ada.delete(busy, ids[0])
    me.say(quiet[-1], "Note to self")

    everything = history(limit=1000)
    latest = history(roomId=busy, limit=3)

    rooms = {room["roomId"]: room for room in everything["rooms"]}
    assert (everything["scope"], everything["roomCount"], everything["totalCount"]) == ("all_rooms", 22, 105)
    assert texts_of(rooms[busy]) == [f"m{number}" for number in range(1, 105)]
    assert texts_of(rooms[quiet[-1]]) == ["Note to self"]
    assert (latest["scope"], texts_of(latest["rooms"][0])) == ("room", ["m102", "m103", "m104"])
    assert latest["rooms"][0]["messages"][-1].items() >= {"eventId": ids[-1], "sender": ada.id}.items()

    def say_something_everywhere():
        with chat.holding_syncs():
            for room in (*quiet, busy):
                me.say(room, "bye" if room == busy else room)

    assert [event["message"] for event in follow(say_something_everywhere, poll_ms=50)] == [*quiet, "bye"]


def test_the_specifications_examples_are_read(history, web, corpus):
    rooms, page = (
        json.loads((corpus / f"matrix/spec-{n}.json").read_bytes()) for n in ("joined-rooms", "messages")
    )
    web.route(f"{MATRIX}/joined_rooms", lambda request: Reply(rooms, 200, CORS), "GET")
    web.route(
        f"{MATRIX}/rooms/*", lambda request: Reply({} if "from" in request.query else page, 200, CORS), "GET"
    )

    (room,) = history()["rooms"]

    assert texts_of(room) == [
        each["content"]["body"] for each in page["chunk"][::-1] if "body" in each["content"]
    ]


def test_history_goes_on_after_a_rate_limit_and_an_empty_page(history, chat, web, me):
    room = me.start_room()
    me.say(room, "Hello")
    newest = me.call("GET", f"/rooms/{quote(room)}/messages?dir=b&limit=1")["start"]
    first_replies = [
        Reply({"chunk": [], "end": newest}, 200, CORS),
        Reply({"errcode": "M_LIMIT_EXCEEDED"}, 429, {"retry-after": "0", **CORS}),
    ]
    web.route(
        f"{MATRIX}/*/messages",
        lambda request: first_replies.pop() if first_replies else chat.homeserver(request),
        "GET",
    )

    assert texts_of(history(roomId=room)["rooms"][0]) == ["Hello"]


def test_history_has_each_message_once_as_its_sender_last_edited_it(history, me, ada):
    room = me.start_room(ada)
    fixed, regretted, restored, forged = (ada.say(room, text) for text in ("Tae", "Oops", "First", "Mine"))
    ada.edit(room, fixed, "Teh")
    ada.edit(room, ada.edit(room, fixed, "Tea"), "An edit of an edit")
    ada.edit(room, regretted, "Worse")
    ada.delete(room, regretted)
    ada.delete(room, ada.edit(room, restored, "Second"))
    me.edit(room, forged, "Not mine")

    result = history(roomId=room, limit=3)

    assert (result["roomId"], texts_of(result["rooms"][0])) == (room, ["Tea", "First", "Mine"])
    assert result["rooms"][0]["messages"][0]["eventId"] == fixed


def test_the_stream_tells_of_an_edit_unless_it_is_forged_or_its_message_is_gone(follow, chat, me, ada):
    room = me.start_room(ada)
    fixed, regretted = ada.say(room, "Tae"), ada.say(room, "Oops")

    def act():
        with chat.holding_syncs():
            ada.edit(room, fixed, "Tea")
            me.edit(room, fixed, "Not mine")
            ada.edit(room, regretted, "Worse")
            ada.delete(room, regretted)
            ada.say(room, "bye")

    assert [(each["kind"], each.get("messageId"), each.get("message")) for each in follow(act, 50)] == [
        ("chat.message_edited", fixed, "Tea"),
        ("chat.message_deleted", regretted, None),
        ("chat.message", None, "bye"),
    ]


def test_a_room_that_is_refused_does_not_fail_the_others(history, run, web, me, ada, fails):
    mine, foreign = me.start_room(), ada.start_room()
    me.say(mine, "Hello")
    web.route(
        f"{MATRIX}/joined_rooms", lambda request: Reply({"joined_rooms": [foreign, mine]}, 200, CORS), "GET"
    )

    assert [texts_of(room) for room in history()["rooms"]] == [["Hello"]]
    assert foreign in run.warnings[0]
    with fails("http_error"):
        history(roomId=foreign)


def test_the_stream_outlasts_a_rate_limit_and_a_refused_room(follow, run, chat, web, me, ada):
    room, refused = me.start_room(ada), me.start_room(ada)
    limited = Reply({"errcode": "M_LIMIT_EXCEEDED"}, 429, {"retry-after": "0", **CORS})
    first_replies = []

    def sync(request):
        reply = first_replies.pop() if first_replies else chat.homeserver(request)
        body = json.loads(reply.body)
        if news := body.get("rooms", {}).get("join", {}).get(refused):
            news["timeline"]["limited"] = True
        return Reply(body, reply.status, reply.headers)

    def act():
        web.route(f"{MATRIX}/*/messages", lambda request: Reply({"errcode": "M_FORBIDDEN"}, 403, CORS), "GET")
        with chat.holding_syncs():
            first_replies.extend([limited] * 6)
        ada.say(refused, "Hello")
        while first_replies:
            run.caller.deadline.sleep(0.02)
        ada.say(room, "bye")

    web.route(f"{MATRIX}/sync", sync, "GET")

    assert [event["message"] for event in follow(act, poll_ms=50)] == ["Hello", "bye"]
    assert sorted("429" in warning for warning in run.warnings) == [False, True]


def test_a_pause_in_the_body_of_a_rate_limit_is_obeyed(history, run, chat, web):
    first_replies = [Reply({"errcode": "M_LIMIT_EXCEEDED", "retry_after_ms": 123}, 429, CORS)]
    web.route(
        f"{MATRIX}/joined_rooms",
        lambda request: first_replies.pop() if first_replies else chat.homeserver(request),
        "GET",
    )

    assert history()["roomCount"] == 0
    assert [event["seconds"] for event in run.events if event["type"] == "slowDown"] == [0.123]


def test_an_expired_token_is_read_again_from_the_app(history, chat, me):
    me.start_room()
    chat.storage = {"chat:access-token": json.dumps({"token": "expired-0123456789"})}
    chat.app_token = me.token

    assert history()["roomCount"] == 1


def test_one_address_of_the_chat_is_enough(history, chat, web, me):
    chat.app_token = me.token
    web.page("https://chat.reddit.com/", "Gone", 502)

    assert history() == {"scope": "all_rooms", "roomId": None, "totalCount": 0, "roomCount": 0, "rooms": []}


def test_a_token_that_stays_bad_is_tried_twice(history, chat, web, fails):
    chat.storage = {"chat:access-token": json.dumps("expired-0123456789")}

    with fails("reddit_matrix_token_rejected"):
        history()

    assert len(web.requests_to(f"{MATRIX}/*", "GET")) == 2


def test_a_token_that_the_app_gets_late_is_waited_for(history, chat, web, me):
    chat.storage = {}
    late = f"setTimeout(() => document.querySelector('rs-app').setAttribute('token', '{me.token}'), 300)"
    web.page(f"{WWW}/chat/", f"<rs-app></rs-app><script>{late}</script>")

    assert history()["roomCount"] == 0


def test_without_a_token_the_error_says_so(history, chat, fails):
    chat.storage = {}

    with fails("reddit_matrix_token_missing"):
        history()


def test_the_token_is_in_no_result_log_report_or_recording(otto, chat, me, ada):
    room = me.start_room(ada)
    chat.storage, chat.app_token = {}, me.token
    command = ("reddit.com", "getChatMessages")

    followed = otto("test", *command, f"roomId={room}", "--stream-probe", "--record", "chat.har")
    failed = otto("run", *command, "roomId=!unknown:reddit.com")

    assert (followed.value["roomCount"], failed.error["code"]) == (1, "http_error")
    kept = [path for path in otto.home.rglob("*") if path.suffix in (".ndjson", ".html", ".log", ".json")]
    written = [path.read_text("utf-8", "replace") for path in kept if "profile" not in path.parts]
    said = [
        followed.stdout,
        followed.stderr,
        failed.stdout,
        failed.stderr,
        (otto.folder / "chat.har").read_text("utf-8"),
    ]
    assert written
    assert not any(me.token in text for text in (*written, *said))


def test_two_hundred_messages_come_once_and_in_order_across_a_dropped_connection(follow, chat, web, me, ada):
    room = me.start_room(ada)
    ada.say(room, "before")
    chat.page_syncs = True
    down = threading.Event()

    def unreliable(request):
        reply = chat.homeserver(request)
        if down.is_set():
            raise Drop
        return reply

    def act():
        for number in range(200):
            # More is missed than one reply to /sync can hold.
            if 40 <= number < 160:
                down.set()
            else:
                down.clear()
            ada.say(room, f"m{number}")
        ada.say(room, "bye")

    web.route(f"{MATRIX}/sync", unreliable, "GET")

    events = follow(act, poll_ms=60_000)

    assert [event["message"] for event in events] == [*(f"m{number}" for number in range(200)), "bye"]
    assert (events[0]["from"]["username"], events[0]["to"]["username"]) == ("Ada", "me")


def test_polling_brings_typing_membership_and_deletions_of_the_one_room(follow, me, ada, lookalike):
    room, other = me.start_room(ada), me.start_room(ada)
    regretted = ada.say(room, "Oops")
    heard = threading.Semaphore(0)
    acts = [
        lambda: ada.set_typing(room, True),
        lambda: ada.set_typing(room, False),
        lambda: ada.delete(room, regretted),
        lambda: me.call("POST", f"/rooms/{quote(room)}/invite", {"user_id": lookalike.id}),
        lambda: lookalike.call("POST", f"/rooms/{quote(room)}/join"),
        lambda: ada.call("POST", f"/rooms/{quote(room)}/leave"),
    ]

    def act():
        ada.say(other, "Elsewhere")
        for each in acts:
            each()
            assert heard.acquire(timeout=30)
        me.say(room, "bye")

    started, stopped, deleted, *moves, _ = follow(act, poll_ms=50, on_streamed=heard.release, roomId=room)

    assert [(each["from"]["username"], each["isTyping"]) for each in (started, stopped)] == [
        ("Ada", True),
        ("Ada", False),
    ]
    assert (deleted["kind"], deleted["messageId"]) == ("chat.message_deleted", regretted)
    assert [(each["participant"]["username"], each["event"]) for each in moves] == [
        ("Ada_Lovelace", "invite"),
        ("Ada_Lovelace", "join"),
        ("Ada", "leave"),
    ]


def test_a_message_goes_to_its_room_once(send, me, ada):
    room = me.start_room(ada)

    assert send(roomId=room) == {"sent": True, "roomId": room, "username": None}
    assert ada.heard(room) == [TEXT]


def test_a_new_chat_is_with_the_exact_user_and_not_the_first_suggestion(send, me, ada, lookalike):
    result = send(username="u/ada")

    assert (ada.invitations(), lookalike.invitations()) == ([result["roomId"]], [])
    assert me.heard(result["roomId"]) == [TEXT]


@pytest.mark.parametrize(
    ("username", "code"),
    [
        ("Ada_L", "reddit_user_not_found"),
        ("Ada_Lovelace", "reddit_user_unmessageable"),
        ("Ada", "reddit_rate_limited"),
    ],
)
def test_a_chat_that_cannot_start_says_why_and_sends_nothing(send, chat, web, fails, request, username, code):
    chat.unmessageable, chat.too_many_invites = ["Ada_Lovelace"], True
    if code == "reddit_user_not_found":
        request.getfixturevalue("impatient")

    with fails(code):
        send(username=username)

    assert not web.requests_to(f"{MATRIX}/*")


def test_a_chat_that_is_open_already_is_not_taken_for_the_new_one(send, chat, me, ada):
    chat.open_room = me.start_room()

    result = send(username="ada")

    assert (me.heard(result["roomId"]), me.heard(chat.open_room)) == ([TEXT], [])


def test_a_dry_run_invites_no_one_and_sends_nothing(send, web, me):
    assert send(dry_run=True, username="Ada")["dryRun"]
    assert send(dry_run=True, roomId=me.start_room())["dryRun"]
    assert not web.requests_to(f"{MATRIX}/*")


@pytest.mark.parametrize("trouble", ["refuses", "drops", "hangs"])
def test_a_message_that_only_the_page_shows_is_unconfirmed(send, chat, web, me, fails, request, trouble):
    def answer(sent):
        if trouble == "refuses":
            return Reply({"error": "Not allowed"}, 403, CORS)
        chat.homeserver(sent)
        return cut_short() if trouble == "drops" else web.pause()

    web.route(f"{MATRIX}/*/send/*", answer, "PUT")
    if trouble == "hangs":
        request.getfixturevalue("impatient")

    with fails("reddit_chat_send_unconfirmed") as caught:
        send(roomId=me.start_room())

    assert (caught.value.committed, caught.value.retryable) == (True, False)
    assert len(web.requests_to(f"{MATRIX}/*/send/*", "PUT")) == 1
