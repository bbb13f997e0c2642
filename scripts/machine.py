"""Getting a fresh machine ready: the Python environment, the browser, and the tools that the tests need.

This runs before anything is installed, so it uses the standard library only.
"""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")

_OLDEST_PYTHON = (3, 11)
_FIND_BROWSER = """
import os, sys
from otto_dsl.browser import finding
choice = os.environ.get("OTTO_BROWSER")
sys.exit(0 if choice or finding.installed_browser(None) else 1)
"""


def install_otto(extras: str = "") -> None:
    """Make .venv and install this checkout in it."""
    if sys.version_info < _OLDEST_PYTHON:
        sys.exit("otto needs Python 3.11 or newer: https://www.python.org/downloads/")
    if not shutil.which("pip", path=PROGRAMS):
        if not find_spec("ensurepip"):
            apt_install("python3-venv")
        must(sys.executable, "-m", "venv", VENV)
    stamp = VENV / f"installed-{extras or 'otto'}"
    with _unless_current(stamp, ROOT / "pyproject.toml") as stale:
        if stale:
            say("Installing otto and its libraries in .venv. This takes a minute or two, once.")
            wanted = f".[{extras}]" if extras else "."
            must(PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--editable", wanted)


def install_browser() -> None:
    """Debian's browser, if there is none. Elsewhere otto has Selenium Manager fetch one when it starts."""
    if not _is_debian():
        return
    has_browser = subprocess.call([PROGRAMS / "python", "-c", _FIND_BROWSER]) == 0
    if not has_browser or (shutil.which("chromium") and not shutil.which("chromedriver")):
        apt_install("chromium", "chromium-driver")


def install_test_tools() -> None:
    """Node.js for the linters and the editors, and on Linux a screen for the tests that need a window."""
    packages = {"npm": "npm", "git": "git", "Xvfb": "xvfb", "xdotool": "xdotool"}
    if missing := [package for program, package in packages.items() if not shutil.which(program)]:
        apt_install(*missing)
    install_node_packages(ROOT)


def install_node_packages(folder: Path) -> None:
    if not shutil.which("npm"):
        sys.exit("This needs Node.js and npm: https://nodejs.org/")
    with _unless_current(folder / "node_modules" / ".installed", folder / "package-lock.json") as stale:
        if stale:
            must("npm", "ci", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund")


def apt_install(*packages: str) -> None:
    """Install Debian packages where that is possible. What is still missing is reported by what needs it."""
    if not shutil.which("apt-get"):
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", *([] if sys.stdin.isatty() else ["--non-interactive"])]
    if sudo and not shutil.which("sudo"):
        return
    say(f"Installing {', '.join(packages)} with apt-get.")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120"]
    subprocess.call([*apt, "update"], stdout=subprocess.DEVNULL)
    subprocess.call([*apt, "install", "--no-install-recommends", *packages], stdout=subprocess.DEVNULL)


def run(program: str | Path, *arguments: str | Path, folder: Path | None = ROOT) -> int:
    """Run a program to its end. Ctrl-C is the program's to handle."""
    with subprocess.Popen([shutil.which(program) or program, *arguments], cwd=folder) as process:
        previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
        status = process.wait()
    signal.signal(signal.SIGINT, previous)
    return status


def must(*command: str | Path) -> None:
    if run(*command):
        sys.exit(f"The set-up stopped, because this failed: {shlex.join(map(str, command))}")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def _unless_current(stamp: Path, source: Path) -> Iterator[bool]:
    """Whether `source` has changed since the block last ran to its end."""
    digest = hashlib.sha256(source.read_bytes()).hexdigest()
    yield not stamp.exists() or stamp.read_text() != digest
    stamp.write_text(digest)


def _is_debian() -> bool:
    """Ubuntu has apt too, but its Chromium is a snap, which has no such driver package."""
    release = Path("/etc/os-release")
    return release.exists() and "ID=debian" in release.read_text().splitlines()
