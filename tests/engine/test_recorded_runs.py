"""`otto run --record` and `--replay`, as a person uses them."""

import json

import pytest

from tests.support.web import Reply, redirect

PAGE = """<!doctype html><meta name=csrf-token content=planted-csrf-1>
<script>session = {"accessToken": "planted.bearer-2"}</script>
<form method=post action=/unlock>
  <input type=hidden name=authenticity_token value="planted+csrf/3=="><input name=word><button>Unlock</button>
</form>"""
ORDERS = """<!doctype html><script>
  (async () => {
    const seen = await fetch('/seen', {method: 'POST', headers: {authorization: 'Bearer planted.bearer-2'}});
    const orders = await (await fetch('/api/orders?_=' + Date.now())).json();
    document.body.innerHTML = orders.map((order) => `<p>${order} ${seen.status}</p>`).join('');
  })();
</script>"""
COMMAND = """
inputFields:
  - {name: word, type: string, secret: true}
  - {name: page, type: number, default: 1}
steps:
  - navigate: /vault
  - read: {window: session.accessToken}
    as: token
  - fill: input[name=word]
    with: ${{ input.word }}
  - click: button
    commit: true
  - extract: p
    as: orders
  - fetch: https://api.shop.test/total
    query: {page: "${{ input.page }}"}
    headers: {authorization: "Bearer ${{ token }}"}
    as: total
  - return: {orders: "${{ orders }}", total: "${{ total }}", now: "${{ now }}"}
"""


@pytest.fixture
def vault(web):
    web.page("*/vault", PAGE, headers={"set-cookie": "sid=planted-cookie-4; HttpOnly; Domain=shop.test"})
    web.route("*/unlock", lambda request: redirect("/orders", 303))
    web.page("*/orders", ORDERS)
    web.route("*/seen", lambda request: Reply({}, 201))
    web.json("*/api/orders", ["Teapot", "Café"])
    web.json("*/total", {"sum": 12})


def test_a_recorded_run_replays_with_no_server_and_leaves_no_secret(otto, web, vault):
    live = otto.run(COMMAND, "word=planted wörd & 5", "--record", "run.har").value
    assert (live["orders"], live["total"]) == (["Teapot 201", "Café 201"], {"sum": 12})
    served = len(web.requests)

    assert otto.run(COMMAND, "word=another", "--replay", "run.har").value == live
    error = otto.run(COMMAND, "word=planted wörd & 5", "page=2", "--replay", "run.har").error
    assert error["code"] == "unrecorded_request"
    assert "GET https://api.shop.test/total?page=2" in error["message"]
    assert web.requests[served:] == []

    profile = next(otto.home.rglob("otto.lock")).parent
    written = [path for path in otto.home.rglob("*") if path.is_file() and profile not in path.parents]
    assert error["details"]["report"] in map(str, written)
    assert [path for path in [*written, otto.folder / "run.har"] if b"planted" in path.read_bytes()] == []
    assert json.loads((otto.folder / "run.har").read_bytes())["log"]["version"] == "1.2"


def test_a_failed_run_does_not_replace_a_good_recording(run, web, tmp_path, fails):
    recording = run.options(record=tmp_path / "run.har")
    web.page("*/list", "<p>Good</p>")
    recording("- navigate: /list\n- extract: p")
    web.page("*/list", "Down", status=500)
    with fails("http_error"):
        recording("- navigate: /list\n- extract: p")
    assert run.options(replay=tmp_path / "run.har")("- navigate: /list\n- extract: p") == ["Good"]
