"""`otto learn` on captures of real sites."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from tests.authoring.learn.learner import Learnt, learn
from tests.support.corpus import read_capture
from tests.support.running import CommandRunner
from tests.support.web import Web

ADDRESSES = {
    "hackernews": "https://news.ycombinator.com/",
    "google": "https://www.google.com/search",
    "linkedin": "https://www.linkedin.com/feed/",
    "reddit": "https://www.reddit.com/r/aivideos/comments/1ooeuoq/",
}
# The values that are typed, for each capture.
HACKER_NEWS = {
    f"hackernews/{name}": ["title"] for name in ("front-with-job-row", "asknew-relative-links", "jobs")
}
GOOGLE = {
    f"google/{name}": ["title"]
    for name in (
        "en-stuff-consent",
        "de-get-taxi-ads-consent",
        "pt-br-ai-tools-sitelinks-paa",
        "en-goto-wrapped-links-excerpt",
    )
}
FEEDS = {
    name: ["author", "text"]
    for name in (
        "linkedin/feed-2026-listitem-tiptap",
        "linkedin/search-2026-listitem",
        "linkedin/feed-2025-feed-shared-update-v2",
        "reddit/shreddit-post-page",
    )
}
TYPED = HACKER_NEWS | GOOGLE | FEEDS


class Score(NamedTuple):
    expected: int
    right: int
    extra: int  # rows given that are not expected
    in_order: bool


def serve(web: Web, corpus: Path, name: str) -> tuple[str, list[dict[str, Any]]]:
    """The capture's address, and its expected rows."""
    html, expected = read_capture(corpus / f"{name}.html")
    return web.page(ADDRESSES[name.partition("/")[0]], html), expected["items"]


def learn_from(
    run: CommandRunner, url: str, items: list[dict[str, Any]], typed: list[str], **options: Any
) -> Learnt:
    return learn(run, url, {key: items[0][key] for key in typed}, firstPage=True, **options)


def score(rows: list[dict[str, Any]], items: list[dict[str, Any]], typed: list[str]) -> Score:
    """A row is right if each value is, spacing aside, and so is its link where the capture has one."""
    has_links = any(item.get("url") for item in items)

    def values(row: dict[str, Any], link: str) -> tuple[Any, ...]:
        return (*(row[key] and " ".join(row[key].split()) for key in typed), has_links and row[link])

    given, expected = [values(row, "link") for row in rows], [values(item, "url") for item in items]
    right = [row for row in given if row in expected]
    return Score(
        len(expected), len(right), len(given) - len(right), right == [r for r in expected if r in right]
    )
