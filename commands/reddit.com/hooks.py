"""Reddit's chat, which is Matrix: its history, and its live events.

A hooks file cannot import a neighbour, so all the parts are here: the hooks, `Matrix` (asks the server), the
search for its token, `Follower` (keeps the place in the stream) and `Reporter` (words the events).
"""

from __future__ import annotations

import heapq
import json
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

from otto_dsl import CommandError, Context

Json = dict[str, Any]

API = "https://matrix.redditspace.com/_matrix/client/v3"
CHAT_PAGES = ("https://chat.reddit.com/", "https://www.reddit.com/chat/")
TOKEN_KEYS = ("chat:matrix-access-token", "chat:access-token")
START_OF_ROOM = "t0_0"
RATE_LIMITED = {429: "reddit_rate_limited"}
PAGE_SIZE = 100
ROOMS_AT_ONCE = 4
MOST_ROOMS_IN_SYNC = 20
MOST_REMEMBERED = 10_000
SECONDS_BETWEEN_RETRIES = 2


def history(ctx: Context, room_id: str | None, limit: int) -> Json:
    """Each room's latest messages, oldest first."""
    matrix = Matrix(ctx)
    refused: dict[str, CommandError] = {}

    def read(room: str) -> Json | None:
        try:
            messages = list(islice(_messages(room, matrix.events_backwards(room)), int(limit)))
        except CommandError as error:
            if not _is_forbidden(error):
                raise
            refused[room] = error
            return None
        return {"roomId": room, "count": len(messages), "messages": messages[::-1]}

    room_ids = [room_id] if room_id else matrix.rooms()
    with ThreadPoolExecutor(ROOMS_AT_ONCE) as pool:
        rooms = [room for room in pool.map(read, room_ids) if room]
    if refused and not rooms:
        raise refused[room_ids[0]]
    for room in sorted(refused):
        ctx.warn(f"Reddit does not let you read the room {room} (status 403), so it is left out.")
    return {
        "scope": "room" if room_id else "all_rooms",
        "roomId": room_id,
        "totalCount": sum(room["count"] for room in rooms),
        "roomCount": len(rooms),
        "rooms": rooms,
    }


def _messages(room: str, newest_first: Iterable[Json]) -> Iterator[Json]:
    """Each message with the text of its last edit. Going backwards, the edits come before the message."""
    edits: dict[str, list[Json]] = {}
    for event in newest_first:
        if edited := _edited_id(event):
            edits.setdefault(edited, []).append(event)
        elif _is_message(event):
            valid = [edit for edit in edits.pop(event["event_id"], ()) if _may_replace(edit, event)]
            last = max(valid, key=lambda edit: (edit["origin_server_ts"], edit["event_id"]), default=None)
            yield {
                "eventId": event["event_id"],
                "roomId": room,
                "text": _new_text(last) if last else event["content"]["body"],
                "sender": event["sender"],
                "createdAt": _time_of(event),
            }


def position(ctx: Context) -> str:
    """Where the stream of events stands now."""
    return str(Matrix(ctx).sync(since=None, events=1)["next_batch"])


def follow(ctx: Context, updates: list[Json], state: Json, room_id: str | None, since: str) -> None:
    """Emit each event after `since`, once."""
    if not state:
        state["follower"] = Follower(Matrix(ctx), room_id, since)
    state["follower"].advance(ctx, updates)


