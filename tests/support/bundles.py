"""Bundles scripts with their npm libraries, using esbuild, and caches the result."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

_ESBUILD_OPTIONS = (
    "--bundle",
    "--minify",
    "--log-level=error",
    "--jsx=automatic",
    "--loader:.js=jsx",
    "--define:global=window",
    *(f"--loader:.{kind}=dataurl" for kind in ("png", "gif", "svg", "ttf", "woff", "woff2", "eot")),
)


def bundle(script: Path, imports: Sequence[Path] = ()) -> Path:
    """The script's bundle. Its styles, if it has any, are in a .css file beside that.

    The package-lock.json of its folder lists its libraries. `imports` are the files of ours that it uses.
    """
    folder, lock = script.parent, script.parent / "package-lock.json"
    build = folder / "build"
    build.mkdir(exist_ok=True)
    bundled = build / _digest(lock, script, *imports) / script.name
    installed = folder / "node_modules" / f".installed-{_digest(lock)}"
    with FileLock(build / "lock"):
        if not bundled.exists():
            if not installed.exists():
                _npm(folder, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--legacy-peer-deps")
                installed.touch()
            _npm(
                folder,
                "exec",
                "--no",
                "--",
                "esbuild",
                script.name,
                *_ESBUILD_OPTIONS,
                f"--outfile={bundled}",
            )
    return bundled


def _digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def _npm(folder: Path, *arguments: str) -> None:
    npm = shutil.which("npm")
    assert npm, "These tests need Node.js and npm."
    # An import from outside the folder must find the folder's libraries too.
    environment = os.environ | {"NODE_PATH": str(folder / "node_modules")}
    subprocess.run([npm, *arguments], cwd=folder, env=environment, check=True)
