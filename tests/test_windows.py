"""What only Windows does. `scripts/test.py --windows` runs these under Wine."""

import subprocess
import sys
import threading
from pathlib import Path

import pytest

from otto_dsl.browser.network.download_mark import mark_as_download
from otto_dsl.browser.process import discovery, processes
from otto_dsl.browser.process.profile import Profile
from otto_dsl.core import private_files
from tests.support.cli import program
from tests.support.running import whole_file, write_text

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

# Without the launcher of a virtual environment, whose process is another.
PYTHON = sys._base_executable
WINDOW = """
import tkinter, sys
window = tkinter.Tk()
window.protocol("WM_DELETE_WINDOW", lambda: sys.exit(42))
window.update()
print(flush=True)
window.mainloop()
"""
SLEEPER = """
import time
try:
    print("started")
    time.sleep(60)
except KeyboardInterrupt:
    print("interrupted")
"""
# Prints what became of an ordinary child, and of the driver.
CTRL_C_WITH_A_DRIVER = """
import contextlib, os, pathlib, signal, subprocess, sys, time
from otto_dsl.browser.process.driver_process import DriverProcess

with contextlib.ExitStack() as ending:
    driver = DriverProcess(pathlib.Path(sys.argv[1]), ending)
    ordinary = subprocess.Popen(sys.argv[1], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    ordinary.stdout.readline()
    while not driver.output():
        time.sleep(0.1)
    with contextlib.suppress(KeyboardInterrupt):
        os.kill(0, signal.CTRL_C_EVENT)
        time.sleep(60)
    print(ordinary.stdout.readline())
    time.sleep(1)
    print(driver.output())
"""


@pytest.mark.parametrize("output", ["pretty", "csv", "xlsx"])
def test_output_can_go_to_nul(otto, output):
    file = write_text(otto.folder / "rows.yaml", whole_file("site: shop.test\nsteps: [return: [{a: 1}]]"))
    with open("NUL", "w") as nowhere:
        line = [program(), "run", file, "--output", output]
        done = subprocess.run(line, env=otto.env, stdout=nowhere, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")
    assert otto("run", file, "--out", "NUL").value == [{"a": 1}]


def test_powershell_is_seen_through_the_launchers(otto):
    """Python takes its name, since Wine has no PowerShell."""
    shell = "import subprocess, sys; subprocess.run(sys.argv[1:], stdout=sys.stdout, stderr=sys.stderr)"
    file = write_text(otto.folder / "rows.yaml", whole_file("site: shop.test\nsteps: [return: [{a: '=1'}]]"))

    def typed(output):
        line = ["powershell.exe", "-c", shell, program(), "run", file, "--output", output]
        return subprocess.run(
            line, executable=PYTHON, env=otto.env | {"PSModulePath": "set"}, capture_output=True
        )

    assert typed("csv").stdout.decode() == "\N{BYTE ORDER MARK}a\r\n'=1\r\n"
    assert b"Windows PowerShell would damage" in typed("xlsx").stderr


def test_nobody_is_asked_a_question_at_nul(otto):
    line = [program(), "run", "shop.test", "example", "pin:ask"]
    done = subprocess.run(line, env=otto.env, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    assert b"There is no terminal" in done.stderr


def test_the_folder_of_the_first_command_can_be_removed(own_otto, tmp_path):
    (folder := tmp_path / "first").mkdir()
    assert own_otto.run("- return: 1", cwd=folder).value == 1
    folder.rmdir()


def test_a_program_on_the_path_is_found_by_its_name_alone(tmp_path, monkeypatch):
    (driver := tmp_path / "chromedriver.exe").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SE_CHROMEDRIVER", raising=False)
    assert discovery.installed_driver(Path("C:/nowhere/chrome.exe")) == driver


def test_a_download_is_marked_as_from_the_internet(tmp_path):
    (file := tmp_path / "invoice.xlsm").write_text("macros")
    mark_as_download(str(file))
    assert "ZoneId=3" in Path(f"{file}:Zone.Identifier").read_text()
    assert file.read_text() == "macros"


def test_a_file_is_replaced_once_its_reader_has_closed_it(tmp_path):
    (file := tmp_path / "ready.json").write_text("old")
    threading.Timer(0.1, file.open().close).start()
    private_files.write(file, b"new")
    assert file.read_text() == "new"


def test_a_program_is_asked_to_quit_by_closing_its_window():
    with subprocess.Popen([PYTHON, "-c", WINDOW], stdout=subprocess.PIPE) as window:
        try:
            window.stdout.readline()
            processes.ask_to_quit(window.pid)
            assert window.wait(60) == 42
        finally:
            window.kill()


def test_the_process_that_has_the_profile_is_named(tmp_path, fails):
    (tmp_path / "lockfile").touch()
    line = [PYTHON, "-c", "input()", f"--user-data-dir={tmp_path}"]
    with subprocess.Popen(line, stdin=subprocess.PIPE) as holder:
        try:
            with fails("profile_locked") as error:
                Profile(tmp_path, Path("chrome.exe")).claim()
        finally:
            holder.kill()
    assert error.value.details["pid"] == holder.pid


def test_ctrl_c_does_not_reach_the_driver(tmp_path):
    sleeper = write_text(tmp_path / "sleeper.py", SLEEPER)
    driver = write_text(tmp_path / "driver.bat", f'@"{PYTHON}" -u "{sleeper}"')
    line = [sys.executable, "-c", CTRL_C_WITH_A_DRIVER, driver]
    # In a console of its own, so that Ctrl-C does not reach the tests.
    done = subprocess.run(line, capture_output=True, timeout=120, creationflags=subprocess.CREATE_NO_WINDOW)
    assert done.stdout.split() == [b"interrupted", b"started"], done.stderr