class Matrix:
    """Reddit's Matrix server, asked with the token that the chat page holds."""

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self._renewal = threading.Lock()
        on_chat_page = ctx.url.startswith(CHAT_PAGES)
        self._token = (on_chat_page and _token_on_page(ctx)) or _load_token(ctx)

    def get(self, path: str, accept: tuple[int, ...] = (), **query: Any) -> Json:
        """A status in `accept` gives an empty reply. An expired token is renewed once, by one thread."""
        for may_renew in (True, False):
            token = self._token
            reply = self.ctx.fetch(
                API + path,
                query=query,
                headers={"Authorization": f"Bearer {token}"},
                accept=[401, *accept],
                errors=RATE_LIMITED,
                full=True,
            )
            if reply["status"] != 401:
                return dict(reply["body"]) if reply["status"] == 200 else {}
            with self._renewal:
                if may_renew and self._token == token:
                    self._token = _load_token(self.ctx, expired=token)
        raise CommandError(
            "reddit_matrix_token_rejected",
            "Reddit's chat server no longer accepts your sign-in.",
            hint="Run `otto login reddit.com`, and open the chat once.",
        )

    def rooms(self) -> list[str]:
        return list(self.get("/joined_rooms")["joined_rooms"])

    def sync(self, since: str | None, events: int = PAGE_SIZE) -> Json:
        wanted = json.dumps({"room": {"timeline": {"limit": events}}})
        return self.get("/sync", since=since, timeout=0, filter=wanted)

    def events_backwards(
        self, room: str, start: str | None = None, stop: str | None = None
    ) -> Iterator[Json]:
        visited = set()
        while start != START_OF_ROOM and start not in visited:
            visited.add(start)
            query = {"dir": "b", "limit": PAGE_SIZE, "from": start, "to": stop}
            page = self.get(f"/rooms/{quote(room, safe='')}/messages", **query)
            yield from page.get("chunk", ())
            if not (start := page.get("end")):
                return

    def event(self, room: str, event_id: str) -> Json:
        """Empty where Reddit does not tell."""
        path = f"/rooms/{quote(room, safe='')}/event/{quote(event_id, safe='')}"
        return self.get(path, accept=(400, 403, 404))

    def members(self, room: str) -> dict[str, str | None]:
        """Names by user id; none where Reddit does not tell."""
        reply = self.get(f"/rooms/{quote(room, safe='')}/joined_members", accept=(400, 403, 404))
        return {user: profile.get("display_name") for user, profile in reply.get("joined", {}).items()}


def _load_token(ctx: Context, expired: str | None = None) -> str:
    for page in CHAT_PAGES:
        if _opens(ctx, page) and (fresh := _token_on_page(ctx, other_than=expired)):
            return fresh
    # After a new sign-in the app has yet to get one.
    ctx.wait("rs-app[token]", state="attached", timeout="2s", optional=True)
    if token := _token_on_page(ctx) or expired:
        return token
    raise CommandError(
        "reddit_matrix_token_missing",
        "Reddit's chat page holds no sign-in for the chat server.",
        hint="Run `otto login reddit.com`, and open the chat once.",
    )


def _opens(ctx: Context, page: str) -> bool:
    """The chat has two addresses, and one is enough."""
    try:
        ctx.navigate(page, accept=[403, 404], errors=RATE_LIMITED)
    except CommandError as error:
        if page == CHAT_PAGES[-1] or error.code not in ("navigation_failed", "http_error"):
            raise
        return False
    return True


def _token_on_page(ctx: Context, other_than: str | None = None) -> str | None:
    stored = [ctx.read({"storage": key}) for key in TOKEN_KEYS]
    app = ctx.deep_query("rs-app[token]")
    for token in (*stored, app and app["attributes"]["token"]):
        with suppress(TypeError, ValueError):
            token = json.loads(token)
        token = token.get("token") if isinstance(token, dict) else token
        if token and isinstance(token, str) and token != other_than:
            ctx.keep_secret(token)
            return token
    return None


