from pathlib import Path

import pytest

from otto_dsl.authoring.importers import flows_in, read_flows
from otto_dsl.language.library.lint import lint_text
from otto_dsl.steps.registry import VERBS

FLOWS = Path(__file__).parent / "flows"


@pytest.fixture
def run_imported(practice_site, run, tmp_path):
    def run_flow(name, index=0, **inputs):
        content = (FLOWS / name).read_bytes().replace(b"http://localhost:8000", practice_site.url.encode())
        file = tmp_path / "imported.yaml"
        file.write_text(flows_in(content, Path(name))[index].to_yaml(), "utf-8")
        return run.request(file=file, input=inputs)

    return run_flow


def test_a_recorder_flow_fills_and_sends_the_form_once(run_imported, practice_site):
    run_imported("contact.json")
    (message,) = practice_site.pages.messages
    typed = {"name": "Ada", "topic": "An order", "message": "Is ${{ 1 + 1 }} text?\nYes: #2", "reply": "yes"}
    assert {key: message[key] for key in typed} == typed


def test_a_selenium_ide_test_searches_and_returns_what_it_stored(run_imported):
    result = run_imported("plants.side", term="fern")
    assert (result["price"], result["start"].split("/", 3)[3]) == ("$12.75", "")


def test_selenium_ide_control_flow_gives_what_the_ide_would(run_imported):
    result = run_imported("plants.side", 1)
    assert (result["n"], result["trail"], result["last"]) == (8, "ttA<b>", "c")


def test_every_real_recording_imports_to_commands_that_lint(corpus):
    files = [*(corpus / "recorder").iterdir(), *(corpus / "side").iterdir()]
    flows = [flow for file in files for flow in read_flows(file)]
    assert len(flows) >= len(files) >= 8
    for flow in flows:
        assert lint_text(flow.to_yaml(), Path("/nowhere/a.yaml"), VERBS) == []
        left_out = {each.step for each in flow.left_out}
        assert left_out <= {"setViewport", "setWindowSize", "close", "navigate"}


def test_the_command_line_writes_each_test_and_names_what_it_left_out(otto, tmp_path):
    out = tmp_path / "mine.yaml"
    imported = otto("import", str(FLOWS / "plants.side"), "--out", str(out))
    assert imported.value["files"] == [str(out), str(tmp_path / "mine-Loops.yaml")]
    (warning,) = imported.envelope["warnings"]
    assert 'step 2 of "Find a fern", setWindowSize' in warning
    assert warning in out.read_text("utf-8")
    assert otto("import", str(FLOWS / "contact.json"), "--out", str(out)).error["code"] == "file_exists"
