"""Import: what an exported command would do, and then adding it."""

from nicegui import ui

from otto_dsl.authoring.sharing import archive, importing
from otto_dsl.authoring.sharing.importing import Import
from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError
from otto_dsl.ui.model.workbench import Workbench
from otto_dsl.ui.widgets import layout, messages
from otto_dsl.ui.widgets.basics import box, button, field, link_button, text
from otto_dsl.ui.widgets.drop_zone import drop_zone


def show(bench: Workbench) -> None:
    def look_at(content: bytes, name: str | None = None) -> None:
        with preview.clear():
            try:
                _show_import(bench, importing.prepare(archive.read(content), bench.settings, name))
            except CommandError as error:
                with messages.error(error):
                    if name or error.details.get("isCommand"):
                        with box("row"):
                            other = field("Another name", name or "")
                            button("Use this name", lambda: look_at(content, other.value))

    layout.heading(
        "Import", "Add a command that someone has exported. To share one of yours, open it and press Export."
    )
    preview = box("stack job")
    advice = f"Its name ends in {archive.SUFFIX}. otto shows you what it does before it adds anything."
    drop_zone(
        "Drop an exported command here", advice, limits.IMPORT_BYTES, lambda _, content: look_at(content)
    )


def _show_import(bench: Workbench, prepared: Import) -> None:
    summary = prepared.summary
    path = layout.path_of(summary["site"], summary["command"])

    def install() -> None:
        prepared.install(bench.settings)
        ui.navigate.to(path)

    with box("card stack"):
        text(f"{summary['command']}, for {summary['site']}", tag="h2")
        text(summary["description"], "muted")
        for sentence, calls_for_care in prepared.facts():
            messages.note(sentence, "warning" if calls_for_care else "info")
        for entry, content in prepared.files.items():
            with ui.expansion(f"Read {entry}").classes("more"):
                text(content, tag="pre")
        with box("row"):
            if prepared.files:
                button("Import", install, "primary")
                text(
                    "A command runs in your signed-in browser. Import it only if you trust its author.",
                    "muted",
                )
            else:
                link_button("Open it", path, "primary")
                text("You have this command already.", "muted")
