"""Run a smoke test with the oldest libraries that pyproject.toml allows, and with the newest Python."""

import shutil
import tomllib
from collections.abc import Sequence
from pathlib import Path

from scripts import machine
from scripts.machine import PROGRAMS, PYPROJECT, ROOT
from scripts.suites import Suite, pytest

BUILD = ROOT / "build"
NEWEST_PYTHON = "3.15"
# The others in `dev` are linters, or for tests that are left out here.
TEST_LIBRARIES = (
    "hatchling",
    "hypothesis",
    "markdown-it-py",
    "pytest-timeout",
    "pytest-xdist",
    "trustme",
)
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
    "tests/watch/test_running.py",
)


def oldest_requirements() -> list[str]:
    project = tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]
    requirements = [*project["dependencies"], *project["optional-dependencies"]["dev"]]
    return [each.replace(">=", "==", 1) for each in requirements]


def run(arguments: Sequence[str]) -> int:
    oldest = _install("oldest-versions", PROGRAMS / "python", *oldest_requirements())
    # Users have no compiler, so each library must have a wheel.
    wheels = ("--only-binary=:all:", "--no-binary=otto-dsl")
    newest = _install("newest-versions", _newest_python(), *wheels, *TEST_LIBRARIES)
    return max(pytest(*SMOKE_TESTS, *arguments, programs=programs) for programs in (oldest, newest))


def _newest_python() -> str | Path:
    """From conda-forge where micromamba is installed. Otherwise uv finds or downloads it."""
    if not shutil.which("micromamba"):
        return NEWEST_PYTHON
    folder = BUILD / f"python-{NEWEST_PYTHON}"
    if not folder.exists():
        machine.install_from_conda_forge(folder, f"python={NEWEST_PYTHON}")
    return folder


def _install(name: str, python: str | Path, *requirements: str) -> Path:
    machine.say(f"Installing build/{name}.")
    uv, venv = PROGRAMS / "uv", BUILD / name
    machine.must(uv, "venv", "--quiet", "--clear", "--seed", "--python", python, venv)
    machine.must(uv, "pip", "install", "--quiet", "--python", venv, "--editable", ".", *requirements)
    return venv / PROGRAMS.name


SUITE = Suite(run)
