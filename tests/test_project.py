"""Rules for the repository that no linter checks."""

import re
import tomllib
from graphlib import TopologicalSorter

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts.machine import LOCK_FILE, PYPROJECT, ROOT
from scripts.pytest_suites import UNUSED_PATTERNS

PROJECT = tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]
REQUIREMENTS = [
    Requirement(line)
    for group in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values())
    for line in group
]
LOCKED = [line for line in LOCK_FILE.read_text("utf-8").splitlines() if not line.startswith("#")]


def test_every_dependency_has_a_lower_bound():
    assert [str(each) for each in REQUIREMENTS if ">=" not in str(each.specifier)] == []


def test_the_lock_file_has_an_allowed_version_of_every_dependency():
    versions = dict(line.split()[0].split("==") for line in LOCKED)
    wrong = [
        str(each)
        for each in REQUIREMENTS
        if versions.get(canonicalize_name(each.name), "0") not in each.specifier
    ]
    assert wrong == [], f"Run the command at the top of {LOCK_FILE.name}."


def test_no_lock_file_names_a_registry_or_a_path():
    assert "/" not in LOCK_FILE.read_text("utf-8")
    npm_locks = [file for depth in range(4) for file in ROOT.glob("[!.]*/" * depth + "package-lock.json")]
    assert len(npm_locks) > 1
    assert [file for file in npm_locks if '"resolved"' in file.read_text("utf-8")] == []


def test_the_page_javascript_has_no_import_cycle():
    imports = {
        file.stem: re.findall(r'from "[./\w]*/(\w+)\.js"', file.read_text("utf-8"))
        for file in ROOT.glob("otto_dsl/browser/page/*/*.js")
    }
    assert any(imports.values())
    TopologicalSorter(imports).prepare()  # It raises an error that lists the cycle.


def test_every_pattern_of_a_suite_matches_a_test(pytestconfig):
    if UNUSED_PATTERNS not in pytestconfig.stash:
        pytest.skip("only some of the tests were collected")
    assert pytestconfig.stash[UNUSED_PATTERNS] == [], "Correct or remove these in scripts/suites."
