import pytest

from tests.support.sites.google import CONSENT, SEARCH, Google, ad, bare_result, people_also_ask, result
from tests.support.web import Reply, redirect

WITH_RESULTS = [
    "de-get-taxi-ads-consent",
    "en-stuff-consent",
    "pt-br-ai-tools-sitelinks-paa",
    "en-goto-wrapped-links-excerpt",
]


@pytest.fixture
def search(run):
    return lambda **inputs: run.command("google.com", "getSearchResults", query="tea", **inputs)["results"]


def spaced(text):
    return text and " ".join(text.split())


@pytest.mark.parametrize("name", WITH_RESULTS)
def test_each_capture_gives_its_expected_values(search, web, capture, name):
    html, expected = capture(f"google/{name}.html")
    # The capture lacks the scripts that put pictures in the place of blank ones.
    web.page("https://www.google.com/*", html.replace('src="data:image/gif', 'src="/picture?'))

    results = search(limit=100, pages=2)

    assert [each["rank"] for each in results] == list(range(1, len(results) + 1))
    assert [{"title": ad["title"], "url": ad["url"]} for ad in results if ad["isAd"]] == expected["ads"]
    assert [
        (spaced(each["title"]), each["url"], spaced(each["description"]), each["links"])
        for each in results
        if not each["isAd"]
    ] == [
        (
            item["title"],
            item["url"] or f"https://www.google.com{item['href']}",
            item["snippet"],
            [{"text": link["title"], "url": link["url"]} for link in item["sitelinks"]],
        )
        for item in expected["items"]
    ]
    assert sum(each["image"] is not None for each in results) == html.count('data-snf="Vjbam"')


@pytest.mark.parametrize(("name", "status"), [("sorry-captcha", 429), ("javascript-required", 200)])
def test_a_block_page_is_site_blocked(search, web, capture, fails, name, status):
    web.page(SEARCH, capture(f"google/{name}.html")[0], status)

    with fails("site_blocked"):
        search()


def test_no_results_is_an_empty_list(search, web, capture):
    web.page(SEARCH, capture("google/en-no-results.html")[0])

    assert search() == []


def test_the_model_of_no_results_is_empty_and_its_captcha_is_site_blocked(search, web, fails):
    Google(web, ["<p>Your search did not match any documents.</p>"])
    assert search() == []

    web.page(SEARCH, "<form id=captcha-form>Are you a robot?</form>", 429)
    with fails("site_blocked"):
        search()


def test_a_page_that_has_changed_is_no_empty_list(run, web, fails):
    Google(web, ['<a href="https://example.com/"><h4>Tea</h4></a>'], around="<p>Related searches</p>")

    with fails("command_timed_out"):
        run.options(timeout_ms=1500).command("google.com", "getSearchResults", query="tea")


def test_ranks_run_over_pages_without_gaps_and_consent_is_never_given(search, web):
    first = [ad("Offer"), result("One"), people_also_ask("Why"), bare_result("Video")]
    Google(web, first, [result("One"), result("Two"), result("Three")], [result("Four")], around=CONSENT)

    results = search(pages=3, limit=4.5)

    assert [(each["rank"], each["title"], each["isAd"], each["description"]) for each in results] == [
        (1, "Offer", True, "Buy now."),
        (2, "One", False, "About One."),
        (3, "Video", False, None),
        (4, "Two", False, "About Two."),
    ]
    assert [request.query for request in web.requests] == [{"q": "tea"}, {"q": "tea", "start": "10"}]


@pytest.mark.parametrize("beyond", [Reply("Not found", 404), Reply("<h1>Nothing</h1>")])
def test_pages_without_a_next_link_or_boxes_are_read_by_their_start(search, web, beyond):
    def page(request):
        if (start := request.query.get("start", "0")) == "20":
            return beyond
        return "".join(
            f'<div>{bare_result(title)}<p data-snf="nke7rc">On {title} <a href="/">Read more</a></div>'
            for title in (f"A{start}", f"B{start}")
        )

    web.route(SEARCH, page)

    assert [each["description"] for each in search(pages=5)] == ["On A0", "On B0", "On A10", "On B10"]
    assert len(web.requests) == 3


def test_only_googles_own_wrappers_are_unwrapped(search, run, web):
    links = {"Blog": "/url?q=https://example.com/blog"}
    page = [
        result("Wrapped", "/url?q=https%3A%2F%2Fexample.com%2F%3Fa%3D1%26b%3D2&sa=U", links=links),
        result("Own query", "https://example.com/url?q=https://example.org/"),
        result("Opaque", "/goto?url=known"),
    ]
    Google(web, page)
    web.route("https://www.google.com/goto", lambda request: redirect("https://shop.test/found"))

    results = search()

    assert [each["url"] for each in results] == [
        "https://example.com/?a=1&b=2",
        "https://example.com/url?q=https://example.org/",
        "https://shop.test/found",
    ]
    assert results[0]["links"] == [{"text": "Blog", "url": "https://example.com/blog"}]
    assert not run.warnings
    assert not web.requests_to("shop.test/*")


def test_a_goto_link_that_cannot_be_resolved_is_kept_with_a_warning(search, run, web):
    Google(web, [result("Gone", "/goto?url=gone"), result("Refused", "/goto?url=refused")])
    web.route(
        "https://www.google.com/goto?url=refused", lambda _: redirect("https://www.google.com/sorry/index")
    )

    assert [each["url"] for each in search()] == [
        "https://www.google.com/goto?url=gone",
        "https://www.google.com/goto?url=refused",
    ]
    assert any("/goto links" in warning for warning in run.warnings)


def test_results_that_are_held_hidden_are_waited_for(search, web):
    held = "<style id=held>#search { visibility: hidden }</style>"
    Google(web, [result("One")], around=f"{held}<script>setTimeout(() => held.remove(), 300)</script>")

    assert [each["title"] for each in search()] == ["One"]
