import csv
import io
import json
import os
from datetime import datetime

import openpyxl
import pytest
from markdown_it import MarkdownIt
from openpyxl.utils.escape import unescape
from ruamel.yaml import YAML

from otto_dsl.content.convert import to_text
from otto_dsl.core.errors import CommandError
from otto_dsl.formats import writers
from otto_dsl.formats.excel import escape_for_excel, unescape_from_excel

AWKWARD = [
    "Zoë 東京 😀",
    "=1+1",
    "+49 30 123",
    "-x",
    "@ada",
    "007",
    "3-1",
    "12345678901234567890",
    "'=a",
    'a,"b"\nc',
    "No",
]
ROWS = [{"text": text} for text in AWKWARD]


def piped(value, format):
    stream = io.BytesIO()
    writers.write(value, format, stream)
    return stream.getvalue().decode()


def saved_cells(value, tmp_path):
    writers.write(value, "xlsx", tmp_path / "out.xlsx")
    return list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows())


def test_csv_in_a_pipe_is_exact_and_has_no_bom():
    assert list(csv.DictReader(io.StringIO(piped(ROWS, "csv")))) == ROWS


def test_a_csv_file_has_a_bom_and_nothing_that_excel_would_run_or_change(tmp_path):
    writers.write(
        [{"a": "é", "b": "=1+1", "c": "007", "d": 2**63, "e": -5, "f": True}], "csv", tmp_path / "a.csv"
    )
    assert (tmp_path / "a.csv").read_bytes().decode() == (
        '\ufeffa,b,c,d,e,f\r\né,\'=1+1,"=""007""","=""9223372036854775808""",-5,true\r\n'
    )


def test_output_redirected_to_a_file_is_a_file(tmp_path):
    with (tmp_path / "a.csv").open("w") as stream:
        writers.write([{"a": "é"}], "csv", stream)
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("text", AWKWARD)
def test_what_was_escaped_for_excel_reads_back(text):
    assert unescape_from_excel(escape_for_excel(text)) == text


def test_text_stays_text_in_a_workbook(tmp_path):
    _, *rows = saved_cells([*ROWS, {"text": "#N/A"}], tmp_path)
    assert [(cell.value, cell.data_type) for (cell,) in rows] == [(text, "s") for text in (*AWKWARD, "#N/A")]


def test_numbers_stay_numbers_in_a_workbook_unless_excel_would_round_them(tmp_path):
    _, row = saved_cells([{"a": 1.5, "b": 1767225600000, "c": 2**63, "d": False}], tmp_path)
    assert [cell.value for cell in row] == [1.5, 1767225600000, str(2**63), False]
    assert row[1].number_format == "0"


def test_in_a_workbook_a_date_stays_on_its_day_and_a_time_in_its_zone(tmp_path):
    values = ["2026-12-24", "2026-12-24T00:30:00+09:00", "2026-12-24T09:30:00Z", "2026-13-01", "24.12.2026"]
    _, *rows = saved_cells(values, tmp_path)
    assert [(cell.value, cell.number_format) for (cell,) in rows] == [
        (datetime(2026, 12, 24), "yyyy-mm-dd"),
        (datetime(2026, 12, 24, 0, 30), 'yyyy-mm-dd hh:mm:ss "+09:00"'),
        (datetime(2026, 12, 24, 9, 30), 'yyyy-mm-dd hh:mm:ss "UTC"'),
        ("2026-13-01", "General"),
        ("24.12.2026", "General"),
    ]


def test_a_workbook_holds_control_characters_and_text_too_long_for_a_cell(tmp_path):
    long = "ab😀" * 20_000
    header, row = saved_cells([{"long": long, "odd": "a\x1b\x00b"}], tmp_path)
    assert [cell.value for cell in header[:2]] == ["long", "long (part 2)"]
    assert "".join(cell.value for cell in row[:-1]) == long
    assert unescape(row[-1].value) == "a\x1b\x00b"


@pytest.mark.parametrize("rows", [ROWS, ROWS[1:]], ids=["with emoji", "without"])
@pytest.mark.parametrize("version", [(1, 1), (1, 2)])
def test_yaml_reads_back_in_either_version(version, rows):
    value = {
        "z": rows,
        "a": [
            "12:30",
            "1_000",
            *("1e3", "-1.5E+3", "0o17", "0x1F", "089", ".inf", "~", "<<"),
            "2026-01-05",
            "2026-01-05T00:30:00+09:00",
            " a\n b \n\n",
            "a\x1b\nb",
            "",
            None,
            1.5,
        ],
    }
    reader = YAML(typ="safe", pure=True)
    reader.version = version
    loaded = reader.load(piped(value, "yaml"))
    assert (loaded, list(loaded)) == (value, ["z", "a"])


def test_ndjson_is_one_row_a_line():
    rows = [{"a": {"b": "x\u2028y\ud83d"}}, {"a": None}]
    assert [json.loads(line) for line in piped({"rows": rows}, "ndjson").splitlines()] == rows


def test_text_stays_text_in_a_markdown_table():
    text = "a|b *c* <img src=x> [d](e) `f` &amp; _g_ \\*"
    html = MarkdownIt().enable("table").render(piped([{"t": text, "n": 1}], "markdown"))
    assert to_text(html) == f"t\tn\n{text}\t1"


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "out.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CommandError, match="No space left"):
        writers.write(ROWS, "csv", path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
