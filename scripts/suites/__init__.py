"""The test suites that the default run leaves out.

Each module here defines `SUITE`. Its name is an option of scripts/test.py and a pytest marker, and its
docstring is the option's help. These modules load before anything is installed, so they import only the
standard library.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from scripts import machine

PYTEST_OPTIONS = ("--quiet", "--numprocesses=auto", "--dist=worksteal")
# The exit status of pytest after Ctrl-C, or if it cannot collect the tests.
INTERRUPTED = 2


@dataclass(frozen=True)
class Suite:
    # Runs the suite with these further arguments for pytest, and returns an exit status.
    run: Callable[[Sequence[str]], int]
    # Patterns of the tests that get the suite's marker. See `scripts.pytest_suites`.
    tests: Sequence[str] = ()
    # Programs to install first, each with its Debian package.
    tools: Mapping[str, str] = field(default_factory=dict)
    # Folders with a package-lock.json to install first.
    node_folders: Sequence[Path] = ()


def all_suites() -> dict[str, Suite]:
    return {
        each.name: import_module(f"{__name__}.{each.name}").SUITE for each in pkgutil.iter_modules(__path__)
    }


def description_of(name: str) -> str:
    return str(import_module(f"{__name__}.{name}").__doc__).splitlines()[0]


def pytest(*arguments: str, programs: Path = machine.PROGRAMS) -> int:
    return machine.run(programs / "pytest", *PYTEST_OPTIONS, *arguments)
