import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from otto_dsl.authoring.editing.pointing import wait_for_click
from otto_dsl.browser.elements.page import Page

TEXT = """description: A note.
inputFields: [{name: pin, type: string, secret: true}]
steps:
  - navigate: /form
  - set: {said: "pin ${{ input.pin }}"}
  - click: {text: Send}
    commit: true
  - warn: Sent.
"""


def run_to(otto, position):
    file = str(otto.commands / "shop.test/unsaved.yaml")
    payload = {"file": file, "text": TEXT, "position": position, "inputs": {"pin": "s3cr3t"}}
    return otto("cmd", "--action", "editing.runTo", "--payload", json.dumps(payload)).value


def test_a_run_to_a_place_hides_secrets_and_never_passes_a_write(otto, web):
    web.page("*/form", "<form method=post action=/save><button>Send")
    before = run_to(otto, 2)
    assert (before["values"], before["picture"]) == ({"said": "pin [redacted]"}, None)
    assert "line 6" in run_to(otto, 4)["note"]
    assert web.requests_to("*/save") == []


@pytest.mark.parametrize("in_frame", [False, True])
def test_pointing_gives_a_target_and_keeps_the_click_from_the_page(tab, web, deadline, in_frame):
    inner = web.page(
        "https://shop.test/inner", "<form method=post><button style='width:300px;height:99px'><b>Buy now"
    )
    tab.navigate(
        web.page("https://shop.test/", f"<iframe src={inner}></iframe>") if in_frame else inner, deadline
    )
    with ThreadPoolExecutor(1) as threads:
        pointing = threads.submit(wait_for_click, tab, deadline, wants_rows=False)
        listening = {"css": "otto-recorder"} | ({"frame": {"css": "iframe"}} if in_frame else {})
        Page(tab).wait_for_any([{"target": listening, "state": "attached"}], deadline)
        mouse = [
            {"type": "pointerMove", "x": 160, "y": 66},
            *({"type": each, "button": 0} for each in ("pointerDown", "pointerUp")),
        ]
        actions = [{"type": "pointer", "id": "person", "actions": mouse}]
        tab.send("input.performActions", {"context": tab.context, "actions": actions}, deadline)
        target = pointing.result(60)
    assert [each["text"] for each in Page(tab).query(target, deadline, all=True)] == ["Buy now"]
    assert web.requests_to("*/inner", "POST") == []
