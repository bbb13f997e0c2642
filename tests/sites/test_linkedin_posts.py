import pytest

from tests.support.sites.linkedin import FEED, SEARCH, WWW, LinkedIn, feed_page, post

CAPTURES = ["feed-2025-feed-shared-update-v2", "feed-2026-listitem-tiptap", "search-2026-listitem"]


@pytest.fixture
def linkedin(web):
    return LinkedIn(web)


@pytest.fixture
def get_posts(run):
    return lambda **inputs: run.options(auth_mode="skip").command("linkedin.com", "getPosts", **inputs)[
        "posts"
    ]


def lines_of(text):
    return [line.split() for line in text.splitlines() if line.strip()]


@pytest.mark.parametrize("name", CAPTURES)
def test_each_capture_gives_its_expected_values(get_posts, linkedin, capture, web, name):
    html, expected = capture(f"linkedin/{name}.html")
    linkedin.serve_feed(html)
    numbered = enumerate(expected["items"], 1)
    wanted = [(number, item) for number, item in numbered if item["text"] and not item["promoted"]]

    posts = get_posts(minReturnedPosts=len(wanted))

    assert [
        (
            each["id"],
            each["url"],
            each["author"]["displayName"],
            each["author"]["originalEntity"]["profileUrl"],
            lines_of(each["content"]),
            each["score"],
            each["commentCount"],
        )
        for each in posts
    ] == [
        (
            f"linkedin:activity-{number}",
            f"{WWW}/posts/activity-{number}",
            item["author"],
            item["author_url"],
            lines_of(item["text"]),
            item["reactions"],
            item["comments"],
        )
        for number, item in wanted
    ]
    assert all(each["publishedAt"] and each["title"] == "" for each in posts)
    assert not web.requests_to("*/wrong-menu-item")


def test_labels_drop_posts_and_words_do_not_and_scrolling_brings_more(get_posts, linkedin):
    first = [
        post("Ada", "Promoted"),
        post("Shop", "Buy tea", age="Promoted"),
        post("Bo", "Follow me", header="Suggested"),
        post("Cy", "Suggested reading", header=f'<a href="{WWW}/in/di/">Di</a> likes this', age="2mo •"),
    ]
    linkedin.serve_feed(feed_page(first), [post("Ed", "Later", age="1yr •"), post("Flo", "Too late")])

    posts = get_posts(minReturnedPosts=3)

    assert [(each["author"]["username"], each["content"]) for each in posts] == [
        ("ada", "Promoted"),
        ("cy", "Suggested reading"),
        ("ed", "Later"),
    ]
    assert [posts[0][key] for key in ("url", "score", "commentCount")] == [f"{WWW}/posts/activity-1", 1204, 5]
    assert posts[0]["publishedAt"] > posts[1]["publishedAt"] > posts[2]["publishedAt"]


def test_the_author_and_the_labels_do_not_depend_on_the_tags_around_them(get_posts, linkedin):
    liked = f'<a href="{WWW}/in/adam/">Adam</a> likes this'
    feed = feed_page([post("Shop", "Buy tea", age="Promoted"), post("Ada", "Tea", header=liked)])
    linkedin.serve_feed(feed.replace("<p>", "<div>").replace("</p>", "</div>"))

    (only,) = get_posts(minReturnedPosts=1)

    assert only["author"]["originalEntity"]["profileUrl"] == f"{WWW}/in/ada/"


def test_the_feed_that_the_login_check_opened_is_not_loaded_again(run, linkedin, web):
    assert run.command("linkedin.com", "getPosts", minReturnedPosts=1)["posts"]
    assert len(web.requests_to(FEED)) == 1


def test_a_search_asks_for_its_order_and_period(get_posts, linkedin, web):
    linkedin.serve_feed(feed_page([post("Ada", "One"), post("Bo", "Two")]))

    posts = get_posts(
        source="search", keyword="tea & cake", sort="latest", t="week", getClipboardPermission=True
    )

    assert len(posts) == 1
    assert web.requests_to(SEARCH)[0].query == {
        "keywords": "tea & cake",
        "origin": "FACETED_SEARCH",
        "sortBy": '["date_posted"]',
        "datePosted": '["past-week"]',
    }


def test_a_search_without_results_is_an_empty_list(get_posts, linkedin):
    linkedin.serve_feed(feed_page(["<h2>No results found</h2>"]))

    assert get_posts(source="search", keyword="xyzzy") == []


def test_a_profile_is_never_given_as_a_posts_link(get_posts, linkedin, fails):
    linkedin.serve_feed(feed_page([post("Ada", "One")]), copies=f"{WWW}/company/tea/posts/")

    with fails("linkedin_post_link_missing"):
        get_posts(minReturnedPosts=1)
