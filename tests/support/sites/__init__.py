"""Small working models of the bundled sites, written for this project, each served through a `Web`."""

from pathlib import Path


def script(name: str) -> str:
    """A script of this folder, as an element for a page."""
    return f'<script type="module">{(Path(__file__).parent / name).read_text("utf-8")}</script>'
