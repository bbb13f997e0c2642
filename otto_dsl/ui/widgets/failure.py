"""A run that failed: the step, the picture, the cause, and what to do next."""

from pathlib import Path

from nicegui import ui

from otto_dsl.core.errors import CommandError
from otto_dsl.runtime.report.store import picture_in
from otto_dsl.ui.model.sentences import sentence_at
from otto_dsl.ui.model.workbench import OpenCommand
from otto_dsl.ui.widgets import layout, messages
from otto_dsl.ui.widgets.basics import box, button, link_button, text
from otto_dsl.ui.widgets.login import login_controls

_NEEDS_THE_USER = ("manual_login_required", "site_blocked")


def show_failure(
    opened: OpenCommand, error: CommandError, *, is_draft: bool = False, offers_repair: bool = True
) -> None:
    """With `is_draft`, the run was of the unsaved text, on the Edit screen."""
    with messages.error(error):
        if error.code in _NEEDS_THE_USER:
            return login_controls(opened.bench, opened.site)
    report = Path(error.details["report"]) if "report" in error.details else None
    if not (error.source or report):
        return None
    with box("card split"):
        with box("stack"):
            if source := error.source:
                text("Where it stopped", tag="h2")
                if not is_draft and (said := sentence_at(source.file, source.line)):
                    text(said, "lead")
                text(f"Line {source.line} of {Path(source.file).name}", "muted")
                text(source.text.strip(), tag="pre")
            if nearest := error.details.get("candidates") or error.details.get("matches"):
                text("The nearest things on the page", tag="h3")
                with box(tag="ul"):
                    for each in nearest:
                        text(str(each["element"]), tag="li")
            with box("row"):
                if report and offers_repair and not is_draft:
                    button("Repair", lambda: _repair(opened), "primary", "build")
                if not is_draft:
                    link_button("Edit the steps", layout.path_of(opened.site, opened.id, "edit"), icon="edit")
                if report:
                    link_button("Full report", f"/report/{report.stem}", "quiet").props["target"] = "_blank"
        if report and (image := picture_in(report)):
            picture(image, "The page when the run stopped")
    return None


def _repair(opened: OpenCommand) -> None:
    from otto_dsl.ui.model import repairs

    repairs.start(opened, opened.given_inputs)
    ui.navigate.to(layout.path_of(opened.site, opened.id, "repair"))


def picture(data_url: str, description: str) -> None:
    with box("picture", "figure"):
        ui.element("img").props.update(src=data_url, alt=description)
        text(description, "muted", "figcaption")
