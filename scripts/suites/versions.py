"""Install the oldest version of each dependency that pyproject.toml allows, and run a smoke test."""

import tomllib
from collections.abc import Sequence

from scripts import machine
from scripts.machine import PROGRAMS, PYPROJECT, ROOT
from scripts.suites import Suite, pytest

VENV = ROOT / "build" / "oldest-versions"
# Together these use every run-time dependency.
SMOKE_TESTS = (
    "tests/authoring/checks",
    "tests/authoring/practice",
    "tests/batch",
    "tests/cli",
    "tests/content",
    "tests/formats",
    "tests/language",
    "tests/mcp",
    "tests/runtime/test_hooks.py",
    "tests/service",
    "tests/test_installing.py",
)


def oldest_requirements() -> list[str]:
    project = tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]
    requirements = [*project["dependencies"], *project["optional-dependencies"]["dev"]]
    return [each.replace(">=", "==", 1) for each in requirements]


def run(arguments: Sequence[str]) -> int:
    machine.say(f"Installing the oldest versions in {VENV.relative_to(ROOT)}.")
    machine.must(
        PROGRAMS / "uv", "venv", "--quiet", "--clear", "--seed", "--python", PROGRAMS / "python", VENV
    )
    install = [PROGRAMS / "uv", "pip", "install", "--quiet", "--python", VENV]
    machine.must(*install, "--editable", ".", *oldest_requirements())
    return pytest(*SMOKE_TESTS, *arguments, programs=VENV / PROGRAMS.name)


SUITE = Suite(run)
