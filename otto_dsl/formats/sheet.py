"""A table as people save it, and finding its header below any title rows."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from otto_dsl.core.errors import CommandError

HEADER_WITHIN = 50
_INVISIBLE = " \0\N{ZERO WIDTH SPACE}\N{BYTE ORDER MARK}"


class Line(NamedTuple):
    number: int  # as a spreadsheet counts rows
    cells: list[Any]  # None where blank
    is_hidden: bool = False  # or filtered out
    has_total_formula: bool = False


class Unreadable(NamedTuple):
    """A cell whose value the file has lost. `reason` follows the column's name in a sentence."""

    reason: str


class Formatted(NamedTuple):
    """A number or a time that its cell's format shows in another way."""

    value: Any
    text: str | Unreadable

    def __str__(self) -> str:
        return str(self.text if isinstance(self.text, str) else self.value)


@dataclass
class Sheet:
    header: list[str]
    lines: list[Line]
    # Where they do not, 1.234 may well be a thousand.
    commas_separate: bool = False
    title: str | None = None  # in a workbook


def plain_name(name: object) -> str:
    """So that the column "Order ID" is the input orderId."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(name))).casefold()


def clean_text(text: str) -> str | None:
    """Without the invisible characters at the ends of a cell."""
    shown = text.replace("\N{NO-BREAK SPACE}", " ").strip().strip(_INVISIBLE)
    return unicodedata.normalize("NFC", shown) or None


def fit(line: Line, inputs: Collection[str]) -> tuple[int, int]:
    """How much a line looks like the header: the inputs that it names, then its width."""
    names = {plain_name(cell) for cell in line.cells if cell is not None}
    return len(names & set(map(plain_name, inputs))), len(names)


def header_of(lines: Iterable[Line], inputs: Collection[str]) -> Line:
    near_top = (line for line in lines if line.number <= HEADER_WITHIN)
    return max(near_top, key=lambda line: _rank(line, inputs), default=Line(0, []))


def sheet_of(lines: list[Line], inputs: Collection[str]) -> Sheet:
    header = header_of(lines, inputs)
    body = [line for line in lines if line.number > header.number and line.cells != header.cells]
    return Sheet(["" if cell is None else str(cell) for cell in header.cells], body)


def unreadable_file(message: str, hint: str) -> CommandError:
    return CommandError("invalid_batch_file", message, hint=hint)


def _rank(line: Line, inputs: Collection[str]) -> tuple[int, int]:
    named, width = fit(line, inputs)
    # If no line names an input, the header is the first line that is more than a title.
    return named, width if named else min(width, 2)
