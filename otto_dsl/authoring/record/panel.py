"""What the overlay shows, and what its buttons do."""

from __future__ import annotations

from typing import TypedDict

from otto_dsl.authoring.record.entries import RecordedStep
from otto_dsl.authoring.record.transcript import Transcript

_PREVIEW_ROWS = 4
_USE_THE_SITE = "Use the site as you would. To collect data, press Pick columns."
_PICK = "Click each value that you want, all in one row. Click a link twice for its address too."
_SIGNING_IN = "Signing in is not recorded. The command will ask you to sign in when it needs to."
_ACROSS_ROWS = "That value is in another row. Pick all the values in the same one."


class Press(TypedDict):
    """Of a button in the overlay. It has those of the other keys that the button needs."""

    type: str
    id: int
    pick: str
    name: str
    on: bool


class Panel:
    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.picking = False
        self.finished = False
        self._left = False
        self._warning: str | None = None

    def press(self, message: Press) -> None:
        """Presses can name a step or a column that has gone since the panel was drawn."""
        transcript = self.transcript
        entry = transcript.find(message.get("id", 0))
        column = next((each for each in transcript.last.columns if each["pick"] == message.get("pick")), None)
        match message["type"]:
            case "finish":
                self.finished = True
            case "picking":
                self.picking = message["on"]
            case "move":
                self._left = not self._left
            case "across rows":
                self._warning = _ACROSS_ROWS
            case "toggle paging":
                transcript.last.whole_list = not transcript.last.whole_list
            case "toggle input" if entry:
                transcript.toggle_input(entry)
            case "name input" if entry:
                entry.input_name = message["name"] or entry.input_name
            case "toggle commit" if entry:
                entry.commit = not entry.commit
            case "remove step" if entry:
                transcript.entries.remove(entry)
            case "name column" if column:
                column["name"] = message["name"] or column["name"]
            case "remove column" if column:
                transcript.remove_column(column)

    def view(self) -> dict[str, object]:
        transcript = self.transcript
        signing_in = transcript.sign_in is not None and transcript.sign_in.under_way
        advice = self._warning or (_PICK if self.picking else _SIGNING_IN if signing_in else _USE_THE_SITE)
        self._warning = None
        return {
            "steps": [_line(entry, fixed=entry is transcript.entries[0]) for entry in transcript.entries],
            "table": _table(transcript.last) if transcript.last.columns else None,
            "picking": self.picking,
            "left": self._left,
            "advice": advice,
        }


def _line(entry: RecordedStep, *, fixed: bool) -> dict[str, object]:
    line = {"id": entry.id, "text": entry.describe(), "fixed": fixed}
    return (
        line
        | ({"input": entry.input_name} if entry.takes_text else {})
        | ({"commit": entry.commit} if entry.acts else {})
    )


def _table(entry: RecordedStep) -> dict[str, object]:
    count = entry.gesture["count"]
    rows = zip(*(column["values"][:_PREVIEW_ROWS] for column in entry.columns), strict=False)
    return {
        "columns": [{"pick": column["pick"], "name": column["name"]} for column in entry.columns],
        "preview": [[value or "" for value in row] for row in rows],
        "count": count,
        "more": "All pages" if entry.gesture["next"] else "Scroll for more" if count > 1 else None,
        "all": entry.whole_list,
    }
