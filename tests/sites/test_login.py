import pytest

from tests.support.sites.google import Google
from tests.support.sites.linkedin import FEED, LinkedIn
from tests.support.sites.reddit import WWW, Reddit
from tests.support.web import redirect

SITES = {"reddit.com": Reddit, "linkedin.com": LinkedIn}


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("mode", ["auto", "strict_fail"])
def test_only_auto_leaves_the_login_page_to_the_person(run, web, session, deadline, fails, site, mode):
    SITES[site](web, signed_in=False)

    with fails("manual_login_required"):
        run.options(auth_mode=mode).command(site, "getPosts")

    left_open = [tab.location(deadline)["title"] for tab in session.tabs().values()]
    assert left_open == (["Log in"] if mode == "auto" else [])


def test_skip_does_not_ask(run, web):
    Reddit(web, signed_in=False, posts=1)

    assert len(run.options(auth_mode="skip").command("reddit.com", "getPosts")["posts"]) == 1
    assert not web.requests_to(f"{WWW}/api/me.json")


def test_trouble_at_reddit_is_not_taken_for_being_signed_out(run, web, fails):
    web.json(f"{WWW}/api/me.json", {}, 500)

    with fails("http_error"):
        run.command("reddit.com", "checkLogin")


def test_linkedins_wall_and_its_metadata_each_mean_signed_out(run, web):
    LinkedIn(web, signed_in=False)
    web.page("https://www.linkedin.com/authwall", "<h1>Join now</h1>")

    for answer in (redirect("/authwall?trk=feed"), "<h1>Welcome</h1>"):
        web.route(FEED, lambda request, answer=answer: answer)
        assert run.command("linkedin.com", "checkLogin") == {"authenticated": False}


@pytest.mark.parametrize("signed_in", [True, False])
def test_google_tells_by_its_account_link(run, web, signed_in):
    Google(web, signed_in=signed_in)

    assert run.command("google.com", "checkLogin") == {"authenticated": signed_in}


def test_after_the_person_signs_in_the_command_works_also_after_a_restart(own_otto, web):
    for site, model in SITES.items():
        model(web, signed_in=False)
        error = own_otto("run", site, "getPosts", "minReturnedPosts=1").error
        assert error["code"] == "manual_login_required"

        person = own_otto.folder / "person.yaml"
        person.write_text(
            f"site: {site}\ndescription: Sign in.\nsteps:\n  - click: button\n  - wait: h1, main\n"
        )
        assert own_otto("run", person, "--tab-session", error["details"]["tabSessionId"]).code == 0
        assert own_otto("run", site, "getPosts", "minReturnedPosts=1").value["posts"]

    own_otto.stop()

    for site in SITES:
        assert own_otto("run", site, "getPosts", "minReturnedPosts=1").value["posts"]
