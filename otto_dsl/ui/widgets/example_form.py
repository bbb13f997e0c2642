"""Values that the person can see in one row, each with a name for its column."""

from nicegui import ui

from otto_dsl.core.errors import CommandError
from otto_dsl.ui.widgets.basics import box, button, field


class ExampleForm:
    def __init__(self, rows: int, values: dict[str, str] | None = None) -> None:
        self._pairs: list[tuple[ui.input, ui.input]] = []
        self._place = box("stack tight")
        given = list((values or {}).items())
        for name, value in given + [("", "")] * (rows - len(given)):
            self._add(name, value)
        with box("row"):
            button("Another column", lambda: self._add("", ""), "quiet", "add")

    def _add(self, name: str, value: str) -> None:
        number = len(self._pairs) + 1
        with self._place, box("pair"):
            self._pairs.append(
                (field(f"Name of column {number}", name), field(f"Its value in one row ({number})", value))
            )

    def read(self) -> dict[str, str]:
        pairs = [((name.value or "").strip(), (value.value or "").strip()) for name, value in self._pairs]
        pairs = [pair for pair in pairs if any(pair)]
        if (
            not pairs
            or not all(map(all, pairs))
            or len(dict(pairs)) < len(pairs)
            or any(name[0] == "_" for name, _ in pairs)
        ):
            hint = "A name cannot be used twice, or start with _."
            raise CommandError("invalid_usage", "Give each column a name and a value.", hint=hint)
        return dict(pairs)
