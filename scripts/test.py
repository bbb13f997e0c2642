"""Install what the tests need, then run every linter and every test. Arguments go to pytest."""

import os
import sys
import time

import machine
from machine import PROGRAMS

CHECKS = {
    "ruff check": [PROGRAMS / "ruff", "check"],
    "ruff format": [PROGRAMS / "ruff", "format", "--check"],
    "mypy": [PROGRAMS / "mypy"],
    "lint-imports": [PROGRAMS / "lint-imports"],
    "ESLint": ["npx", "--no", "--", "eslint", "otto_dsl/browser/page"],
    "tsc": ["npx", "--no", "--", "tsc"],
    "otto lint": [PROGRAMS / "otto", "lint", "commands"],
    "pytest": [PROGRAMS / "pytest", "--quiet", "--numprocesses=auto", "--dist=worksteal", *sys.argv[1:]],
}


def passes(name: str) -> bool:
    machine.say(f"\n== {name}")
    started = time.monotonic()
    status = machine.run(*CHECKS[name])
    machine.say(f"== {name} {'FAILED' if status else 'passed'} in {time.monotonic() - started:.0f} s")
    return status == 0


if __name__ == "__main__":
    # The tests start otto hundreds of times, and without bytecode each start compiles it again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    machine.install_otto("dev")
    machine.install_browser()
    machine.install_test_tools()
    failed = [name for name in CHECKS if not passes(name)]
    sys.exit(f"\nFailed: {', '.join(failed)}" if failed else 0)
