"""Paths and the program's name, as a person would type them into a terminal."""

import os
import shlex
import shutil
import subprocess
import sys

from otto_dsl.cli.ui.terminal import short_path


def path(file: str | os.PathLike[str]) -> str:
    text = short_path(file)
    return subprocess.list2cmdline([text]) if sys.platform == "win32" else shlex.quote(text)


def program() -> str:
    """This otto is not on the PATH when it lives in a clone's environment."""
    on_path, this = shutil.which("otto"), shutil.which(sys.argv[0])
    return "otto" if not this or (on_path and os.path.samefile(on_path, this)) else path(this)
