"""Opening a file of inputs by its ending."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from otto_dsl.core import json_text, limits
from otto_dsl.formats.csv_reader import read_csv
from otto_dsl.formats.sheet import Line, Sheet, unreadable_file

MAX_KEYS = 1000


@dataclass(frozen=True)
class InputFile:
    path: Path
    sheet: str | None = None
    encoding: str = "utf-8-sig"
    decimal: str | None = None  # "point" or "comma"
    hidden_rows: str | None = None  # "include" or "skip"
    allows_totals: bool = False

    @property
    def is_json(self) -> bool:
        return self.path.suffix.lower() in (".jsonl", ".ndjson", ".json")


def read_sheet(file: InputFile, inputs: Collection[str]) -> Sheet:
    path, ending = file.path, file.path.suffix.lower()
    if not path.is_file():
        raise unreadable_file(f"There is no file {path}.", "Check the name after --inputs.")
    if path.stat().st_size > limits.BATCH_FILE_BYTES:
        raise limits.exceeded(path.name, limits.BATCH_FILE_BYTES, "bytes")
    if ending in (".xls", ".xlsb", ".ods", ".numbers"):
        raise unreadable_file(f"otto cannot read {ending} files.", "Save it as .xlsx, or as CSV UTF-8.")
    if ending in (".xlsx", ".xlsm"):
        from otto_dsl.batch.inputs.xlsx import read_xlsx

        sheet = read_xlsx(path, inputs, file.sheet)
    else:
        sheet = _read_json(_text_of(file)) if file.is_json else read_csv(_text_of(file), inputs)
    if len(sheet.lines) > limits.BATCH_ROWS:
        raise limits.exceeded(path.name, limits.BATCH_ROWS, "rows")
    return sheet


def _text_of(file: InputFile) -> str:
    try:
        return file.path.read_text(file.encoding)
    except LookupError:
        raise unreadable_file(f'"{file.encoding}" is not an encoding.', "Try cp1252 or utf-16.") from None
    except UnicodeError:
        raise unreadable_file(
            f"{file.path.name} is not saved as {file.encoding.removesuffix('-sig').upper()} text.",
            'In Excel, save it as "CSV UTF-8" or as .xlsx. Or name its encoding: --encoding cp1252 for '
            "Excel's plain CSV in western languages, --encoding utf-16 for its Unicode Text.",
        ) from None


def _read_json(text: str) -> Sheet:
    """Objects one after another, on a line each or not, or one list of them."""
    columns: dict[str, int] = {}
    lines = []
    for number, record in _json_values(text):
        if not isinstance(record, dict):
            raise unreadable_file(
                f"Row {number} is not a JSON object.", 'Write each row as {"name": "value"}.'
            )
        places = {columns.setdefault(name, len(columns)): value for name, value in record.items()}
        if len(columns) > MAX_KEYS:
            raise limits.exceeded("The file", MAX_KEYS, "different keys")
        lines.append(Line(number, [places.get(place) for place in range(len(columns))]))
    return Sheet(list(columns), lines)


def _json_values(text: str) -> list[tuple[int, Any]]:
    text = re.sub(r"(?m)^(```|#|//).*", "", text)  # a code fence or a comment
    decoder = json.JSONDecoder(**json_text.STRICT)
    start = re.compile(r"[^\s,]")
    values: list[tuple[int, Any]] = []
    number, begin, end = 1, 0, 0
    while (found := start.search(text, end)) and len(values) <= limits.BATCH_ROWS:
        number, begin = number + text.count("\n", begin, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, begin)
        except (ValueError, RecursionError) as error:
            reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
            raise unreadable_file(
                f"Line {number} is not valid JSON: {reason}.", 'Write each row as {"name": "value"}.'
            ) from None
        values.append((number, value))
    return list(enumerate(values[0][1], 1)) if len(values) == 1 and isinstance(values[0][1], list) else values
