"""The bundled commands as features to time, on the tests' models of their sites."""

from __future__ import annotations

import re
import shutil
from collections.abc import Callable
from typing import Any

from benchmarks.feature import Feature, Work, sized
from benchmarks.field import Field
from tests.support.editors import Editors
from tests.support.sites import google, hacker_news, linkedin, reddit
from tests.support.sites.reddit_chat import RedditChat
from tests.support.sites.synapse import Synapse


def _bundled(field: Field, site: str, command: str, key: str, **inputs: Any) -> Work:
    return sized(lambda: field.cli_run(command, site, **inputs), lambda value: len(value[key]))


def _front_page(field: Field, size: int) -> Work:
    hacker_news.HackerNews(field.bench.web, stories=size)
    return _bundled(field, "news.ycombinator.com", "getFrontPage", "stories", limit=size)


def _search(field: Field, size: int) -> Work:
    google.Google(field.bench.web, [google.result(f"Result {number}") for number in range(size)])
    return _bundled(field, "google.com", "getSearchResults", "results", query="tea", limit=size)


def _reddit_posts(field: Field, size: int) -> Work:
    reddit.Reddit(field.bench.web, posts=size)
    return _bundled(field, "reddit.com", "getPosts", "posts", minReturnedPosts=size)


def _reddit_user(field: Field, size: int) -> Work:
    reddit.Reddit(field.bench.web)
    return sized(
        lambda: field.cli_run("getUserInfo", "reddit.com", username="ada"), lambda value: "user" in value
    )


def _linkedin_posts(field: Field, size: int) -> Work:
    posts = [linkedin.post(f"Writer {number}", f"Post {number}.") for number in range(size)]
    linkedin.LinkedIn(field.bench.web).serve_feed(linkedin.feed_page(posts))
    return _bundled(field, "linkedin.com", "getPosts", "posts", minReturnedPosts=size)


def _writing(field: Field, site: str, command: str, last_received: Callable[[], str], **inputs: str) -> Work:
    """Without the site's `pace`, which is a wait on purpose."""
    from otto_dsl.language.model.bundled import COMMANDS

    copy = shutil.copytree(COMMANDS / site, field.bench.otto.commands / site, dirs_exist_ok=True)
    settings = copy / "site.yaml"
    settings.write_text(re.sub(r"(?m)^pace:.*", "pace: 0s", settings.read_text()))
    return sized(lambda: field.cli_run(command, site, **inputs), lambda value: len(last_received()))


def _text(size: int) -> str:
    return "Well said." * (size // 10)


def _reddit_comment(field: Field, size: int) -> Work:
    site = reddit.Reddit(field.bench.web)
    inputs = {"postUrl": site.serve_post(Editors(field.bench.web)), "commentBody": _text(size)}
    return _writing(field, "reddit.com", "commentOnPost", lambda: site.comments.received[-1], **inputs)


def _linkedin_comment(field: Field, size: int) -> Work:
    site = linkedin.LinkedIn(field.bench.web)
    inputs = {"postUrl": site.serve_post(Editors(field.bench.web), "tiptap"), "commentBody": _text(size)}
    return _writing(field, "linkedin.com", "commentOnPost", lambda: site.comments.received[-1], **inputs)


def _chat_room(field: Field, name: str):
    folder = field.bench.folder / name
    folder.mkdir()
    synapse = Synapse(folder)
    field.bench.ending.callback(synapse.stop)
    me, other = synapse.register("me"), synapse.register("other")
    reddit.Reddit(field.bench.web)
    RedditChat(field.bench.web, me, other)
    return other, me.start_room(other)


def _chat_history(field: Field, size: int) -> Work:
    other, room = _chat_room(field, f"history-{size}")
    for number in range(size):
        other.say(room, f"Message {number}")
    return sized(
        lambda: field.cli_run("getChatMessages", "reddit.com", roomId=room, limit=size),
        lambda value: value["totalCount"],
    )


def _chat_message(field: Field, size: int) -> Work:
    other, room = _chat_room(field, f"message-{size}")
    inputs = {"roomId": room, "message": _text(size)}
    return _writing(field, "reddit.com", "sendChatMessage", lambda: other.heard(room)[-1], **inputs)


SITE_FEATURES = {
    "hacker-news": Feature("Hacker News `getFrontPage`", "stories", 30, _front_page),
    "google": Feature("Google `getSearchResults`", "results", 10, _search),
    "reddit-posts": Feature("Reddit `getPosts`", "posts", 10, _reddit_posts),
    "reddit-user": Feature("Reddit `getUserInfo`", "user", 1, _reddit_user, grows=False),
    "reddit-comment": Feature("Reddit `commentOnPost`", "characters", 100, _reddit_comment),
    "reddit-history": Feature("Reddit `getChatMessages`", "messages", 20, _chat_history),
    "reddit-message": Feature("Reddit `sendChatMessage`", "characters", 100, _chat_message),
    "linkedin-posts": Feature("LinkedIn `getPosts`", "posts", 5, _linkedin_posts),
    "linkedin-comment": Feature("LinkedIn `commentOnPost`", "characters", 100, _linkedin_comment),
}
