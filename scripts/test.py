"""Install what the tests need, then run every linter and every test. Arguments go to pytest."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import machine
from machine import PROGRAMS, ROOT

# Each program's Debian package. Xvfb is a screen for the tests that need a window, and xdotool a keyboard.
TOOLS = {"git": "git", "Xvfb": "xvfb", "xdotool": "xdotool"}
CHECKS = {
    "mypy": [PROGRAMS / "mypy"],
    "ruff check": [PROGRAMS / "ruff", "check"],
    "ruff format": [PROGRAMS / "ruff", "format", "--check"],
    "lint-imports": [PROGRAMS / "lint-imports"],
    "ESLint": ["npx", "--no", "--", "eslint", "otto_dsl/browser/page"],
    "tsc": ["npx", "--no", "--", "tsc"],
    "otto lint": [PROGRAMS / "otto", "lint", "commands"],
    # Done now, so that no test waits for npm.
    "test editors": [PROGRAMS / "python", "-c", "from tests.support.editors import bundled; bundled()"],
}
PYTEST = [PROGRAMS / "pytest", "--quiet", "--numprocesses=auto", "--dist=worksteal"]


def passes(name: str) -> bool:
    """A check's output is shown in one piece, and only if it fails."""
    started = time.monotonic()
    status, output = machine.run_quietly(*CHECKS[name])
    outcome = f"== {name} {'FAILED' if status else 'passed'} in {time.monotonic() - started:.0f} s"
    machine.say(f"{outcome}\n{output}" if status else outcome)
    return not status


if __name__ == "__main__":
    machine.set_up("dev", TOOLS, [ROOT])
    with ThreadPoolExecutor() as pool:
        failed = [name for name, passed in zip(CHECKS, pool.map(passes, CHECKS), strict=True) if not passed]
    if machine.run(*PYTEST, *sys.argv[1:]):
        failed.append("pytest")
    sys.exit(f"\nFailed: {', '.join(failed)}" if failed else 0)
