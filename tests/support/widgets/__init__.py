"""Pages with real widget libraries. Those in quick/ are small, and those in full/ are for `--widgets`."""

from pathlib import Path

from tests.support.bundles import bundle

FOLDER = Path(__file__).parent


def serve(web, widget: str) -> str:
    """Serve a widget such as "flatpickr/typed", and give its address.

    The page has a Save button, which puts the value of the library's own model in `saved`, as JSON.
    """
    library, name = widget.split("/")
    (source,) = FOLDER.glob(f"*/{library}.js")
    script = bundle(source, sorted(FOLDER.glob("*.js")))
    styles = script.with_suffix(".css")
    css = styles.read_text("utf-8") if styles.exists() else ""
    url = web.page(
        "https://shop.test/widget",
        f"""<!doctype html><html lang="en"><style>{css}</style>
        <body style="margin: 24px"><h1>Order</h1><main id="app" style="width: 600px"></main>
        <p><button id="save" hidden>Save</button></p>
        <script src="{web.script("https://shop.test/widget.js", script.read_bytes())}"></script>""",
    )
    return f"{url}?{name}"
