"""The checks that come with otto, and the promise behind them: a replay gives what the live run gave."""

import pytest

from otto_dsl.authoring.checks.loader import checks_of, find_checks
from otto_dsl.authoring.practice import PracticeSite
from otto_dsl.language.model.bundled import COMMANDS
from tests.support.sites import checked

MAX_BYTES = 100_000


def test_every_bundled_command_has_a_check_with_a_small_recording():
    for file in COMMANDS.glob("*/[!_]*.yaml"):
        if file.name != "site.yaml":
            checks = checks_of(file)
            assert checks, f"{file} has no check. Add it to tests/support/sites/checked.py, and record it."
            assert all(check.result_file and check.recording.stat().st_size < MAX_BYTES for check in checks)


def test_the_bundled_checks_pass_with_no_site_to_ask(otto, web):
    outcome = otto("check", COMMANDS)

    for check in outcome.envelope["value"]["checks"]:
        assert check["status"] == "passed", f"{check['name']}: {check['error'] or check['differences']}"
    assert outcome.value["passed"] == len(find_checks([COMMANDS]))
    assert not web.requests


@pytest.mark.parametrize(
    ("site", "command"),
    [
        ("news.ycombinator.com", "getFrontPage"),
        ("google.com", "getSearchResults"),
        ("reddit.com", "getPosts"),
        ("linkedin.com", "getPosts"),
    ],
)
def test_a_bundle_replays_to_its_live_result(run, server, web, tmp_path, site, command):
    inputs, har = checked.SITES[site](web)[command], tmp_path / "run.har"
    live = run.options(record=har).command(site, command, **inputs)
    emptied = server.reset()

    assert run.options(replay=har).command(site, command, **inputs) == live
    assert not emptied.requests


def test_the_practice_site_replays_to_its_live_result_after_it_has_stopped(run, tmp_path):
    har = tmp_path / "run.har"
    with PracticeSite() as site:
        site.write_commands(run.commands)
        live = run.options(record=har).command("localhost", "getPlants", search="fern")

    assert live["plants"]
    assert run.options(replay=har).command("localhost", "getPlants", search="fern") == live
