from datetime import UTC, datetime

import pytest

from tests.support.sites.hacker_news import HOME, HackerNews

SITE = "news.ycombinator.com"


@pytest.mark.parametrize("name", ["front-with-job-row", "asknew-relative-links", "jobs"])
def test_each_capture_gives_its_expected_values(run, web, capture, name):
    html, expected = capture(f"hackernews/{name}.html")
    web.page(f"{HOME}*", html)

    assert run.command(SITE, "getFrontPage")["stories"] == [
        {
            **{key: item[key] for key in ("title", "id", "rank", "score", "author", "comments")},
            "href": item["url"],
            "publishedAt": f"{datetime.fromtimestamp(int(item['age_title'].split()[1]), UTC):%FT%TZ}",
        }
        for item in expected["items"]
    ]
    assert run.command(SITE, "checkLogin") == {"authenticated": name != "front-with-job-row"}


@pytest.mark.parametrize("signed_in", [True, False])
def test_the_model_gives_each_kind_of_story_and_its_login(run, web, signed_in):
    HackerNews(web, stories=3, signed_in=signed_in)

    stories = run.command(SITE, "getFrontPage")["stories"]

    assert [[each[key] for key in ("title", "href", "score", "author", "comments")] for each in stories] == [
        ["Story 1", "https://example.com/1", 10, "writer1", 0],
        ["Story 2", f"{HOME}item?id=1002", 20, "writer2", 2],
        ["Story 3", "https://example.com/3", None, None, None],
    ]
    assert stories[0]["publishedAt"] == "2026-01-05T12:00:00Z"
    assert run.command(SITE, "checkLogin") == {"authenticated": signed_in}


def test_more_is_followed_up_to_the_limit_and_a_story_that_slips_comes_once(run, web):
    HackerNews(web).slip = 2

    stories = run.command(SITE, "getFrontPage", limit=45)["stories"]

    assert [story["rank"] for story in stories] == list(range(1, 46))
    assert len(web.requests_to(HOME)) == 2


def test_the_same_page_again_adds_nothing(run, web, capture):
    web.page(f"{HOME}*", capture("hackernews/front-with-job-row.html")[0])

    assert len(run.command(SITE, "getFrontPage", limit=100)["stories"]) == 30
