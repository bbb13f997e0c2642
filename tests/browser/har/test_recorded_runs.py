"""`otto run --record` and `--replay`, as a person uses them."""

import base64
import hashlib
import json
import re
from pathlib import Path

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


IN_PATH, IN_QUERY, IN_HEADER = (
    "Zq8vK3xW1mTb7RnLp0Yc",
    "hG5jw2Qd9XsVb4Nk",
    "7c9e6679-7425-40de-944b-e07fc1f90ae7",
)
REFRESH, GRANT = "d41d8cd98f00b204e9800998ecf8427e", "u7Xk+2Qw/9ZpLr4Vt0Bn8A=="
APP = f"""
(async () => {{
  const {{grant}} = await (await fetch('/session', {{headers: {{'x-client': '{IN_HEADER}'}}}})).json();
  const address = `/feed/{IN_PATH}/${{crypto.randomUUID()}}?k={IN_QUERY}&g=${{encodeURIComponent(grant)}}`;
  document.body.innerHTML = await (await fetch(address)).text();
}})()"""


def test_random_values_are_hidden_wherever_they_are_and_the_run_still_replays(run, web, tmp_path):
    checksum = base64.b64encode(hashlib.sha384(APP.encode()).digest()).decode()
    web.page("*/app", f'<body><script src=/app.js integrity="sha384-{checksum}"></script>')
    web.script("*/app.js", APP)
    web.json("*/session", {"refresh": REFRESH, "grant": GRANT})
    web.page("*/feed/*", "<p>Teapot</p>")
    steps, har = "- navigate: /app\n- extract: p", tmp_path / "run.har"

    assert run.options(record=har)(steps) == run.options(replay=har)(steps) == ["Teapot"]
    assert [
        each for each in (IN_PATH, IN_QUERY, IN_HEADER, REFRESH, "9ZpLr4Vt") if each in har.read_text()
    ] == []


def test_a_hidden_id_gets_its_own_answer_or_none(run, web, tmp_path, fails):
    ids = [hashlib.sha1(bytes([number])).hexdigest() for number in range(4)]
    web.json("*/orders", ids[1:])
    web.route("*/order/*", lambda request: Reply({"ref": request.path[7:], "n": ids.index(request.path[7:])}))
    steps = """
        - fetch: /order/${{ input.id }}
          as: mine
        - fetch: /orders
          limit: ${{ input.limit }}
          fields: {order: {do: [fetch: "/order/${{ item }}"]}}
          as: rows
        - return: ${{ [mine.ref, rows[0].order.ref, rows | map(attribute='order.n')] }}
    """
    har = tmp_path / "run.har"
    replay = run.options(replay=har)

    live = run.options(record=har)(steps, id=ids[0], limit=2)

    assert replay(steps, id=ids[0], limit=2) == live == [ids[0], ids[1], [1, 2]]
    assert [each in har.read_text() for each in ids] == [False, True, False, False]
    for inputs in ({"id": "f" + ids[0][1:], "limit": 2}, {"id": ids[0], "limit": 3}):
        with fails("unrecorded_request"):
            replay(steps, **inputs)


def test_a_check_keeps_no_card_number_that_the_page_regroups_and_still_passes(otto, web):
    regroup = r"value = value.replace(/\D/g, '').replace(/(.{4})(?=.)/g, '$1 ')"
    web.page(
        "*/card", f'<form method=post action=/pay><input name=c oninput="{regroup}"><button>Pay</button>'
    )
    web.route("*/pay", lambda request: f"<p>Paid</p><i>{request.body.decode()}</i>")
    otto.write(
        "pay.yaml",
        """
        description: Pay.
        inputFields: [{name: card, type: string, secret: true}]
        steps:
          - navigate: /card
          - {fill: input, with: "${{ input.card }}"}
          - {click: button, commit: true}
          - extract: p
        """,
    )

    files = otto("check", "--add", "--commit", "shop.test", "pay", "card=4000123456785555").value["files"]

    assert [file for file in files if re.search("5678.?5555", Path(file).read_text())] == []
    assert otto("check", files[0]).value["passed"] == 1
