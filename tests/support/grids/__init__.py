"""Pages with real grid libraries. Each script draws the page's `rows` and `columns` in its `holder`."""

import json
from pathlib import Path

from tests.support.bundles import bundle

FOLDER = Path(__file__).parent
LIBRARIES = sorted(script.stem for script in FOLDER.glob("*.js"))


def serve(web, url: str, library: str, rows: list[dict], *, pinned: int = 0) -> str:
    """`pinned` is the number of columns that stay in view at the left."""
    script = bundle(FOLDER / f"{library}.js")
    styles = script.with_suffix(".css")
    web.script(f"{url}/grid.js", script.read_bytes())
    return web.page(
        url,
        f"""<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
        <style>{styles.read_text("utf-8") if styles.exists() else ""}</style>
        <div id="holder" style="width: 900px; height: 600px"></div>
        <script>const rows = {json.dumps(rows)}, columns = Object.keys(rows[0]), pinned = {pinned}</script>
        <script src="{url.rpartition("/")[2]}/grid.js"></script>""",
    )
