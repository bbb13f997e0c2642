"""Typing a line into PowerShell."""

import os
import shutil
import subprocess

import pytest

from tests.support.cli import Outcome, program

needs_powershell = pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")


def powershell(otto, line):
    path = os.pathsep.join([os.path.dirname(program()), otto.env["PATH"]])
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    done = subprocess.run(
        [shutil.which("pwsh"), "-NoProfile", "-NonInteractive", "-Command", line],
        cwd=otto.folder,
        env=otto.env | quiet | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    return Outcome(done.returncode, done.stdout, done.stderr)
