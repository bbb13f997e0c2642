"""Test against a real Selenium Grid, with a hub and two nodes on this computer. It needs Java."""

import os
from collections.abc import Sequence

from scripts.machine import ROOT
from scripts.suites import Suite, pytest

FOLDER = ROOT / "tests" / "support" / "grid"


def run(arguments: Sequence[str]) -> int:
    if "SELENIUM_SERVER" not in os.environ:
        (jar,) = FOLDER.rglob("selenium-server-*.jar")
        os.environ["SELENIUM_SERVER"] = str(jar)
    # Each test starts three Java processes and two browsers, so they run one at a time.
    return pytest("-m", "grid", "--numprocesses=0", *arguments)


SUITE = Suite(run, tests=["test_grid.py"], tools={"java": "default-jre-headless"}, node_folders=[FOLDER])
