import json
import re
from pathlib import Path

import pytest

from otto_dsl import CommandError
from otto_dsl.authoring.importers import flows_in
from tests.authoring.importers.side_cases import CASES, FAILS, PAGE, SENT, TITLE, project


def imported(commands):
    return flows_in(json.dumps(project("https://shop.test/", commands)).encode(), Path("a.side"))[0]


@pytest.fixture
def play(run, web, tmp_path):
    web.page("https://shop.test/", PAGE)
    web.page("https://shop.test/sent", SENT)

    def play(commands, impatient=False):
        text = imported(commands).to_yaml()
        if impatient:
            text = re.sub(r"(?m)^(  - (?:wait|assert): [^\n]+)$", r"\1\n    timeout: 200ms", text)
        (tmp_path / "imported.yaml").write_text(text, "utf-8")
        return run.request(file=tmp_path / "imported.yaml")["out"]

    return play


@pytest.mark.parametrize("name", CASES)
def test_a_command_does_what_it_does_in_the_ide(play, name):
    commands, expected = CASES[name]
    if expected != FAILS:
        assert play(commands) == expected
        return
    with pytest.raises(CommandError) as caught:
        play(commands, impatient=True)
    assert caught.value.code in ("target_not_found", "assertion_failed", "repeat_exhausted")


def test_an_answer_may_come_before_its_dialog(play):
    assert play([("chooseOkOnNextConfirmation",), ("click", "id=ask"), TITLE]) == "true"


@pytest.mark.parametrize(
    "command",
    [
        ("sendKeys", "id=user", "ada${KEY_TAB}hunter2"),
        ("sendKeys", "id=a", "${KEY_HOME}hunter2"),
        ("clickAt", "id=map", "10,20"),
        ("select", "id=size", "label=regexp:L.*"),
        ("executeAsyncScript", "const a = 1; Promise.resolve(a)", "out"),
        ("open", "https://ada:hunter2@shop.test/"),
    ],
)
def test_what_otto_would_do_otherwise_is_named(command):
    flow = imported([command])
    assert [each.step for each in flow.left_out] == [command[0]]
    assert "hunter2" not in flow.to_yaml()
