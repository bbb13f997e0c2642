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


def test_more_is_followed_up_to_the_limit_and_a_story_that_slips_comes_once(run, web):
    HackerNews(web).slip = 2

    stories = run.command(SITE, "getFrontPage", limit=45)["stories"]

    assert [story["rank"] for story in stories] == list(range(1, 46))
    assert len(web.requests_to(HOME)) == 2


def test_the_same_page_again_adds_nothing(run, web, capture):
    web.page(f"{HOME}*", capture("hackernews/front-with-job-row.html")[0])

    assert len(run.command(SITE, "getFrontPage", limit=100)["stories"]) == 30
