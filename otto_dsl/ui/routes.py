"""The addresses. A screen's module is imported when it is first shown, which keeps the start quick."""

import tempfile
from importlib import import_module
from pathlib import Path

from fastapi import HTTPException
from nicegui import app, ui
from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response, StreamingResponse

from otto_dsl.core.envelope import as_command_error
from otto_dsl.core.errors import CommandError
from otto_dsl.formats import writers
from otto_dsl.runtime.report.store import find_report
from otto_dsl.ui.model.tables import TABLES, Table
from otto_dsl.ui.model.workbench import Workbench
from otto_dsl.ui.widgets import layout, messages

_PAGES = {"/": "commands", "/new": "new", "/watches": "watches", "/import": "sharing"}
# A report holds text from a site. It gets an origin of its own, and no scripts.
_REPORT_POLICY = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def register(bench: Workbench) -> None:
    for path, name in _PAGES.items():
        _add_page(bench, path, name)
    app.on_exception(lambda problem: messages.notify_error(as_command_error(problem)))

    @ui.page("/command/{site}/{command_id}/{tab}")
    def command_page(site: str, command_id: str, tab: str) -> None:
        with layout.frame(bench, "/", command_id, is_wide=tab == "edit"):
            if tab not in layout.COMMAND_TABS:
                raise CommandError("invalid_url", "There is no such page.", hint="Go back to Commands.")
            opened = bench.command(site, command_id)
            layout.command_heading(opened, tab)
            import_module(f"otto_dsl.ui.pages.{tab}").show(opened)

    @app.get("/table/{table_id}")
    def rows(table_id: str) -> Response:
        return StreamingResponse(_table(table_id).json_pieces(), media_type="application/json")

    @app.get("/table/{table_id}/{format}")
    def download(table_id: str, format: str) -> Response:
        table = _table(table_id)
        if format not in ("csv", "xlsx"):
            raise HTTPException(404)
        folder = tempfile.TemporaryDirectory(prefix="otto-")
        try:
            writers.write_records(table.records, format, file := Path(folder.name, "rows"))
        except CommandError as error:
            raise HTTPException(422, error.message) from None
        return FileResponse(
            file, filename=f"{table.name}.{format}", background=BackgroundTask(folder.cleanup)
        )

    @app.get("/report/{run_id}")
    def report(run_id: str) -> Response:
        try:
            file = find_report(bench.settings.runs_folder, run_id)
        except CommandError as error:
            raise HTTPException(404, error.message) from None
        return FileResponse(file, headers={"Content-Security-Policy": _REPORT_POLICY})


def _add_page(bench: Workbench, path: str, name: str) -> None:
    @ui.page(path)
    def page() -> None:
        with layout.frame(bench, path, layout.SECTIONS[path]):
            import_module(f"otto_dsl.ui.pages.{name}").show(bench)


def _table(table_id: str) -> Table:
    if not (table := TABLES.get(table_id)):
        raise HTTPException(404, "A newer run has replaced this result.")
    return table
