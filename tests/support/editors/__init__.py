"""Real editors from npm, bundled with esbuild once and cached."""

from __future__ import annotations

from pathlib import Path

from tests.support.bundles import bundle

FOLDER = Path(__file__).parent
_LIBRARIES = ("lexical", "quill", "tiptap", "react")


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
        url = self._web.script(f"{origin}/editors/{name}", self._bundles[name].read_bytes())
        return f'<script src="{url}"></script>'

    def page(self, kind: str, url: str = "https://shop.test/editor") -> str:
        return self._web.page(
            url,
            "<!doctype html><style>#editor { min-height: 3em; border: 1px solid }</style>"
            f'<div id="editor"></div>{self.script(kind)}'
            f'<script>window.model = editors["{kind}"](document.getElementById("editor"))</script>',
        )


def bundled() -> dict[str, Path]:
    return {f"{name}.js": bundle(FOLDER / f"{name}.js") for name in _LIBRARIES}
