"""Commenting on Reddit and LinkedIn, through real editors: exactly once, and never an unseen success."""

from dataclasses import dataclass

import pytest
from parsel import Selector

from tests.support.sites import linkedin, reddit
from tests.support.sites.accounts import HOPEFUL, Inbox, refusal
from tests.support.web import cut_short

TEXT = "Two  spaces, <b>no tags</b> &amp; **no marks** 👩‍👩‍👧\n\n紅茶 ${{ 1 + 1 }}"
EDITORS = ["lexical", "quill", "tiptap"]


@dataclass
class Post:
    site: str
    url: str
    inbox: Inbox

    @property
    def unconfirmed(self):
        return f"{self.site.removesuffix('.com')}_post_comment_send_unconfirmed"


def answer_that(trouble, web):
    return {"refuses": refusal, "drops": cut_short, "hangs": web.pause}[trouble]


@pytest.fixture
def serve(web, editors):
    def serve(editor, html=None, comments=("Lovely.",)):
        if editor == "lexical":
            site = reddit.Reddit(web)
            return Post(
                "reddit.com", site.serve_post(editors, html or reddit.post_page(comments)), site.comments
            )
        site = linkedin.LinkedIn(web)
        url = site.serve_post(editors, editor, html or linkedin.post_page(editor, comments))
        return Post("linkedin.com", url, site.comments)

    return serve


@pytest.fixture
def comment(run):
    def comment(post, url=None, **options):
        runner = run.options(auth_mode="skip", **options)
        return runner.command(post.site, "commentOnPost", postUrl=url or post.url, commentBody=TEXT)

    return comment


@pytest.mark.parametrize("editor", EDITORS)
def test_a_slow_site_gets_the_exact_text_once_under_an_older_twin(serve, comment, web, editor):
    post = serve(editor, comments=(TEXT,))
    post.inbox.answer = lambda: web.pause(0.3) or {}

    result = comment(post, post.url.replace("https://www.", "http://m.") + "?utm_source=share#top")

    assert result == {"sent": True, "postUrl": post.url}
    assert post.inbox.received == [TEXT]


def test_reddits_captured_page_takes_a_comment_in_the_posts_own_composer(serve, comment, capture):
    post = serve("lexical", capture("reddit/shreddit-post-page.html")[0])

    assert comment(post)["sent"]
    assert post.inbox.received == [TEXT]


def test_linkedins_captured_post_takes_a_comment(serve, comment, capture):
    feed = Selector(capture("linkedin/feed-2026-listitem-tiptap.html")[0])
    post = serve("tiptap", feed.xpath("//*[@role='listitem'][.//*[@contenteditable]]").get())

    assert comment(post)["sent"]
    assert post.inbox.received == [TEXT]


def test_reddits_older_button_opens_the_composer(serve, comment):
    post = serve("lexical", reddit.post_page(older_layout=True))

    assert comment(post)["sent"]
    assert post.inbox.received == [TEXT]


@pytest.mark.parametrize(
    ("editor", "trouble"),
    [("lexical", "drops"), ("tiptap", "refuses")],
)
@pytest.mark.usefixtures("impatient")
def test_an_older_twin_on_top_is_no_success(serve, comment, web, fails, editor, trouble):
    post = serve(editor, comments=(TEXT,))
    post.inbox.answer = answer_that(trouble, web)

    with fails(post.unconfirmed) as caught:
        comment(post)

    assert (caught.value.committed, caught.value.retryable) == (True, False)
    assert post.inbox.received == [TEXT]


@pytest.mark.parametrize(("editor", "trouble"), [("lexical", "refuses"), ("quill", "hangs")])
@pytest.mark.usefixtures("impatient")
def test_a_comment_that_only_the_page_shows_is_no_success(serve, comment, web, fails, editor, trouble):
    post = serve(
        editor, (reddit.post_page() if editor == "lexical" else linkedin.post_page(editor)) + HOPEFUL
    )
    post.inbox.answer = answer_that(trouble, web)

    with fails(post.unconfirmed):
        comment(post)

    assert post.inbox.received == [TEXT]


@pytest.mark.usefixtures("impatient")
def test_linkedin_reports_the_expected_and_the_observed_text(serve, comment, fails):
    post = serve("quill")
    post.inbox.answer = refusal

    with fails(post.unconfirmed) as caught:
        comment(post)

    assert (caught.value.details["expected"], caught.value.details["observed"]) == (TEXT, "Lovely.")


def test_reddits_own_reason_is_passed_on(serve, comment, fails):
    post = serve("lexical")
    post.inbox.answer = refusal

    with fails(post.unconfirmed) as caught:
        comment(post)

    assert "You are doing that too much." in caught.value.message


@pytest.mark.parametrize("editor", ["lexical", "quill"])
def test_a_dry_run_sends_nothing(serve, comment, web, editor):
    assert comment(serve(editor), dry_run=True)["dryRun"]
    assert not web.requests_to("*", "POST")


@pytest.mark.parametrize(
    ("site", "url", "body"),
    [
        ("reddit.com", "https://notreddit.com/r/tea/comments/p1/", "Hi"),
        ("reddit.com", "https://reddit.com.shop.test/r/tea/comments/p1/", "Hi"),
        ("reddit.com", "https://www.reddit.com/r/tea/", "Hi"),
        ("linkedin.com", "https://shop.test/linkedin.com/posts/1", "Hi"),
        ("linkedin.com", linkedin.POST_URL, " \n"),
    ],
)
def test_bad_input_is_refused_before_any_request(run, web, fails, site, url, body):
    with fails("invalid_command_input"):
        run.command(site, "commentOnPost", postUrl=url, commentBody=body)

    assert not web.requests
