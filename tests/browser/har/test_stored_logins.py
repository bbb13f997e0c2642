"""Recordings of applications that keep their login in localStorage."""

import base64
import json

import pytest


def jwt(signature):
    claims = {"name": "Ann", "exp": 4102444800, "jti": "hG5jw2Qd9XsVb4Nk"}
    parts = [json.dumps(each).encode() for each in ({"alg": "HS256"}, claims)]
    return ".".join([*(base64.urlsafe_b64encode(each).decode().rstrip("=") for each in parts), signature])


APP = """<!doctype html><script type=module>
  const token = READ;
  if (!token) document.body.innerHTML = '<input type=password>';
  else {
    const orders = await (await fetch('/orders', {headers: {'x-user': token}})).json();
    document.body.innerHTML = orders.map((order) => `<p>${order}, ${localStorage.getItem('city')}`).join('');
  }
</script>"""
COMMAND = "- navigate: /app\n- extract: p"


def store(run, web, values):
    web.page(
        "*/in", f"<script>localStorage.clear(); Object.assign(localStorage, {json.dumps(values)})</script>"
    )
    run("- navigate: /in")


@pytest.mark.parametrize(
    ("stored", "read", "secret"),
    [
        ({"token": "opensesame"}, "localStorage.token", "opensesame"),
        ({"u": "Zq8vK3xW1mTb7RnLp0Yc"}, "localStorage.getItem('u')", "Zq8vK3xW1mTb7RnLp0Yc"),
        (
            {"persist:root": json.dumps({"user": json.dumps({"password": "correct horse"})})},
            "JSON.parse(JSON.parse(localStorage.getItem('persist:root')).user).password",
            "correct horse",
        ),
    ],
)
def test_the_replay_is_signed_in_without_the_token(run, web, tmp_path, stored, read, secret):
    store(run, web, stored | {"city": "Newcastle upon Tyne", "draft": "never read"})
    web.page("*/app", APP.replace("READ", read))
    web.json("*/orders", ["Teapot"])
    har = tmp_path / "run.har"
    assert run.options(record=har)(COMMAND) == ["Teapot, Newcastle upon Tyne"]
    assert secret not in har.read_text()
    assert "never read" not in har.read_text()
    assert run.options(replay=har)(COMMAND) == ["Teapot, Newcastle upon Tyne"]


def test_a_jwt_keeps_the_claims_that_the_page_reads_and_loses_its_signature(run, web, tmp_path):
    store(run, web, {"auth": jwt("first-signature")})
    web.json("*/renew", {"token": jwt("second-signature")})
    web.page(
        "*/app",
        """<script type=module>
          const claims = (token) => JSON.parse(atob(token.split('.')[1]));
          if (claims(localStorage.getItem('auth')).exp * 1000 > Date.now())
            document.body.innerHTML = '<p>' + claims((await (await fetch('/renew')).json()).token).name;
        </script>""",
    )
    har = tmp_path / "run.har"
    assert run.options(record=har)(COMMAND) == ["Ann"]
    assert "-signature" not in har.read_text()
    assert jwt("").split(".")[1] not in har.read_text()
    assert run.options(replay=har)(COMMAND) == ["Ann"]
