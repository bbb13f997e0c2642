"""The question that comes before anything is changed on a site."""

from collections.abc import Sequence

from otto_dsl.authoring.codegen import text_edits
from otto_dsl.authoring.editing import outline
from otto_dsl.formats.flatten import Record
from otto_dsl.language.model.program import Command
from otto_dsl.ui.model.sentences import sentence
from otto_dsl.ui.widgets import tables
from otto_dsl.ui.widgets.basics import badge, box, button, dialog, text

DRY_RUN, GO_AHEAD = "dry run", "go ahead"
MAX_STEPS_SHOWN = 12


async def ask_before_write(
    command: Command, extent: Sequence[str], rows: Sequence[Record], action: str
) -> str | None:
    """DRY_RUN, GO_AHEAD, or None if the person cancels. `extent` are sentences about how much it will do."""
    asking, body = dialog(f"This may change something on {command.site.name}")
    source = command.file.read_text("utf-8-sig")
    steps = outline.steps_at(source, text_edits.parse(source), ("steps",))
    with body:
        text(" ".join([command.metadata["description"], *extent]))
        if any(rows):
            tables.plain(rows, "What will be sent", wraps=True)
        with box("sentences", "ol"):
            for step in steps[:MAX_STEPS_SHOWN]:
                with box(tag="li"):
                    text(f"{sentence(step)} ", tag="span")
                    if step.node.data().get("commit"):
                        badge("changes the site", "warning")
        if steps[MAX_STEPS_SHOWN:]:
            text(f"And {len(steps) - MAX_STEPS_SHOWN} more steps.", "muted")
        with box("row end"):
            button("Cancel", asking.close).props("autofocus")
            button("Dry run", lambda: asking.submit(DRY_RUN))
            button(action, lambda: asking.submit(GO_AHEAD), "danger")
    answer: str | None = await asking
    return answer
