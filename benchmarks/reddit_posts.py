"""Time and peak memory of `otto run reddit.com getPosts`, as the data grows to 100 posts of 500 comments.

python -m benchmarks.reddit_posts
"""

import json
import statistics

import click

from benchmarks.harness import bench, markdown_table, megabytes, sampling, timed
from benchmarks.publish import publish_option, show
from tests.support.cli import Otto
from tests.support.sites.reddit import WWW, Reddit, comment, thread

POSTS = (10, 50, 100)
COMMENTS = 500
DEPTH = 5
RUNS = 3
# Reddit sends some seventy keys with each comment, about 1.8 kB in all.
UNUSED_KEYS = {f"unused_setting_{number}": None for number in range(60)}


def chain(first: int, depth: int = 0) -> dict:
    replies = [chain(first, depth + 1)] if depth + 1 < DEPTH else []
    parent = f"c{first + depth - 1}" if depth else None
    made = comment(f"c{first + depth}", "p", parent=parent, depth=depth, replies=replies)
    made["data"] |= UNUSED_KEYS
    return made


def count(comments: list[dict]) -> int:
    return sum(1 + count(each["comments"]) for each in comments)


def measure(otto: Otto, posts: int) -> tuple[float, float]:
    """The whole process's seconds, and the peak memory of a service that has only been warmed up."""
    command = ("run", "reddit.com", "getPosts", "--json")
    otto.stop()
    assert otto(*command, "minReturnedPosts=1").value
    service = otto("status").value["pid"]
    with sampling(lambda: megabytes(service)) as samples:
        seconds, outcome = timed(lambda: otto.plain(*command, f"minReturnedPosts={posts}", timeout=300))
    assert [count(post["comments"]) for post in outcome.value["posts"]] == [COMMENTS] * posts
    return seconds, max(samples)


@click.command()
@publish_option
def main(publish: bool) -> None:
    body = json.dumps(thread("p", [chain(first) for first in range(0, COMMENTS, DEPTH)]))
    rows = []
    with bench() as b:
        Reddit(b.web, posts=max(POSTS), per_page=100)
        b.web.page(f"{WWW}/comments/*", body, headers={"content-type": "application/json"})
        for posts in POSTS:
            runs = [measure(b.otto, posts) for _ in range(RUNS)]
            seconds, memory = map(statistics.median, zip(*runs, strict=True))
            sizes = (posts, f"{posts * COMMENTS:,}", round(posts * len(body) / 1e6))
            rows.append((*sizes, f"{seconds:.1f}", round(seconds / posts * 1000), round(memory)))
    columns = ("Posts", "Comments", "MB from the site", "Seconds", "ms a post", "Peak MB")
    show("reddit-posts", markdown_table(columns, rows), publish=publish)


if __name__ == "__main__":
    main()
