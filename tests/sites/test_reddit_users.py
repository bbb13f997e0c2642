import json

import pytest

from tests.support.sites.reddit import WWW, Reddit

BY_IDS = f"{WWW}/api/user_data_by_account_ids.json"


@pytest.fixture
def get_user(run, web):
    Reddit(web)
    return lambda **inputs: run.command("reddit.com", "getUserInfo", **inputs)


def test_the_captured_profiles_give_their_expected_values(get_user, web, capture):
    about, expected_about = capture("reddit/user-about.json")
    me, expected_me = capture("reddit/me-oauth.json")
    web.json(f"{WWW}/user/user_019/about.json", json.loads(about))
    web.json(f"{WWW}/api/me.json", {"kind": "t2", "data": {**json.loads(me), "modhash": "a-secret"}})

    named, own = get_user(username="u/user_019"), get_user()

    for user, expected in ((named["user"], expected_about), (own["user"], expected_me)):
        assert (user["username"], user["id"]) == (expected["name"], f"t2_{expected['id']}")
        karma = [expected[kind] for kind in ("total_karma", "link_karma", "comment_karma")]
        assert [user["stats"][kind] for kind in ("reputation", "posts", "comments")] == karma
    assert named["user"]["createdAt"] == "2005-05-27T00:00:00Z"
    assert (named["lookup"]["by"], own["lookup"]["by"]) == ("username", "self")
    assert "a-secret" not in json.dumps(own)


def test_an_id_is_looked_up_with_or_without_its_prefix(get_user, web, capture):
    text, expected = capture("reddit/user-data-by-account-ids.json")
    web.json(BY_IDS, json.loads(text))

    users = [get_user(id=given)["user"] for given in ("t2_2c66", "3z52nou")]

    assert {user["id"]: user["username"] for user in users} == expected["names"]
    assert users[1]["stats"]["reputation"] == 55 + 729
    assert [request.query["ids"] for request in web.requests_to(BY_IDS)] == list(expected["names"])


@pytest.mark.parametrize(
    ("inputs", "name"), [({"username": "u/ada"}, "ada"), ({"id": "bo1"}, "bo"), ({}, "me")]
)
def test_the_model_gives_a_user_by_name_by_id_and_by_login(get_user, web, inputs, name):
    web.json(BY_IDS, {"t2_bo1": {"name": "bo", "link_karma": 5, "comment_karma": 7}})

    result = get_user(**inputs)

    user = result["user"]
    assert (user["username"], user["id"], user["stats"]["reputation"]) == (name, f"t2_{name}1", 12)
    assert "modhash-" not in json.dumps(result)


def test_a_suspended_user_has_only_a_name(get_user, web):
    web.json(f"{WWW}/user/gone/about.json", {"kind": "t2", "data": {"name": "gone", "is_suspended": True}})

    user = get_user(username="gone")["user"]

    assert (user["username"], user["id"], user["flags"]["isSuspended"]) == ("gone", None, True)


@pytest.mark.parametrize("inputs", [{"username": "nobody"}, {"id": "zzz"}])
def test_an_unknown_user_is_not_found(get_user, web, fails, inputs):
    web.json(BY_IDS, {})

    with fails("reddit_user_not_found"):
        get_user(**inputs)
