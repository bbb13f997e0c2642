import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from otto_dsl.authoring.importers import flows_in
from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError

HOME = "https://shop.test/"


def imported(recording):
    (flow, *_) = flows_in(b"\xef\xbb\xbf" + json.dumps(recording).encode(), Path("flow.json"))
    return flow, YAML(typ="safe", pure=True).load(flow.to_yaml())


def recorded(*steps):
    flow, command = imported({"steps": [{"type": "navigate", "url": HOME}, *steps]})
    return command["steps"][1:], flow


def side(*commands):
    listed = [
        dict(zip(("command", "target", "value"), each, strict=False)) for each in (("open", "/"), *commands)
    ]
    flow, command = imported({"url": HOME, "tests": [{"name": "a", "commands": listed}]})
    return command["steps"][1:], flow


def on(kind, selector, **more):
    return {"type": kind, "selectors": [[selector]], **more}


def down(key):
    return {"type": "keyDown", "key": key}


def up(key):
    return {"type": "keyUp", "key": key}


def test_key_noise_folds_into_fill_and_press():
    typing = [on("click", ".a"), down("Shift"), on("change", ".a", value="X"), up("Shift"), down("Backspace")]
    more = [on("change", ".a", value="Y"), down("Tab"), up("Tab"), on("change", ".b", value="1")]
    steps, flow = recorded(*typing, *more, down("Control"), down("Enter"), up("Control"), down("Escape"))
    assert steps == [
        {"fill": ".a", "with": "Y"},
        {"fill": ".b", "with": "1"},
        {"press": "Control+Enter"},
        {"press": "Escape"},
    ]
    assert flow.left_out == []


def test_a_key_that_edits_another_field_is_kept():
    steps, _ = recorded(on("change", ".a", value="XY"), down("Backspace"), on("change", ".b", value="1"))
    assert steps[1] == {"press": "Backspace"}


def test_a_password_is_not_copied():
    steps, flow = recorded(on("click", "#password"), on("change", "#password", value="hunter2"))
    assert (steps, flow.left_out[0].place) == ([], "step 3")
    assert "hunter2" not in flow.to_yaml()
    _, flow = side(("type", "id=user_pass", "hunter2"), ("sendKeys", "name=loginPwd", "hunter2${KEY_ENTER}"))
    assert "hunter2" not in flow.to_yaml()


def test_the_keys_of_a_password_are_not_copied_either():
    typing = [step for n in range(3) for step in (down("xyz"[n]), on("change", "#pw", value="xyz"[: n + 1]))]
    steps, _ = recorded(on("change", "#user", value="ada"), on("click", "#pw"), *typing, down("Enter"))
    assert steps == [{"fill": "#user", "with": "ada"}, {"press": "Enter"}]


def test_enter_is_noise_only_where_it_broke_a_line():
    first, enter = on("change", ".a", value="X"), down("Enter")
    assert recorded(first, enter, on("change", ".a", value="X\nY"))[0] == [{"fill": ".a", "with": "X\nY"}]
    assert {"press": "Enter"} in recorded(first, enter, on("change", ".a", value="Y"))[0]
    assert {"press": "Enter"} in recorded(first, enter, on("change", ".b", value="X\nY"))[0]


def test_a_checkbox_is_one_click_a_file_one_upload_and_a_held_key_is_left_out():
    box = [on("click", "#agree"), on("change", "#agree", value="on")]
    file = [on("click", "#photo"), on("change", "#photo", value="C:\\fakepath\\cat.png")]
    steps, flow = recorded(*box, *file, down("Shift"), on("click", 'aria/Cat[role="image"]'))
    assert steps == [
        {"click": "#agree"},
        {"upload": "#photo", "with": "cat.png"},
        {"click": {"role": "img", "name": "Cat"}},
    ]
    assert [each.place for each in flow.left_out] == ["step 3", "step 7"]


def test_frames_popups_and_other_hosts_are_imported():
    steps, flow = recorded(on("click", ".a", frame=[0, 1]), on("hover", ".b", target="https://pay.test/x"))
    frame = {"xpath": "(//iframe | //frame)[2]", "frame": {"xpath": "(//iframe | //frame)[1]"}}
    assert steps == [{"click": {"css": ".a", "frame": frame}, "popup": True}, {"hover": ".b"}]
    assert "hosts: [pay.test]" in flow.to_yaml()


def test_what_has_no_equal_is_named_with_its_place():
    _, flow = recorded({"type": "customStep"}, on("click", "a::after"), 7, {"type": "scroll", "y": 90})
    assert [each.place for each in flow.left_out] == ["step 2", "step 3", "step 4", "step 5"]
    assert flow.to_yaml().count("# Not carried over") == 4


def test_selenium_ide_keys_dialogs_and_double_clicks_fold_into_their_steps():
    clicks = [
        ("click", "id=b"),
        ("click", "id=b"),
        ("doubleClick", "id=b"),
        ("webdriverChooseCancelOnVisibleConfirmation",),
    ]
    steps, _ = side(("type", "id=a.b", "x"), ("sendKeys", "id=a.b", "y${KEY_ENTER}"), *clicks)
    assert steps == [
        {"fill": '[id="a.b"]', "with": "xy"},
        {"press": "Enter", "on": '[id="a.b"]'},
        {"click": "#b", "double": True, "dialog": "dismiss"},
    ]


@pytest.mark.parametrize("commands", [[("if", "true")], [("end",)], [("times", "x"), ("end",)]])
def test_broken_control_flow_stops_the_import(commands):
    with pytest.raises(CommandError, match="cannot be imported"):
        side(*commands)


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "invalid_import"),
        (b"\xff\xfe\xfd", "invalid_import"),
        (b'{"steps": [}', "invalid_import"),
        (b"[1]", "invalid_import"),
        (b'{"steps": []}', "invalid_import"),
        (b"[" * 100_000, "limit_exceeded"),
        (b" " * (limits.IMPORT_BYTES + 1), "limit_exceeded"),
        (b'{"steps": [%s0]}' % (b"0," * 100_000), "limit_exceeded"),
    ],
    ids=range(8),
)
def test_a_file_that_is_not_a_recording_is_refused(content, code):
    with pytest.raises(CommandError) as failure:
        flows_in(content, Path("flow.json"))[0].to_yaml()
    assert failure.value.code == code
