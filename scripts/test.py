"""Install what the tests need, then run every linter and every test. Arguments go to pytest."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import machine
from machine import PROGRAMS, ROOT

# Each program's Debian package. Xvfb is a screen for the tests that need a window.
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
    done = subprocess.run(
        machine.located(CHECKS[name]),
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    outcome = f"== {name} {'FAILED' if done.returncode else 'passed'} in {time.monotonic() - started:.0f} s"
    machine.say(f"{outcome}\n{done.stdout}" if done.returncode else outcome)
    return not done.returncode


if __name__ == "__main__":
    machine.set_up("dev", TOOLS, [ROOT])
    with ThreadPoolExecutor() as pool:
        failed = [name for name, passed in zip(CHECKS, pool.map(passes, CHECKS), strict=True) if not passed]
    if machine.run(*PYTEST, *sys.argv[1:]):
        failed.append("pytest")
    sys.exit(f"\nFailed: {', '.join(failed)}" if failed else 0)
