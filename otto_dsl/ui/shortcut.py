"""A desktop launcher that starts the UI without a terminal."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from otto_dsl.core.atomic_write import replacing
from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings

_ICON = Path(__file__).with_name("static") / "icon.svg"
_MAKE_LINK = """
$path = Join-Path ([Environment]::GetFolderPath('Desktop')) "$env:LINK_NAME.lnk"
$link = (New-Object -ComObject WScript.Shell).CreateShortcut($path)
$link.TargetPath = $env:LINK_TARGET; $link.Arguments = $env:LINK_ARGUMENTS
$link.WorkingDirectory = $env:LINK_FOLDER; $link.WindowStyle = 7; $link.Save()
[Console]::OutputEncoding = [Text.Encoding]::UTF8; $path
"""
_APP_INFO = {"CFBundleExecutable": "otto", "CFBundlePackageType": "APPL", "LSUIElement": True}


def make(settings: Settings) -> list[Path]:
    """The launcher has this home, profile and command folders. Commands save their files in Downloads."""
    words = [sys.executable, "-P", "-m", "otto_dsl", "ui", "--home", settings.home]
    words += ["--profile", settings.profile, *(w for each in settings.commands for w in ("--commands", each))]
    name = "otto" if settings.profile == "default" else f"otto-{Path(settings.profile).name}"
    folder = downloads if (downloads := Path.home() / "Downloads").is_dir() else Path.home()
    return {"win32": _windows_link, "darwin": _mac_app}.get(sys.platform, _desktop_entries)(
        name, words, folder
    )


def _desktop_entries(name: str, words: list[str], folder: Path) -> list[Path]:
    entry = {
        "Type": "Application",
        "Name": name,
        "Comment": "Turn websites into commands",
        "Exec": " ".join(map(_desktop_argument, words)),
        "Path": str(folder),
        "Icon": str(_ICON),
        "Terminal": "false",
        "Categories": "Utility;",
    }
    lines = [f"{key}={value}".replace("\\", "\\\\").replace("\n", "\\n") for key, value in entry.items()]
    menu = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "applications")
    places = [menu, *filter(Path.is_dir, [Path.home() / "Desktop"])]
    return [_write(place / f"{name}.desktop", "\n".join(["[Desktop Entry]", *lines, ""])) for place in places]


def _desktop_argument(word: str) -> str:
    """The Desktop Entry specification has its own quoting."""
    return '"' + "".join("%%" if c == "%" else f"\\{c}" if c in '"`$\\' else c for c in word) + '"'


def _mac_app(name: str, words: list[str], folder: Path) -> list[Path]:
    import plistlib

    app = Path.home() / "Desktop" / f"{name}.app"
    _write(app / "Contents/Info.plist", plistlib.dumps(_APP_INFO).decode())
    # In the background, because macOS would not start a running app a second time to show its page.
    _write(app / "Contents/MacOS/otto", f"#!/bin/sh\ncd {shlex.quote(str(folder))}\n{shlex.join(words)} &\n")
    return [app]


def _windows_link(name: str, words: list[str], folder: Path) -> list[Path]:
    values = {
        "NAME": name,
        "TARGET": words[0],
        "ARGUMENTS": subprocess.list2cmdline(words[1:]),
        "FOLDER": folder,
    }
    done = subprocess.run(
        ["powershell", "-NoProfile", "-NonInteractive", "-Command", _MAKE_LINK],
        env=os.environ | {f"LINK_{key}": str(value) for key, value in values.items()},
        capture_output=True,
        encoding="utf-8-sig",
        errors="replace",
    )
    if done.returncode or done.stderr:
        raise CommandError("file_not_written", f"Could not make the shortcut: {done.stderr.strip()}")
    return [Path(done.stdout.strip())]


def _write(path: Path, text: str) -> Path:
    with replacing(path, 0o755) as file:
        file.write(text.encode())
    return path
