"""What openpyxl's streaming reader does not tell about a sheet: hidden rows, merged cells and formulas."""

import posixpath
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from zipfile import ZipFile

from lxml import etree
from openpyxl.formula import Tokenizer
from openpyxl.utils import range_boundaries
from openpyxl.xml.constants import MAX_COLUMN, MAX_ROW, REL_NS

_ADDING_FUNCTIONS = ("SUM(", "SUBTOTAL(", "AGGREGATE(")


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


@dataclass
class Layout:
    hidden_rows: set[int] = field(default_factory=set)
    total_rows: set[int] = field(default_factory=set)  # with a formula that adds up its own column
    merged: list[Area] = field(default_factory=list)
    uncalculated: list[Area] = field(default_factory=list)  # formulas that were saved without a value


def read_layout(archive: ZipFile, title: str) -> Layout:
    layout, number = Layout(), 0
    with archive.open(_part_of_sheet(archive, title)) as part:
        tags = ("{*}row", "{*}mergeCell")
        for _, element in etree.iterparse(part, tag=tags, resolve_entities=False):
            if reference := element.get("ref"):
                layout.merged.append(_area(reference))
                continue
            number = int(element.get("r", number + 1))
            if element.get("hidden") in ("1", "true") or float(element.get("ht", 1)) == 0:
                layout.hidden_rows.add(number)
            for formula in element.iter("{*}f"):
                cell = formula.getparent()
                column = _area(cell.get("r")).left if cell.get("r") else element.index(cell) + 1
                if not cell.findtext("{*}v") and cell.get("t") not in ("str", "inlineStr"):
                    layout.uncalculated.append(Area(column, number, column, number))
                if _adds_up_its_column(formula.text or "", column, number):
                    layout.total_rows.add(number)
            element.clear()
    return layout


def _part_of_sheet(archive: ZipFile, title: str) -> str:
    [book] = _related(archive, "", "[substring-after(@Type, 'relationships/') = 'officeDocument']")
    sheets = _parsed(archive, book).iter("{*}sheet")
    relation = next(each.get(f"{{{REL_NS}}}id") for each in sheets if each.get("name") == title)
    return _related(archive, book, "[@Id = $id]", id=str(relation))[0]


def _related(archive: ZipFile, part: str, condition: str, **values: str) -> list[str]:
    folder, name = posixpath.split(part)
    relations = _parsed(archive, posixpath.join(folder, "_rels", f"{name}.rels"))
    targets: list[str] = relations.xpath(f"*{condition}/@Target", **values)
    return [posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets]


def _parsed(archive: ZipFile, part: str) -> Any:
    return etree.fromstring(archive.read(part), etree.XMLParser(resolve_entities=False))


def _adds_up_its_column(formula: str, column: int, row: int) -> bool:
    """Not so for a sum across its own row, a running total, or a share of another column's sum."""
    if not any(function in formula.upper() for function in _ADDING_FUNCTIONS):
        return False
    areas = []
    for token in Tokenizer(f"={formula}").items:
        if token.subtype != "RANGE" or "!" in token.value:
            continue
        if "[" in token.value:  # a table's column, or its cell in this row
            is_own_row = "This Row" in token.value or "@" in token.value
            areas.append(Area(column, row if is_own_row else 0, column, row if is_own_row else 0))
        else:
            with suppress(ValueError):  # a defined name
                areas.append(_area(token.value))
    uses_own_row = any(area.top <= row <= area.bottom for area in areas)
    return not uses_own_row and any(area.left <= column <= area.right for area in areas)


def _area(reference: str) -> Area:
    left, top, right, bottom = range_boundaries(reference)
    return Area(left or 1, top or 1, right or MAX_COLUMN, bottom or MAX_ROW)