class Follower:
    """Moves through the stream without gaps.

    A reply to the page's own /sync is used if it starts exactly where we stand. Otherwise, and when the page
    is silent, we ask the server ourselves.
    """

    def __init__(self, matrix: Matrix, only_room: str | None, since: str) -> None:
        self._matrix = matrix
        self._only_room = only_room
        self._since = since
        self._passed = {since: None}  # positions and event ids, oldest first
        self._asked_at = 0.0
        self._reporter = Reporter(matrix)

    def advance(self, ctx: Context, updates: list[Json]) -> None:
        self._matrix.ctx = ctx
        behind = not updates
        for response in (update["data"] for update in updates):
            if response.get("status") != 200:
                # Our own failed requests come back as updates too, and must not start a race.
                behind |= time.monotonic() - self._asked_at > SECONDS_BETWEEN_RETRIES
            elif not (sync := _whole_body(response)):
                behind |= _since_of(response) == self._since
            elif _since_of(response) == self._since:
                self._apply(sync)
            else:
                behind |= sync["next_batch"] not in self._passed
        if behind:
            self._asked_at = time.monotonic()
            self._apply(self._matrix.sync(self._since))

    def _apply(self, sync: Json) -> None:
        rooms = {room: news for room, news in self._news_in(sync).items() if self._only_room in (None, room)}
        # Every request comes before the first event goes out, so a failed one loses and repeats nothing.
        timelines = [[(room, event) for event in self._timeline(room, news)] for room, news in rooms.items()]
        self._reporter.look_up_members(rooms)
        for room, event in heapq.merge(*timelines, key=lambda pair: pair[1].get("origin_server_ts", 0)):
            if event.get("event_id") not in self._passed:
                self._remember(event.get("event_id"))
                self._reporter.emit_event(room, event)
        for room, news in rooms.items():
            for event in news.get("ephemeral", {}).get("events", ()):
                if event.get("type") == "m.typing":
                    self._reporter.emit_typing(room, set(event["content"]["user_ids"]))
        self._since = sync["next_batch"]
        self._remember(self._since)

    def _news_in(self, sync: Json) -> Json:
        invited, left, joined = (sync.get("rooms", {}).get(kind, {}) for kind in ("invite", "leave", "join"))
        # A reply that is full may have left rooms out. To those, all since the last reply is a gap.
        unlisted = self._matrix.rooms() if len(joined) >= MOST_ROOMS_IN_SYNC else []
        gap = {"timeline": {"limited": True, "prev_batch": sync["next_batch"]}}
        return {**dict.fromkeys(unlisted, gap), **invited, **left, **joined}

    def _timeline(self, room: str, news: Json) -> list[Json]:
        stripped = news.get("invite_state", {}).get("events", ())
        invites = [event for event in stripped if event["content"].get("membership") == "invite"]
        timeline = news.get("timeline", {})
        missed = []
        if timeline.get("limited") and timeline.get("prev_batch"):
            missed = self._missed(room, timeline["prev_batch"])
        events = [*invites, *reversed(missed), *timeline.get("events", ())]
        return [event for event in events if not _edited_id(event) or self._is_valid_edit(room, event)]

    def _missed(self, room: str, start: str) -> list[Json]:
        try:
            return list(self._matrix.events_backwards(room, start, stop=self._since))
        except CommandError as error:
            if not _is_forbidden(error):
                raise
        self._matrix.ctx.warn(
            f"Reddit does not let you read the room {room} (status 403). Events may be missing."
        )
        return []

    def _is_valid_edit(self, room: str, edit: Json) -> bool:
        """The server keeps the edits of a deleted message, and those that someone else made."""
        message = self._matrix.event(room, str(_edited_id(edit)))
        return _may_replace(edit, message) if message else _new_text(edit) is not None

    def _remember(self, key: str | None) -> None:
        if key is None:  # an invite has no event id
            return
        self._passed[key] = None
        if len(self._passed) > MOST_REMEMBERED:
            del self._passed[next(iter(self._passed))]


