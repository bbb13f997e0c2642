"""A pytest plugin that marks the tests of each suite in scripts/suites, and leaves them out by default.

They run when `-m` selects them, or when their file is named on the command line.

A pattern names a file, or a file and a test. It may leave out the start of the path, and `*` is any text.

    test_fill.py                    the whole file
    test_fill.py::*editor*          some tests, with all their cases
    test_fill.py::*editor*[quill]   one case
    test_fill.py::*editor*[2:]      the cases of each test, except its first two
    !test_fill.py::*[quill]         an exception: these tests are not in the suite
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

import pytest

from scripts.suites import all_suites, description_of

# The patterns that match no test. It is set only when all the tests were collected.
UNUSED_PATTERNS = pytest.StashKey[list[str]]()


def pytest_configure(config: pytest.Config) -> None:
    for name in all_suites():
        config.addinivalue_line("markers", f"{name}: {description_of(name)}")


# First, so that `-m` sees the markers.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    suites, unused = all_suites(), []
    for name, suite in suites.items():
        included, excepted = set(), set()
        for pattern in suite.tests:
            if not (found := _matching(pattern.removeprefix("!"), items)):
                unused.append(f"{name}: {pattern}")
            (excepted if pattern.startswith("!") else included).update(found)
        for item in included - excepted:
            item.add_marker(name)
    if config.args_source is pytest.Config.ArgsSource.TESTPATHS:
        config.stash[UNUSED_PATTERNS] = unused

    if not config.option.markexpr:
        named = {(config.invocation_params.dir / each.partition("::")[0]).resolve() for each in config.args}
        left_out = {
            each for each in items if each.path not in named and any(map(each.get_closest_marker, suites))
        }
        config.hook.pytest_deselected(items=list(left_out))
        items[:] = [each for each in items if each not in left_out]


def _matching(pattern: str, items: Sequence[pytest.Item]) -> list[pytest.Item]:
    if sliced := re.fullmatch(r"(.*)\[(\d+):\]", pattern):
        tests = groupby(_matching(sliced[1], items), lambda item: item.nodeid.partition("[")[0])
        return [item for _, cases in tests for item in list(cases)[int(sliced[2]) :]]
    text = ".*".join(map(re.escape, pattern.split("*")))
    expression = re.compile(rf"(^|/){text}($|::|\[)")
    return [item for item in items if expression.search(item.nodeid)]
