"""Reddit's chat: an app in nested shadow roots, in front of a real Synapse that has Reddit's habits."""

import json
import threading
from contextlib import AbstractContextManager
from html import escape
from itertools import islice
from urllib.parse import urlsplit

from tests.support.sites import script
from tests.support.sites.reddit import WWW, Reddit
from tests.support.sites.synapse import CLIENT, Person
from tests.support.web import Reply, Request

MATRIX = f"https://matrix.redditspace.com{CLIENT}"
MOST_ROOMS_IN_SYNC = 20


class RedditChat:
    """`me` is signed in. The fields say how the next page behaves."""

    def __init__(self, web, me: Person, *others: Person) -> None:
        self.me = me
        self.storage = {"chat:matrix-access-token": json.dumps(me.token)}  # on chat.reddit.com
        self.app_token: str | None = None  # in <rs-app token>, on www.reddit.com/chat/
        self.page_syncs = False
        self.unmessageable: list[str] = []
        self.too_many_invites = False
        self.open_room: str | None = None  # shown from the start, also while a new chat is made
        self._others = others
        self._sync_turn = threading.Lock()
        Reddit(web)
        web.route("https://chat.reddit.com/", lambda request: self._app(self.storage, None))
        web.route(f"{WWW}/chat/*", lambda request: self._app({}, self.app_token))
        web.route(f"{MATRIX}/*", self.homeserver)

    def holding_syncs(self) -> AbstractContextManager:
        """What happens meanwhile comes in one reply. Only for a page that does not sync."""
        return self._sync_turn

    def homeserver(self, request: Request) -> Reply:
        if request.path.endswith("/sync") and not self.page_syncs:
            with self._sync_turn:
                return self._relayed(request)
        return self._relayed(request)

    def _relayed(self, request: Request) -> Reply:
        path = urlsplit(request.url)._replace(scheme="", netloc="").geturl()
        headers = {name: value for name, value in request.headers.items() if name == "authorization"}
        reply = self.me.server.ask(request.method, path, request.body, headers)
        if request.method != "GET" or reply.status != 200:
            return reply
        if request.path.endswith("/state") or request.query.get("from") in ("", "t0_0"):
            return Reply({"errcode": "M_FORBIDDEN"}, 403, reply.headers)
        body = json.loads(reply.body)
        if request.path.endswith("/messages"):
            body.setdefault("end", "t0_0")
        if joined := body.get("rooms", {}).get("join"):
            body["rooms"]["join"] = dict(islice(joined.items(), MOST_ROOMS_IN_SYNC))
        return Reply(body, 200, reply.headers)

    def _app(self, storage: dict[str, str], app_token: str | None) -> str:
        settings = {
            "matrix": MATRIX,
            "token": self.me.token,
            "openRoom": self.open_room,
            "syncs": self.page_syncs,
            "tooManyInvites": self.too_many_invites,
            "people": [
                {"name": other.name, "id": other.id, "disabled": other.name in self.unmessageable}
                for other in self._others
            ],
        }
        token = f' token="{escape(json.dumps({"token": app_token}))}"' if app_token else ""
        return (
            f"<!doctype html><title>Chat</title><rs-app{token}></rs-app><script>"
            f"Object.assign(localStorage, {json.dumps(storage)}); const settings = {json.dumps(settings)}"
            f"</script>{script('reddit_chat.js')}"
        )
