"""The commit is whatever sends a write first. It is held until the caller knows, and a dry run stops it."""

import threading

import pytest
from websockets.sync.server import serve

POST = "fetch('/save', {method: 'POST', body: 'x'})"
FILL = "- fill: input\n  with: Hello\n- click: button\n  commit: true"
FRAME = f"<script>onmessage = () => {POST}</script>"

WAYS = {
    "fetch": POST,
    "debounced": f"setTimeout(() => {POST}, 1700)",
    "synchronous": "const xhr = new XMLHttpRequest; xhr.open('POST', '/save', false); xhr.send()",
    "beacon": "navigator.sendBeacon('/save')",
    "form": "form.submit()",
    "form into a new window": "form.target = '_blank'; form.submit()",
    "frame of another site": "frames[0].postMessage(0, '*')",
    "worker": "worker.postMessage(0)",
    "service worker": POST,
}


@pytest.fixture
def autosaving(web):
    def serve(way):
        is_relayed = way == "service worker"
        web.script("shop.test/worker.js", f"onmessage = () => {POST}")
        web.script(
            "shop.test/relay.js",
            "onactivate = () => clients.claim(); onfetch = (e) => e.respondWith(fetch(e.request))",
        )
        web.page("other.test/frame", FRAME)
        web.json("*/save", {})
        web.page(
            "shop.test/",
            f"""<input id=field {"disabled" * is_relayed}><button>Done</button>
            <form id=form method=post action=/save></form>
            {"<iframe src=https://other.test/frame></iframe>" * ("frame" in way)}<script>
            const worker = {"new Worker('/worker.js')" if way == "worker" else 0}
            navigator.serviceWorker.oncontrollerchange = () => field.disabled = false
            {"navigator.serviceWorker.register('/relay.js')" * is_relayed}
            if (navigator.serviceWorker.controller) field.disabled = false
            field.oninput = () => {{ {WAYS[way]} }}</script>""",
        )
        return lambda: len(web.requests_to("*/save"))

    return serve


@pytest.mark.parametrize("way", WAYS)
def test_a_dry_run_stops_a_write_however_it_is_sent(autosaving, run, way):
    count = autosaving(way)
    stopped = run.options(dry_run=True)(FILL)["stoppedBefore"]
    assert count() == 0
    assert stopped["step"] == "fill" or way == "frame of another site"


@pytest.mark.parametrize("way", ["fetch", "beacon", "form", "synchronous", "worker", "service worker"])
def test_a_write_waits_until_the_caller_is_told_of_it(autosaving, web, run, fails, way):
    count, at_commit = autosaving(way), []
    run.on_event = lambda event: event["type"] == "commit" and (web.pause(0.2) or at_commit.append(count()))
    with fails("stop") as caught:
        run("- fill: input\n  with: Hello\n- fail: stop")
    assert (at_commit, count(), caught.value.committed) == ([0], 1, True)


def test_none_of_a_workers_writes_is_lost(web, run):
    web.json("*/save", {})
    web.script(
        "*/worker.js", f"onmessage = async () => {{ for (let n = 30; n--; ) await {POST}; postMessage(0) }}"
    )
    script = "worker = new Worker('/worker.js'); worker.onmessage = () => document.body.append('Saved')"
    web.page("shop.test/", f"<input oninput='worker.postMessage(0)'><script>{script}</script>")
    run("- fill: input\n  with: Hello\n- wait: {text: Saved}\n  timeout: 30s")
    assert len(web.requests_to("*/save")) == 30


def test_a_write_is_dropped_if_the_caller_cannot_note_it(autosaving, run):
    def refuse(event):
        if event["type"] == "commit":
            raise OSError("The disk is full")

    count, run.on_event = autosaving("fetch"), refuse
    with pytest.raises(OSError):
        run("- fill: input\n  with: Hello")
    assert count() == 0


@pytest.mark.parametrize(
    "later",
    ["onpagehide = () => navigator.sendBeacon('/save')", f"setInterval(() => field.value && {POST}, 50)"],
)
def test_nothing_that_a_dry_run_entered_is_sent_afterwards(web, run, later):
    web.page("shop.test/", f"<input id=field><button>Done</button><script>{later}</script>")
    assert run.options(dry_run=True)(FILL)["dryRun"]
    run("- navigate: /elsewhere\n  accept: 404\n- wait: 200ms")
    assert web.requests_to("*/save") == []


def test_a_step_that_says_read_only_may_search_by_post(autosaving, run):
    count = autosaving("fetch")
    stopped = run.options(dry_run=True)(FILL.replace("Hello", "Hello\n  readOnly: true"))["stoppedBefore"]
    assert (stopped["step"], count()) == ("click", 1)


def test_what_a_page_loads_by_post_and_a_graphql_query_are_not_writes(web, run):
    query = "fetch('/graphql', {method: 'POST', body: JSON.stringify({query: '{ plants { name } }'})})"
    web.json("shop.test/*", {})
    web.page("shop.test/", f'<input oninput="{query}"><button>Done</button><script>{POST}</script>')
    stopped = run.options(dry_run=True)(FILL)["stoppedBefore"]
    assert (stopped["step"], len(web.requests_to("shop.test/*", "POST"))) == ("click", 2)


@pytest.mark.parametrize(
    "link", ["<a href=/delete>", "<a href=/delete target=_blank>", "<a onclick=\"fetch('/delete')\">"]
)
def test_without_a_mark_a_link_is_the_commit(web, run, fails, link):
    web.page("shop.test/", f"{link}Delete</a>")
    web.page("shop.test/delete", "Gone")
    assert run.options(dry_run=True)("- click: a")["dryRun"]
    assert web.requests_to("*/delete") == []
    with fails("stop") as caught:
        run("- click: a\n- fail: stop")
    assert caught.value.committed


def test_a_click_that_opens_a_menu_is_not_a_commit(web, run, fails):
    web.page(
        "shop.test/",
        "<button onclick=\"this.after(Object.assign(new Image, {src: '/tick.svg'}))\">Menu</button>",
    )
    with fails("stop") as caught:
        run("- click: button\n- fail: stop")
    assert not caught.value.committed


def test_a_message_on_a_socket_is_a_write_and_its_answer_is_waited_for(web, server, run):
    received = []

    def echo(socket):
        for message in socket:
            received.append(message)
            web.pause(0.3)
            socket.send("New")

    with serve(echo, "127.0.0.1", 0) as sockets:
        threading.Thread(target=sockets.serve_forever, daemon=True).start()
        web.page(
            "*/live",
            f"""<button id=button disabled onclick="socket.send('go')">Go</button><p id=row>Old</p><script>
            const socket = new WebSocket('ws://127.0.0.1:{sockets.socket.getsockname()[1]}')
            socket.onopen = () => button.disabled = false
            socket.onmessage = ({{data}}) => row.textContent = data</script>""",
        )
        run.write("site.yaml", "hosts: [127.0.0.1]")
        steps = f"- navigate: http://127.0.0.1:{server.port}/live\n- click: button\n- extract: p"
        assert (run.options(dry_run=True)(steps)["dryRun"], received) == (True, [])
        assert (run(steps), received) == (["New"], ["go"])
