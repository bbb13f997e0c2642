"""Run the tests for Windows and PowerShell. On Linux this uses Wine, and needs micromamba."""

import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from scripts import machine
from scripts.machine import LOCK_FILE, PROGRAMS, PYPROJECT, ROOT
from scripts.suites import Suite, pytest

FOLDER = ROOT / "build" / "windows"
# Newer ones call functions that Wine 8 lacks.
PYTHON_VERSION = "3.11"
PYTHON = FOLDER / "python"
POWERSHELL = FOLDER / "powershell"
DRIVE = FOLDER / "wine" / "drive_c"
# A real virtual environment, since its python.exe is a launcher that behaves differently from Python itself.
VENV_PYTHON = r"C:\venv\Scripts\python.exe"
LINKER = "x86_64-w64-mingw32-ld"
TEST_LIBRARIES = ("editables", "hatchling", "markdown-it-py", "pytest-timeout", "trustme")

# Under Wine the browser is remote and passes no downloads on, so these use neither its process nor its files.
TESTS = (
    "tests/test_windows.py",
    "tests/authoring/learn/test_commands.py::test_the_program_writes_a_new_file_that_lints_and_runs",
    "tests/authoring/practice/test_demo.py::test_a_demo_in_the_background_stays_open_until_stop",
    "tests/batch/test_reading_inputs.py",
    "tests/batch/test_reads.py",
    "tests/batch/test_writes.py",
    "tests/cli/test_running.py",
    "tests/cli/test_shells.py",
    "tests/formats",
    "tests/language/test_date_formats.py",
    "tests/language/test_lint.py",
    "tests/mcp",
    "tests/service",
)


def run(arguments: Sequence[str]) -> int:
    """Tests that are named in `arguments` run in place of the usual ones."""
    is_chosen = any((ROOT / each.partition("::")[0]).exists() for each in arguments)
    tests = [*arguments, *(() if is_chosen else TESTS)]
    if sys.platform == "win32":
        status = pytest(*tests)
    else:
        # Programs start several times more slowly under Wine.
        status = _test_in_wine(["-m", "not slow", "--timeout=600", *tests])
    return status if is_chosen else max(status, _test_in_powershell())


def _test_in_powershell() -> int:
    if not shutil.which("pwsh"):
        if not POWERSHELL.exists():
            machine.install_from_conda_forge(POWERSHELL, "powershell")
        os.environ["PATH"] += f"{os.pathsep}{POWERSHELL / 'bin'}"
    return pytest("-m", "windows", "--numprocesses=0", "tests/cli", "tests/authoring/practice")


def _test_in_wine(arguments: Sequence[str]) -> int:
    with _wine():
        with machine.unless_current(FOLDER / "installed", PYPROJECT, LOCK_FILE) as stale:
            if stale:
                _install()
        with _linux_driver() as address:
            os.environ["TEST_REMOTE"] = address
            # A node that runs as root must be told, since Windows' Python cannot know.
            os.environ["TEST_BROWSER_ARGS"] = "--no-sandbox" if os.geteuid() == 0 else ""
            return _run_in_wine(VENV_PYTHON, "-m", "pytest", "--quiet", *arguments)


@contextmanager
def _wine() -> Iterator[None]:
    """A Windows of its own, whose programs all end with the block."""
    before = os.environ.copy()
    os.environ.update(
        WINEPREFIX=str(DRIVE.parent),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=",
        WINEPATH=f"Z:{PYTHON};Z:{PYTHON}/Library/bin".replace("/", "\\"),
        LC_ALL="C.UTF-8",
    )
    DRIVE.parent.mkdir(parents=True, exist_ok=True)
    try:
        # Wine's services never close the output of the program that starts them, so they are started here.
        for command in (["wineserver", "--persistent"], ["wine", "wineboot"]):
            subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"])
        os.environ.clear()
        os.environ.update(before)


def _install() -> None:
    machine.say(f"Installing Python {PYTHON_VERSION} for Windows in {FOLDER.relative_to(ROOT)}.")
    machine.install_from_conda_forge(PYTHON, "--platform", "win-64", f"python={PYTHON_VERSION}")
    # To Wine, `lib` and `Lib` are one folder.
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)
    _add_random_number_library()
    _must_in_wine("winecfg", "-v", "win10")
    # Programs can then open windows without a screen.
    _must_in_wine("reg", "add", r"HKCU\Software\Wine\Drivers", "/v", "Graphics", "/d", "null", "/f")
    _must_in_wine(PYTHON / "python.exe", "-m", "venv", "--clear", r"C:\venv")
    machine.must(
        *(PROGRAMS / "uv", "pip", "install", "--quiet", "--only-binary", ":all:"),
        *("--python-platform", "windows", "--python-version", PYTHON_VERSION),
        *("--target", DRIVE / "venv" / "Lib" / "site-packages", "--constraint", LOCK_FILE),
        *("--requirement", PYPROJECT, *TEST_LIBRARIES),
    )
    # Only Windows' own pip makes otto.exe.
    offline = ("--no-index", "--no-deps", "--no-build-isolation")
    _must_in_wine(VENV_PYTHON, "-m", "pip", "install", "--quiet", *offline, "--editable", ".")


def _add_random_number_library() -> None:
    """Wheels made with Rust import a library that Wine 8 lacks. Its function has an older name too."""
    exports = FOLDER / "bcryptprimitives.def"
    exports.write_text("LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    library = DRIVE / "windows" / "system32" / "bcryptprimitives.dll"
    machine.must(LINKER, "--shared", "--entry=0", "--output", library, exports)


def _run_in_wine(*command: str | Path) -> int:
    """Windows' Python cannot write to a Linux file, so its output goes through a pipe.

    With random addresses, about one program in 25 fails to start, so `setarch` turns them off.
    """
    line = 'set -o pipefail; setarch --addr-no-randomize wine "$@" < /dev/null 2>&1 | cat'
    return machine.run("bash", "-c", line, "wine", *command)


def _must_in_wine(*command: str | Path) -> None:
    if _run_in_wine(*command):
        raise SystemExit(f"The set-up stopped, because this failed in Wine: {' '.join(map(str, command))}")


@contextmanager
def _linux_driver() -> Iterator[str]:
    """No Chrome for Windows can be installed here, so the tests use Linux's, as they would use a Grid's."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["chromedriver", f"--port={port}", "--silent"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as driver:
        try:
            yield f"http://127.0.0.1:{port}"
        finally:
            # With it go the browsers of the services that tests have killed.
            os.killpg(driver.pid, 9)


SUITE = Suite(
    run,
    tests=["test_shells.py::*powershell_redirects*", "test_tutorial.py::*[powershell]"],
    tools={"wine": "wine", "wineserver": "wine64", LINKER: "binutils-mingw-w64-x86-64"},
)
