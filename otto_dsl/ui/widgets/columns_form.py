"""Choosing and naming the columns of an `extract` step."""

import re

from nicegui import ui

from otto_dsl.authoring.codegen import text_edits
from otto_dsl.authoring.codegen.text_edits import DataPath
from otto_dsl.core.errors import CommandError
from otto_dsl.formats.flatten import Record
from otto_dsl.language.source.nodes import Node
from otto_dsl.ui.widgets.basics import box, field, text
from otto_dsl.ui.widgets.tables import cell_text

# Where a column can be named. One that is gone would be null there, with no error.
_USES = re.compile(r"\$\{\{.*?\}\}|\b(sortBy|uniqueBy|skipIfMissing):.*")


class ColumnsForm:
    def __init__(self, fields: Node, example: Record | None = None) -> None:
        self._columns: dict[str, tuple[ui.checkbox, ui.input]] = {}
        text("Columns", tag="h2")
        with box("columns"):
            for name in (each for each in fields.keys if not each.startswith("_")):
                keep = ui.checkbox(value=True)
                keep.props["aria-label"] = f"Keep the column {name}"
                self._columns[name] = (
                    keep,
                    field(f"Name of the column {name}", name).bind_enabled_from(keep, "value"),
                )
                text(cell_text((example or {}).get(name)), "muted", "span")

    @property
    def names(self) -> dict[str, str]:
        """The new name of each column that is kept."""
        return {old: (new.value or "").strip() for old, (keep, new) in self._columns.items() if keep.value}

    def applied(self, source: str, path: DataPath) -> str:
        names = self.names
        if not names or not all(names.values()) or len(set(names.values())) < len(names):
            raise CommandError(
                "invalid_command", "Keep at least one column, and give each a name of its own.", hint=" "
            )
        uses = " ".join(match[0] for match in _USES.finditer(source))
        for name in (each for each in self._columns if names.get(each) != each):
            if re.search(rf"(?<!\w)(?<!input\.){re.escape(name)}(?!\w)", uses):
                message = f'Another part of the command uses the column "{name}".'
                raise CommandError("edit_not_possible", message, hint="Change that part first.")
        for name in self._columns.keys() - names.keys():
            source = text_edits.remove_entry(source, path, name)
        return text_edits.rename_keys(source, path, {old: new for old, new in names.items() if old != new})
