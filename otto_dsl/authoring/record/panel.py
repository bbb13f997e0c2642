"""What the overlay shows, and what its buttons do."""

from __future__ import annotations

from typing import TypedDict

from otto_dsl.authoring.record import addresses, roles, saved_check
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
    start: int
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
            case "choose part" if entry:
                transcript.choose_part(entry, message["start"])
            case "name input" if entry:
                entry.input_name = message["name"] or entry.input_name
            case "toggle commit" if entry:
                entry.marked = message["on"]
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
            "steps": _lines(transcript.steps()),
            "typed": transcript.typed(),
            "table": _table(transcript.last) if transcript.last.columns else None,
            "picking": self.picking,
            "left": self._left,
            "advice": transcript.missed or advice,
        }


def _lines(steps: list[RecordedStep]) -> list[dict[str, object]]:
    commits, lines = roles.commits(steps), []
    for step in steps:
        line: dict[str, object] = {"id": step.id, "text": step.describe(), "fixed": step is steps[0]}
        leader = roles.leader_of(step, steps)
        if _can_be_input(step) and not leader and step not in commits:
            line["input"] = step.input_name
        if step.acts or step in commits:
            line["commit"] = step in commits
        if step.input_part:
            line["parts"] = [
                each._asdict() | {"chosen": each == step.input_part} for each in addresses.parts(step.main)
            ]
        if leader:
            line["note"] = f"It follows the input {leader.input_name}."
        elif roles.may_be_absent(step, steps):
            line["note"] = "Only if it shows."
        elif step in commits[-1:] and (check := saved_check.check_after(step, steps)):
            line["note"] = f"Then check that {check.words}."
        lines.append(line)
    return lines


def _can_be_input(step: RecordedStep) -> bool:
    if step.verb == "navigate":
        return bool(addresses.parts(step.main))
    return step.is_field or (step.verb == "click" and bool(step.example) and step.gesture["isItem"])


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