class Reporter:
    """Emits Matrix's events as otto's `chat.*` events. It knows who is in each room, and who is typing."""

    def __init__(self, matrix: Matrix) -> None:
        self._matrix = matrix
        self._members: dict[str, dict[str, str | None]] = {}
        self._typing: dict[str, set[str]] = {}

    def look_up_members(self, rooms: Iterable[str]) -> None:
        """Needed before a room's first event. From then on, its events keep the names up to date."""
        self._members |= {room: self._matrix.members(room) for room in rooms if room not in self._members}

    def emit_event(self, room: str, event: Json) -> None:
        content, sender, members = event.get("content", {}), event["sender"], self._members[room]
        if edited := _edited_id(event):
            fields = {"messageId": edited, "from": self._person(room, sender), "message": _new_text(event)}
            self._emit("chat.message_edited", room, event, fields)
        elif _is_message(event):
            others = members.keys() - {sender}
            to = self._person(room, others.pop()) if len(others) == 1 else None
            fields = {"from": self._person(room, sender), "to": to, "message": content["body"]}
            self._emit("chat.message", room, event, fields)
        elif event["type"] == "m.room.redaction":
            deleted = event.get("redacts") or content.get("redacts")
            self._emit("chat.message_deleted", room, event, {"messageId": deleted})
        elif event["type"] == "m.room.member":
            user, membership = event["state_key"], content["membership"]
            members[user] = content.get("displayname") or members.get(user)
            # A new name or picture repeats the membership.
            if membership != event.get("unsigned", {}).get("prev_content", {}).get("membership"):
                fields = {"participant": self._person(room, user), "event": membership}
                self._emit("chat.participant", room, event, fields)
            if membership in ("leave", "ban"):
                del members[user]

    def emit_typing(self, room: str, typing: set[str]) -> None:
        for user in sorted(typing ^ self._typing.get(room, set())):
            self._emit(
                "chat.typing", room, {}, {"from": self._person(room, user), "isTyping": user in typing}
            )
        self._typing[room] = typing

    def _emit(self, kind: str, room: str, event: Json, fields: Json) -> None:
        common = {"conversation": room, "datetime": _time_of(event), "eventId": event.get("event_id")}
        self._matrix.ctx.emit({"kind": kind, **common, **fields})

    def _person(self, room: str, user: str) -> Json:
        account, name = user.removeprefix("@").partition(":")[0], self._members[room].get(user)
        return {"id": account, "username": name, "displayName": name, "platform": "reddit"}


def _is_message(event: Json) -> bool:
    """A deleted message stays in the room, without its content."""
    return event.get("type") == "m.room.message" and isinstance(event.get("content", {}).get("body"), str)


def _edited_id(event: Json) -> str | None:
    """An edit is an event of its own, which names the message that it replaces."""
    relation = event.get("content", {}).get("m.relates_to")
    is_edit = isinstance(relation, dict) and relation.get("rel_type") == "m.replace"
    return str(relation.get("event_id")) if is_edit else None


def _new_text(edit: Json) -> str | None:
    content = edit["content"].get("m.new_content")
    text = content.get("body") if isinstance(content, dict) else None
    return text if isinstance(text, str) and edit["type"] == "m.room.message" else None


def _may_replace(edit: Json, message: Json) -> bool:
    """Matrix leaves it to clients to ignore the edits that break its rules."""
    is_original = _is_message(message) and not _edited_id(message)
    return is_original and edit["sender"] == message["sender"] and _new_text(edit) is not None


def _is_forbidden(error: CommandError) -> bool:
    return error.code == "http_error" and error.details.get("status") == 403


def _time_of(event: Json) -> str:
    """Typing and invites carry no time, so they get the present."""
    moment = datetime.fromtimestamp(event.get("origin_server_ts", time.time() * 1000) / 1000, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _since_of(response: Json) -> str | None:
    return dict(parse_qsl(urlsplit(response["url"]).query)).get("since")


def _whole_body(response: Json) -> Json | None:
    with suppress(TypeError, ValueError):
        body = json.loads(response.get("body"))  # type: ignore[arg-type]
        return body if "next_batch" in body else None
    return None
