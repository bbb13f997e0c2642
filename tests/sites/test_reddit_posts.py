import json
import threading

import pytest

from tests.support.sites.reddit import WWW, Reddit, listing, thread
from tests.support.web import Reply, redirect

THREADS = ["comments-deep-chain", "comments-deleted-author", "comments-many-more-nodes", "comments-with-more"]


@pytest.fixture
def reddit(web):
    return Reddit(web)


@pytest.fixture
def get_posts(run, reddit):
    return lambda **inputs: run.command("reddit.com", "getPosts", **inputs)["posts"]


def facts_of(post):
    return {
        "id": post["id"],
        "title": post["title"],
        "author": post["author"]["username"],
        "subreddit": post["community"],
        "score": post["score"],
        "num_comments": post["commentCount"],
        "permalink": post["url"].removeprefix(WWW),
        "url": post["originalEntity"]["url"],
    }


def depth_first(comments):
    for each in comments:
        parent = each["parentCommentId"]
        yield {
            "id": each["id"],
            "parent_id": f"t1_{parent}" if parent else f"t3_{each['parentPostId']}",
            "depth": each["depth"],
            "author": each["author"]["username"],
            "score": each["score"],
            "body_start": each["content"][:60],
        }
        assert all(reply["parentCommentId"] == each["id"] for reply in each["comments"])
        yield from depth_first(each["comments"])


@pytest.mark.parametrize("name", ["listing-popular", "listing-python"])
def test_each_captured_feed_gives_its_expected_posts(get_posts, web, capture, name):
    text, expected = capture(f"reddit/{name}.json")
    web.json(f"{WWW}/best.json", json.loads(text))

    posts = get_posts(minReturnedPosts=100)

    for post, item in zip(posts, expected["items"], strict=True):
        assert facts_of(post).items() <= item.items()


def test_each_captured_thread_gives_its_whole_tree(get_posts, web, capture):
    threads = [capture(f"reddit/{name}.json") for name in THREADS]
    web.json(f"{WWW}/best.json", listing([json.loads(text)[0]["data"]["children"][0] for text, _ in threads]))
    for text, expected in threads:
        web.json(f"{WWW}/comments/{expected['post']['id']}.json", json.loads(text))

    for post, (_, expected) in zip(get_posts(), threads, strict=True):
        assert facts_of(post).items() <= expected["post"].items()
        assert list(depth_first(post["comments"])) == expected["items"]
        assert len(post["comments"]) == expected["top_level"]


def test_the_captured_further_comments_read_like_any_others(get_posts, web, capture):
    text, expected = capture("reddit/morechildren.json")
    web.json(f"{WWW}/comments/p1.json", thread("p1", json.loads(text)["json"]["data"]["things"]))

    assert list(depth_first(get_posts(minReturnedPosts=1)[0]["comments"])) == expected["items"]


def test_the_model_gives_a_post_with_its_tree_of_comments(get_posts):
    (post,) = get_posts(minReturnedPosts=1)

    assert (post["title"], post["author"]["username"]) == ("Tea & biscuits, part p1", "ada")
    assert (post["community"], post["score"], post["commentCount"]) == ("tea", 7, 10)
    assert [(each["id"], each["parent_id"], each["depth"]) for each in depth_first(post["comments"])] == [
        ("c1", "t3_p1", 0),
        ("c2", "t1_c1", 1),
    ]


@pytest.mark.parametrize(
    ("page", "status", "code"),
    [
        ("<h1>whoa there, pardner!</h1>", 403, "site_blocked"),
        ("<title>Too Many Requests</title><h1>whoa there, pardner!</h1>", 429, "reddit_rate_limited"),
    ],
)
def test_a_block_page_and_a_rate_limit_with_the_same_heading_differ(
    get_posts, web, fails, page, status, code
):
    web.page(f"{WWW}/best.json", page, status, {"retry-after": "0"})

    with fails(code):
        get_posts()


