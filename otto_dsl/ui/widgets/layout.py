"""What every screen has around it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import quote

from nicegui import ui

from otto_dsl.core.envelope import as_command_error
from otto_dsl.core.errors import CommandError, plural
from otto_dsl.ui.model.workbench import OpenCommand, Workbench
from otto_dsl.ui.widgets import messages
from otto_dsl.ui.widgets.basics import box, button, confirm, empty_state, text

SECTIONS = {"/": "Commands", "/new": "New", "/watches": "Watches", "/import": "Import"}
# By the name of the module in pages/.
COMMAND_TABS = {"run": "Run", "batch": "Spreadsheet", "edit": "Edit", "repair": "Repair"}


def path_of(site: str, command_id: str, tab: str = "run") -> str:
    return f"/command/{quote(site, safe='')}/{quote(command_id, safe='')}/{tab}"


@contextmanager
def frame(bench: Workbench, section: str, title: str, *, is_wide: bool = False) -> Iterator[None]:
    ui.page_title(f"{title} · otto")
    with ui.header().classes("top"):
        text("otto", "logo", "span")
        with box("links", "nav").props('aria-label="Main"'):
            for path, label in SECTIONS.items():
                _nav_link(label, path, path == section)
        busy = text("", "muted", "span")
        busy.bind_text_from(bench, "running", lambda jobs: f"{len(jobs)} running" if jobs else "")
        button("Quit", lambda: _quit(bench, page), "quiet", "power_settings_new")
    with box(f"page stack {'wide' * is_wide}") as page:
        try:
            yield
        except Exception as problem:
            messages.error(as_command_error(problem))


def heading(title: str, explanation: str) -> ui.element:
    """Returns the place for its buttons."""
    with box("heading"):
        with box("grow"):
            text(title, tag="h1")
            text(explanation, "muted")
        return box("row")


def command_heading(opened: OpenCommand, tab: str) -> None:
    description = ""
    with suppress(CommandError):
        description = opened.load().metadata["description"]
    with heading(opened.id, " · ".join(filter(None, [opened.site, description]))):
        button("Export", lambda: _export(opened), icon="ios_share")
    with box("tabs", "nav").props('aria-label="This command"'):
        for name, label in COMMAND_TABS.items():
            _nav_link(label, path_of(opened.site, opened.id, name), name == tab)
    if tab != "edit" and opened.has_unsaved_changes:
        messages.note(
            "This command has changes in Edit that are not saved. They are not used here.", "warning"
        )


def _nav_link(label: str, path: str, is_current: bool) -> None:
    ui.link(label, path).props("aria-current=page" * is_current)


def _export(opened: OpenCommand) -> None:
    from otto_dsl.authoring.sharing import archive, exporting

    packed = exporting.export(opened.load(), opened.bench.roots, messages.notify)
    ui.download.content(packed.to_bytes(), f"{opened.id}{archive.SUFFIX}", "application/zip")
    messages.notify(f"Exported {plural(len(packed.files), 'file')}, with no login or recording.")


async def _quit(bench: Workbench, page: ui.element) -> None:
    losses = ["What is running will be cancelled."] * bool(bench.running)
    losses += ["Changes that are not saved will be lost."] * bench.has_unsaved_changes
    if await confirm(
        "Quit otto?", " ".join([*losses, "Results that you have not downloaded are not kept."]), "Quit"
    ):
        with page.clear():
            empty_state("power_settings_new", "otto has stopped", "You can close this tab.")
        ui.query("body").classes("stopped")
        ui.timer(0.3, bench.quit, once=True)
