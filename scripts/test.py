"""Install what the tests need, then run the linters and the default tests. Other arguments go to pytest."""

import argparse
import shutil
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scripts import machine, suites
from scripts.machine import PROGRAMS, ROOT

# Each program's Debian package. Xvfb is a screen for the tests that need a window, and xdotool a keyboard.
TOOLS = {"git": "git", "Xvfb": "xvfb", "xdotool": "xdotool"}
NPX = ("npx", "--no", "--")
CHECKS = {
    **{
        f"mypy for {system}": [PROGRAMS / "mypy", f"--platform={system}", f"--cache-dir=.mypy_cache/{system}"]
        for system in ("linux", "win32", "darwin")
    },
    "ruff check": [PROGRAMS / "ruff", "check"],
    "ruff format": [PROGRAMS / "ruff", "format", "--check"],
    "lint-imports": [PROGRAMS / "lint-imports"],
    "deptry": [PROGRAMS / "deptry", "otto_dsl", "commands"],
    # These folders may import development dependencies, and need not import all the others.
    "deptry on the tests": [PROGRAMS / "deptry", "tests", "scripts", "benchmarks", "--ignore=DEP002,DEP004"],
    "ESLint": [*NPX, "eslint", "otto_dsl/browser/page"],
    "Prettier": ["npm", "run", "--silent", "prettier", "--", "--check"],
    "tsc": [*NPX, "tsc"],
    "otto lint": [PROGRAMS / "otto", "lint", "commands"],
    # Done now, so that no test waits for npm.
    "test editors": [PROGRAMS / "python", "-c", "from tests.support.editors import bundled; bundled()"],
}


def main() -> None:
    available = suites.all_suites()
    options, arguments = _parser(list(available)).parse_known_args()
    chosen = {name: suite for name, suite in available.items() if options.all or getattr(options, name)}
    tools = {program: package for suite in chosen.values() for program, package in suite.tools.items()}
    node_folders = [folder for suite in chosen.values() for folder in suite.node_folders]
    machine.set_up("dev", TOOLS | tools, [ROOT, *node_folders])

    runs, failed = {name: suite.run for name, suite in chosen.items()}, []
    if options.coverage:
        runs["coverage"] = _measure_coverage
    if options.all or not runs:
        with ThreadPoolExecutor() as pool:
            failed = [
                name for name, passed in zip(CHECKS, pool.map(_passes, CHECKS), strict=True) if not passed
            ]
        runs = {"default tests": lambda arguments: suites.pytest(*arguments), **runs}
    for name, run in runs.items():
        machine.say(f"== {name}")
        if status := run(arguments):
            failed.append(name)
        if status == suites.INTERRUPTED:
            break
    sys.exit(f"\nFailed: {', '.join(failed)}" if failed else 0)


def _parser(names: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    instead = parser.add_argument_group("in place of the default run")
    for name in names:
        instead.add_argument(f"--{name}", action="store_true", help=suites.description_of(name))
    instead.add_argument("--coverage", action="store_true", help=_measure_coverage.__doc__)
    parser.add_argument("--all", action="store_true", help="After the default run, run every suite.")
    return parser


def _passes(name: str) -> bool:
    """A check's output is shown in one piece, and only if it fails."""
    started = time.monotonic()
    status, output = machine.run_quietly(*CHECKS[name])
    outcome = f"== {name} {'FAILED' if status else 'passed'} in {time.monotonic() - started:.0f} s"
    machine.say(f"{outcome}\n{output}" if status else outcome)
    return not status


def _measure_coverage(arguments: Sequence[str]) -> int:
    """Run the default and the slow tests, and report which lines of Python they reach."""
    coverage, folder = PROGRAMS / "coverage", ROOT / "build" / "coverage"
    others = " or ".join(suites.all_suites().keys() - {"slow"})
    shutil.rmtree(folder, ignore_errors=True)
    pytest = ["pytest", *suites.PYTEST_OPTIONS, "-m", f"not ({others})", *arguments]
    status = machine.run(coverage, "run", "-m", *pytest)
    for action in (["combine", "--quiet"], ["report"], ["html", "--directory", folder]):
        machine.must(coverage, *action)
    return status


if __name__ == "__main__":
    main()
