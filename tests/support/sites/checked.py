"""What the bundled checks are recorded from: for each command, its inputs and the model that answers it."""

from __future__ import annotations

from collections.abc import Callable

from tests.support.sites import google, linkedin, reddit, script
from tests.support.sites.hacker_news import HackerNews
from tests.support.sites.reddit_chat import RedditChat
from tests.support.sites.synapse import Synapse
from tests.support.web import Web, redirect

Inputs = dict[str, dict[str, object]]
_AUTH_PAIR: Inputs = {"checkLogin": {}, "gotoLogin": {}}
_COMMENT = "Thank you for this."


class PlainEditors:
    """In place of the `editors` fixture, whose bundles would make each recording half a megabyte."""

    def script(self, kind: str, origin: str) -> str:
        return script("plain_editor.js")


def _hacker_news(web: Web) -> Inputs:
    HackerNews(web, stories=8, per_page=5, signed_in=True)
    return {**_AUTH_PAIR, "getFrontPage": {"limit": 7}}


def _google(web: Web) -> Inputs:
    first = [
        google.ad("Tea by post"),
        google.result("Green tea", links={"History": "https://example.com/history"}),
        google.people_also_ask("Is tea good for you?"),
        google.bare_result("How to brew tea"),
    ]
    second = [
        google.result("Black tea", "/url?q=https://example.com/black"),
        google.result("Oolong", "/goto?url=a"),
    ]
    google.Google(web, first, second, signed_in=True)
    web.route("https://www.google.com/goto", lambda request: redirect("https://example.com/oolong"))
    return {**_AUTH_PAIR, "getSearchResults": {"query": "tea", "pages": 2}}


def _reddit(web: Web) -> Inputs:
    return {
        **_AUTH_PAIR,
        "getPosts": {"source": "subreddit", "subreddit": "tea", "minReturnedPosts": 2},
        "getUserInfo": {"username": "ada"},
        "commentOnPost": {"postUrl": reddit.Reddit(web).serve_post(PlainEditors()), "commentBody": _COMMENT},
    }


def _linkedin(web: Web) -> Inputs:
    site = linkedin.LinkedIn(web)
    posts = [
        linkedin.post("Ada", "Tea is ready."),
        linkedin.post("Shop", "Buy tea.", age="Promoted"),
        linkedin.post("Bo", "Who took the biscuits?", age="2d •"),
    ]
    site.serve_feed(linkedin.feed_page(posts))
    return {
        **_AUTH_PAIR,
        "getPosts": {"minReturnedPosts": 2},
        "commentOnPost": {"postUrl": site.serve_post(PlainEditors(), "quill"), "commentBody": _COMMENT},
    }


def reddit_chat(web: Web, synapse: Synapse) -> Inputs:
    me, ada = synapse.register("me", "t2_me1"), synapse.register("Ada", "t2_ada1")
    room = me.start_room(ada)
    ada.say(room, "Tea at four?")
    me.say(room, "Yes, please.")
    RedditChat(web, me, ada)
    return {"getChatMessages": {}, "sendChatMessage": {"roomId": room, "message": "I will bring biscuits."}}


# Each serves its site, and gives the inputs by command.
SITES: dict[str, Callable[[Web], Inputs]] = {
    "news.ycombinator.com": _hacker_news,
    "google.com": _google,
    "reddit.com": _reddit,
    "linkedin.com": _linkedin,
}

PRACTICE: Inputs = {
    **_AUTH_PAIR,
    "getPlants": {"search": "fern"},
    "getCare": {"search": "nest fern"},
    "getStock": {},
    "getDiary": {"limit": 20},
    "sendMessage": {"name": "Ada", "message": "How often do I water a fern?"},
    "downloadInvoices": {},
}
