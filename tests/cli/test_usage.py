import subprocess
import sys

import pytest

from otto_dsl import CommandError, __version__
from otto_dsl.cli import fast_path, options
from otto_dsl.cli.commands.run import command as click_run
from otto_dsl.cli.group import given
from otto_dsl.cli.payloads import read_payload


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("", "Name a command"),
        ("rnu", 'Did you mean "run"?'),
        ("run shop.test", "Name a site and one of its commands"),
        ("run shop.test example --dryrun", "--dry-run"),
        ("run shop.test example --timeout soon", "--timeout"),
        ("run shop.test example boots", "name=boots"),
        ("run shop.test example q=red suede shoes n=1", 'q="red suede shoes"'),
        ("run shop.test example q=“red shoes”", 'not curly ones: q="red shoes"'),
        ("run shop.test example q = red", "q=red"),
        ("run shop.test example --query red", "query=VALUE"),
        ("run getFrontPage", '"news.ycombinator.com getFrontPage"'),
        ("google.com getSearchResults", "otto run google.com getSearchResults"),
        ("screenshot shop.test --out a.webp", ".png or .jpg"),
        ("run shop.test example a=1 a=2", "given twice"),
        ("status --profile", "--profile"),
    ],
)
def test_a_usage_error_is_one_envelope_and_exit_status_2(otto, line, said):
    outcome = otto(*line.split())
    assert (outcome.code, len(outcome.envelopes), outcome.error["code"]) == (2, 1, "invalid_usage")
    assert said in f"{outcome.error['message']} {outcome.error['hint']}"


def test_global_options_work_before_and_after_the_command(otto):
    for line in ("--json --profile other status", "status --output=json --profile other"):
        assert "other" in otto.plain(*line.split()).value["path"]


def test_a_wrong_setting_is_still_reported_as_json(otto):
    outcome = otto("status", env={"OTTO_HEADLESS": "maybe"})
    assert (outcome.code, outcome.error["code"]) == (2, "invalid_setting")
    assert "OTTO_HEADLESS" in outcome.error["message"]


def test_python_m_is_the_same_program():
    printed = subprocess.check_output([sys.executable, "-m", "otto_dsl", "--version"], text=True)
    assert printed == f"otto {__version__}\n"


@pytest.mark.parametrize("option", fast_path.OPTIONS, ids=lambda option: option.flag)
def test_the_fast_parser_reads_each_option_as_click_does(option):
    words = ["a.test", option.flag, *(["15"] if option.metavar else []), "b", "x=--y"]
    by_click = click_run.make_context("run", words.copy()).params
    assert options.parse_simply(words, fast_path.OPTIONS) == (
        list(by_click.pop("arguments")),
        given(by_click),
    )


@pytest.mark.parametrize(
    "text",
    ["{", "[1]", "{} x", "null", '{"a": NaN}', '{"a": 1e999}', '{"a": 1, "a": 2}', "[" * 99999, "@none"],
)
def test_a_payload_is_strict_json(text):
    with pytest.raises(CommandError) as caught:
        read_payload(text)
    assert caught.value.code == "invalid_payload"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_payload_file_from_powershell_is_read(tmp_path, encoding):
    (tmp_path / "in.json").write_text('{"q": "é"}\r\n', encoding)
    assert read_payload(f"@{tmp_path / 'in.json'}") == {"q": "é"}


@pytest.mark.parametrize("words", [["{query:red shoes,limit:5}"], ["{query:red", "shoes,limit:5}"]])
def test_json_that_powershell_stripped_of_quotes_is_recognised(otto, words):
    error = otto("run", "shop.test", "example", "--payload", *words).error
    assert error["code"] == "invalid_payload"
    assert "PowerShell" in error["message"]
    assert 'query="red shoes" limit=5' in error["hint"]


@pytest.mark.parametrize(("out", "said"), [("results.doc", "which format"), ("commands", "is a folder")])
def test_a_mistake_in_out_is_refused_before_anything_runs(otto, out, said):
    outcome = otto.plain("run", "no.test", "example", "--out", out)
    assert outcome.code == 2
    assert said in outcome.stderr
