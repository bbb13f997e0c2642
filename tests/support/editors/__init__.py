"""Real editors from npm, bundled with esbuild once and cached."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

FOLDER = Path(__file__).parent
_LIBRARIES = ("lexical", "quill", "tiptap", "react")
_BUNDLES = FOLDER / "build"


class Editors:
    """The `editors` fixture.

        url = editors.page("quill")     # then fill editors.TARGET
        editors.MODEL_TEXT              # a script that gives the text in the editor's own model

    For a page of your own, include `editors.script(kind, origin)`. It defines
    `editors[kind](element, onChange)`, which mounts the editor and gives `{text(), clear()}`.
    """

    KINDS = ("lexical", "lexical-plain", "quill", "tiptap", "react-input", "react-textarea")
    TARGET = "#editor[contenteditable], #editor :is([contenteditable=true], input, textarea)"
    MODEL_TEXT = "return window.model.text()"

    def __init__(self, web) -> None:
        self._web = web
        self._bundles = bundled()

    def script(self, kind: str, origin: str = "https://shop.test") -> str:
        name = f"{kind.split('-')[0]}.js"
        url = self._web.script(f"{origin}/editors/{name}", (self._bundles / name).read_bytes())
        return f'<script src="{url}"></script>'

    def page(self, kind: str, url: str = "https://shop.test/editor") -> str:
        return self._web.page(
            url,
            "<!doctype html><style>#editor { min-height: 3em; border: 1px solid }</style>"
            f'<div id="editor"></div>{self.script(kind)}'
            f'<script>window.model = editors["{kind}"](document.getElementById("editor"))</script>',
        )


def bundled() -> Path:
    """The folder of bundles, built on first need and again when a source changes."""
    sources = [FOLDER / "package-lock.json", *(FOLDER / f"{name}.js" for name in _LIBRARIES)]
    folder = _BUNDLES / hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
    _BUNDLES.mkdir(exist_ok=True)
    with FileLock(_BUNDLES / "lock"):
        if not folder.exists():
            _npm("ci", "--ignore-scripts", "--no-audit", "--no-fund")
            _npm("run", "bundle", "--", f"--outdir={folder}")
    return folder


def _npm(*arguments: str) -> None:
    npm = shutil.which("npm")
    assert npm, "The editor tests need Node.js and npm."
    subprocess.run([npm, *arguments], cwd=FOLDER, check=True)