def test_the_feed_is_paged_in_order_and_threads_are_read_four_at_a_time(get_posts, reddit, web):
    reddit.per_page = 4
    together = threading.Barrier(4)

    def meet(request):
        together.wait(30)
        return thread("p", [])

    web.route(f"{WWW}/comments/*", meet)

    posts = get_posts(source="subreddit", subreddit="r/tea", sort="top", t="week", minReturnedPosts=8)

    assert [post["id"] for post in posts] == [f"p{number}" for number in range(1, 9)]
    query = {"raw_json": "1", "limit": "8", "t": "week"}
    assert [each.query for each in web.requests_to(f"{WWW}/r/tea/top.json")] == [
        query,
        {**query, "after": "t3_p4"},
    ]
    assert (posts[0]["publishedAt"], posts[0]["editedAt"]) == ("2026-01-05T12:00:00Z", "2026-01-05T12:01:00Z")


def test_a_thread_that_fails_keeps_its_post_with_a_warning(get_posts, run, web):
    web.page(f"{WWW}/comments/p2.json", "Oops", 500)

    posts = get_posts(source="user", username="u/ada", sort="new", minReturnedPosts=3)

    assert [len(post["comments"]) for post in posts] == [1, 0, 1]
    assert "/comments/p2.json" in run.warnings[0]
    assert web.requests_to(f"{WWW}/user/ada/submitted.json")[0].query["sort"] == "new"


def test_a_users_posts_are_asked_for_only_in_an_order_that_reddit_has(get_posts, web, fails):
    get_posts(source="user", username="ada", minReturnedPosts=1)
    with fails("invalid_command_input"):
        get_posts(source="user", username="ada", sort="rising")

    assert [each.query["sort"] for each in web.requests_to(f"{WWW}/user/ada/submitted.json")] == ["hot"]


@pytest.mark.parametrize("name", ["js-challenge", "block-network-policy"])
@pytest.mark.parametrize("where", ["/", "/best.json"])
def test_a_block_page_is_site_blocked(get_posts, web, capture, fails, name, where):
    web.page(WWW + where, capture(f"reddit/{name}.html")[0], 403)

    with fails("site_blocked"):
        get_posts()


@pytest.mark.parametrize(
    ("name", "headers"),
    [
        ("error-429-retry-after.html", {"retry-after": "0"}),
        ("error-429.json", {"content-type": "application/json", "x-ratelimit-reset": "600"}),
    ],
)
def test_a_rate_limit_that_outlasts_the_retries_has_its_own_code(
    get_posts, web, capture, fails, name, headers
):
    web.page(f"{WWW}/best.json", capture(f"reddit/{name}")[0], 429, headers)

    with fails("reddit_rate_limited") as caught:
        get_posts()

    assert caught.value.retryable


def test_a_rate_limit_that_passes_is_waited_out(get_posts, web):
    replies = iter([Reply({}, 429, {"x-ratelimit-reset": "0"}), listing([])])
    web.route(f"{WWW}/best.json", lambda request: next(replies))

    assert get_posts() == []


def test_a_subreddit_that_does_not_exist_is_no_empty_feed(get_posts, web, fails):
    web.json(f"{WWW}/r/quiet/best.json", listing([]))
    web.json(f"{WWW}/subreddits/search.json", listing([]))
    web.route(f"{WWW}/r/teaa/best.json", lambda request: redirect("/subreddits/search.json?q=teaa"))

    assert get_posts(source="subreddit", subreddit="quiet") == []
    with fails("reddit_subreddit_not_found"):
        get_posts(source="subreddit", subreddit="teaa")


def test_a_private_subreddit_is_an_http_error(get_posts, web, capture, fails):
    web.json(f"{WWW}/r/secret/best.json", json.loads(capture("reddit/error-403.json")[0]), 403)

    with fails("http_error"):
        get_posts(source="subreddit", subreddit="secret")


@pytest.mark.parametrize(
    ("inputs", "code"),
    [
        ({"source": "subreddit"}, "missing_command_input"),
        ({"source": "user", "username": " "}, "missing_command_input"),
        ({"source": "subreddit", "subreddit": "../api/me"}, "invalid_command_input"),
        ({"sort": "old"}, "invalid_command_input"),
    ],
)
def test_bad_input_is_refused_before_any_request(get_posts, web, fails, inputs, code):
    with fails(code):
        get_posts(**inputs)

    assert not web.requests
