"""Reading CSV, whichever separator it has."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice

from otto_dsl.core import limits
from otto_dsl.formats.excel import unescape_from_excel
from otto_dsl.formats.sheet import (
    HEADER_WITHIN,
    Line,
    Sheet,
    clean_text,
    fit,
    header_of,
    sheet_of,
    unreadable_file,
)

# Under a header of one column, a comma is part of the value.
NO_SEPARATOR = "\x1f"
_SEPARATORS = (NO_SEPARATOR, ",", ";", "\t", "|")


def read_csv(text: str, inputs: Collection[str]) -> Sheet:
    text = re.sub(r'(?m)(?<=[^"\n,;\t|])" +$', '"', text)
    separator, _ = separator_and_header(text, inputs)
    sheet = sheet_of(list(islice(_lines(text, separator), limits.BATCH_ROWS + HEADER_WITHIN + 1)), inputs)
    sheet.commas_separate = separator in (",", NO_SEPARATOR)
    return sheet


def separator_and_header(text: str, inputs: Collection[str]) -> tuple[str, Line]:
    csv.field_size_limit(limits.BATCH_FILE_BYTES)
    headers = {
        separator: header_of(islice(_lines(text, separator, strict=False), HEADER_WITHIN), inputs)
        for separator in _SEPARATORS
    }

    def fit_with(separator: str) -> tuple[int, int, int]:
        named, width = fit(headers[separator], inputs)
        # Where no input is named, a single column must not lose to a comma further down.
        return (named, 0, width) if named else (0, -headers[separator].number, width)

    separator = max(_SEPARATORS, key=fit_with)
    return separator, headers[separator]


def _lines(text: str, separator: str, strict: bool = True) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            values = [clean_text(unescape_from_excel(cell.strip())) for cell in cells]
            if any(values) and not (len(values) == 1 and re.fullmatch(r"```\w*|sep=.?", values[0] or "")):
                yield Line(number, values)
    except csv.Error as error:
        raise unreadable_file(
            f"Row {number + 1} has a quotation mark that is never closed, or is closed too early.",
            'Put quotes around the whole value, and double those inside it: "a ""quoted"" word".',
        ) from error
