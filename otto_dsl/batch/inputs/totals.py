"""Finding the rows of a sheet that add up the others."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from otto_dsl.formats.sheet import Formatted, Line

# 10, 20, 30 is as likely to be three amounts as two and their sum.
MIN_ROWS_ADDED_UP = 3
_TOTAL_WORDS = (
    "totals?|totale|totaal|totalt|sum|summe|summa|suma|somme|soma|gesamt|итого|всего|合计|合計|总计"
)
_TOTAL_LABEL = re.compile(rf"(?i)(grand |sub[- ]?)?({_TOTAL_WORDS}):?")
_MENTIONS_TOTAL = re.compile(rf"(?i)({_TOTAL_WORDS})\b")
_CURRENCY = r"(?:[^\w\s.,+-]|[A-Z]{3} | ?[A-Z]{3}$)? ?"
_AMOUNT = re.compile(rf"(-?){_CURRENCY}(-?)([1-9]\d?\d?(?:[ .,'’]\d{{3}})+|\d+)(?:[.,](\d+))? ?{_CURRENCY}")


def total_rows(lines: list[Line]) -> set[int]:
    """Their numbers. A row is one if at least half of its amounts are sums, or by its formula or label."""
    amounts: Counter[int] = Counter()
    sums: Counter[int] = Counter()
    filled = Counter(at for line in lines for at, cell in enumerate(line.cells) if cell is not None)
    usual = [at for at, count in filled.items() if count > len(lines) / 2]
    for place in filled:
        cells = ((line, line.cells[place]) for line in lines if place < len(line.cells))
        column = [(line, amount) for line, cell in cells if (amount := _amount(cell))]
        amounts.update(line.number for line, _ in column)
        sums.update({line.number for line in _sums_in(column, usual)})
    found = {number for number, count in sums.items() if 2 * count >= amounts[number]}
    found.update(line.number for line in lines if line.has_total_formula)
    first, *others = [cell for cell in lines[-1].cells if cell is not None]
    if _TOTAL_LABEL.fullmatch(str(first)) and others and all(_amount(each) is not None for each in others):
        found.add(lines[-1].number)
    return found


def _sums_in(column: list[tuple[Line, float]], usual: list[int]) -> Iterator[Line]:
    """The sum of all the others, above or below them, and subtotals with their grand total."""
    half = math.fsum(amount for _, amount in column) / 2
    sums = [line for line, amount in column if _equal(amount, half)] if len(column) > 2 else []
    subtotals: list[Line] = []
    group_size, group_sum, so_far = 0, 0.0, 0.0
    for line, amount in column:
        # Without a label, a group's only row cannot be told from a repeated amount.
        is_subtotal = _equal(amount, group_sum) and (group_size > 1 or _has_label(line))
        if is_subtotal or (subtotals and _equal(amount, so_far)):
            subtotals.append(line)
            group_size, group_sum = 0, 0.0
        else:
            group_size, group_sum, so_far = group_size + 1, group_sum + amount, so_far + amount
    ends = (column[0][0], column[-1][0]) if len(column) > MIN_ROWS_ADDED_UP else ()
    yield from (each for each in sums if each in ends or _stands_out(each, usual))
    covers_all = not group_size and len(column) - len(subtotals) >= MIN_ROWS_ADDED_UP
    yield from (each for each in subtotals if covers_all or _stands_out(each, usual))


def _stands_out(line: Line, usual: list[int]) -> bool:
    return _has_label(line) or any(at >= len(line.cells) or line.cells[at] is None for at in usual)


def _has_label(line: Line) -> bool:
    return any(isinstance(cell, str) and _MENTIONS_TOTAL.search(cell) for cell in line.cells)


def _equal(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-12)


def _amount(cell: Any) -> float | None:
    if isinstance(cell, Formatted):
        cell = cell.value
    if isinstance(cell, str) and (found := _AMOUNT.fullmatch(cell)):
        whole = found[3] if found[3].isdigit() else re.sub(r"\D", "", found[3])
        return float(f"{found[1] or found[2]}{whole}.{found[4] or 0}")
    return cell if type(cell) in (int, float) else None
