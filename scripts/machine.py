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
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYPROJECT = ROOT / "pyproject.toml"
LOCK_FILE = ROOT / "requirements-dev.txt"

MIN_PYTHON = (3, 11)

if sys.version_info < MIN_PYTHON:
    sys.exit("otto needs Python 3.11 or newer: https://www.python.org/downloads/")


def set_up(
    extras: str = "", tools: Mapping[str, str] | None = None, node_folders: Sequence[Path] = ()
) -> None:
    """Install otto, a browser, the `tools` (each program's Debian package) and npm packages, side by side."""
    # Without bytecode, every start of otto compiles its libraries again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if not find_spec("ensurepip"):
        _apt_install(["python3-venv"])
    tools = {**(tools or {}), **({"npm": "npm"} if node_folders else {})}
    missing = [package for program, package in tools.items() if not shutil.which(program)]
    with ThreadPoolExecutor() as pool:
        apt = pool.submit(_apt_install, _browser_packages() + missing)
        jobs = [apt, pool.submit(_install_otto, extras)]
        if "npm" in missing:
            apt.result()
        jobs += [pool.submit(_install_node_packages, folder) for folder in node_folders]
    for job in jobs:
        job.result()


def run(*command: str | Path, folder: Path | None = ROOT) -> int:
    """Run a program to its end. Ctrl-C is the program's to handle."""
    with subprocess.Popen(_located(command), cwd=folder) as process:
        previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
        status = process.wait()
    signal.signal(signal.SIGINT, previous)
    return status


def run_quietly(*command: str | Path) -> tuple[int, str]:
    """Its exit status, and all that it printed."""
    done = subprocess.run(_located(command), cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.returncode, done.stdout.decode(errors="replace")


def must(*command: str | Path) -> None:
    if _call(*command):
        sys.exit(f"The set-up stopped, because this failed: {shlex.join(map(str, command))}")


def _call(*command: str | Path) -> int:
    return subprocess.call(_located(command), cwd=ROOT)


def _located(command: Sequence[str | Path]) -> list[str | Path]:
    """Windows does not find npm.cmd by the name npm."""
    return [shutil.which(command[0]) or command[0], *command[1:]]


def say(message: str) -> None:
    sys.stderr.write(f"{message}\n")
    sys.stderr.flush()


def install_from_conda_forge(folder: Path, *arguments: str) -> None:
    """A new environment in `folder`, for programs that Debian and PyPI do not have."""
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba: https://mamba.readthedocs.io/")
    shutil.rmtree(folder, ignore_errors=True)
    channel = ("--override-channels", "--channel", "conda-forge")
    must("micromamba", "create", "--yes", "--quiet", "--prefix", folder, *channel, *arguments)


def _install_otto(extras: str) -> None:
    """Make .venv and install this checkout in it, with the versions of the lock file."""
    with unless_current(VENV / f"installed-{extras or 'otto'}", PYPROJECT, LOCK_FILE) as stale:
        if not stale:
            return
        say("Installing otto and its libraries in .venv. This is done once.")
        must(sys.executable, "-m", "venv", VENV)
        python = PROGRAMS / "python"
        install = ["install", "--quiet", "--constraint", LOCK_FILE.name]
        pip = [python, "-m", "pip", *install]
        wanted = ["--editable", f".[{extras}]" if extras else "."]
        # The test libraries are large and little of them is used, so they are compiled on demand.
        uv = [python, "-m", "uv", "pip", *install, *([] if extras else ["--compile-bytecode"])]
        # uv is several times as fast, but only pip knows of a package index named in pip's own settings.
        if _call(*pip, "uv") or _call(*uv, "--python", python, *wanted):
            say("uv could not install them, so pip will. This takes a minute or two.")
            must(*pip, *wanted)
        must(python, "-m", "compileall", "-q", "otto_dsl")


def _browser_packages() -> list[str]:
    """Debian's browser, if there is none. Elsewhere otto has Selenium Manager fetch one when it starts."""
    if not _is_debian() or os.environ.get("OTTO_BROWSER"):
        return []
    from otto_dsl.browser.process.discovery import installed_browser

    lacks_driver = shutil.which("chromium") and not shutil.which("chromedriver")
    return ["chromium", "chromium-driver"] if lacks_driver or not installed_browser(None) else []


def _install_node_packages(folder: Path) -> None:
    if not shutil.which("npm"):
        sys.exit("This needs Node.js and npm: https://nodejs.org/")
    with unless_current(folder / "node_modules" / ".installed", folder / "package-lock.json") as stale:
        if stale:
            must("npm", "ci", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund")


def _apt_install(packages: list[str]) -> None:
    """Install Debian packages where that is possible. What is still missing is reported by what needs it."""
    if not packages or not shutil.which("apt-get"):
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", *([] if sys.stdin.isatty() else ["--non-interactive"])]
    if sudo and not shutil.which("sudo"):
        return
    say(f"Installing {', '.join(packages)} with apt-get.")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120"]
    for action in (["update"], ["install", "--no-install-recommends", *packages]):
        status, output = run_quietly(*apt, *action)
        if status:
            say(output)


@contextmanager
def unless_current(stamp: Path, *sources: Path) -> Iterator[bool]:
    """Whether a source has changed, or the clone has moved, since the block last ran to its end."""
    digest = hashlib.sha256(b"".join(bytes(each) + each.read_bytes() for each in sources)).hexdigest()
    yield not stamp.exists() or stamp.read_text() != digest
    stamp.write_text(digest)


def _is_debian() -> bool:
    """Ubuntu has apt too, but its Chromium is a snap, which has no such driver package."""
    release = Path("/etc/os-release")
    return release.exists() and "ID=debian" in release.read_text().splitlines()
