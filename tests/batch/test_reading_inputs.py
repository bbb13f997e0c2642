import datetime
import shutil
from pathlib import Path

import openpyxl
import pytest

from otto_dsl.actions.call import library_of
from otto_dsl.batch.inputs.reader import InputFile
from otto_dsl.batch.inputs.rows import read_rows
from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError
from otto_dsl.formats import writers

COMMAND = """
site: shop.test
description: Order.
inputFields:
  - {name: plantName, type: string}
  - {name: count, type: number, optional: true}
  - {name: size, type: string, optional: true, enum: [small, XL]}
  - {name: pin, type: string, optional: true, secret: true}
steps:
  - return: ${{ input }}
"""
WANTED = [{"plantName": "Fern, tall é", "count": 1250.5}, {"plantName": "007"}]


@pytest.fixture
def read(tmp_path):
    (tmp_path / "order.yaml").write_text(COMMAND)
    command = library_of([]).file(tmp_path / "order.yaml")

    def read(content, name="rows.csv", for_all=None, **options):
        if isinstance(content, openpyxl.Workbook):
            content.save(tmp_path / (name := "rows.xlsx"))
        elif content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_rows(InputFile(tmp_path / name, **options), command, for_all or {}).rows

    return read


def inputs(rows):
    return [row.inputs for row in rows]


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


ORDINARY = {
    "clean": 'plantName,count\n"Fern, tall é",1250.5\n007,\n',
    "from Excel": '\ufeffPlant Name,COUNT,\r\n"Fern, tall é","1,250.50",\r\n007,,\r\n,,\r\n',
    "German": "sep=;\nplant_name;count\nFern, tall é;1.250,5\n007;\n",
    "tabs and old line ends": "count\tplantName\r1250.5\tFern, tall e\u0301\r\t007",
    "titles, blanks and notes": 'Orders, May\n\nplantName, count, note\n"Fern, tall é", 1 250.5,x\n  \n007\n',
}


@pytest.mark.parametrize("text", ORDINARY.values(), ids=ORDINARY)
def test_a_csv_file_as_people_save_it_reads_like_a_clean_one(read, text):
    assert inputs(read(text)) == WANTED


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ('plantName,count\na,"1,500"\nb,19.99', [1500, 19.99]),
        ('plantName,count\na,1.500\nb,"19,99"', [1500, 19.99]),
        ("plantName;count\na;1,500\nb;1.000.000", [1.5, 1000000]),
        ("plantName,count\na,1.500", [1.5]),
    ],
)
def test_the_other_numbers_of_a_file_decide_its_decimal_mark(read, text, counts):
    assert [row.inputs["count"] for row in read(text)] == counts


def test_a_choice_may_be_typed_in_any_case(read):
    assert [row.inputs["size"] for row in read("plantName,size\na,Small\nb,xl")] == ["small", "XL"]


def test_commas_under_a_single_column_are_part_of_the_value(read):
    assert inputs(read("plantName\nFern, tall; green\n")) == [{"plantName": "Fern, tall; green"}]


@pytest.mark.parametrize("format", ["csv", "xlsx", "ndjson", "json"])
def test_what_otto_wrote_reads_back(read, tmp_path, format):
    rows = [*WANTED, {"plantName": "=1+1"}, {"plantName": "12345678901234567890"}, {"plantName": "a\nb"}]
    rows += [{"plantName": f"2026-01-05{time}"} for time in ("", "T00:00:00Z", "T23:30:00-08:00")]
    writers.write(rows, format, tmp_path / f"rows.{format}")
    assert inputs(read(None, f"rows.{format}")) == rows


REFUSED = {
    "every bad row, by its number": (
        "plantName,count\n\nFern,x\nMoss,1\n,2",
        r"(?s)2 rows.*Row 3: .*number.*Row 5: ",
    ),
    "a number with two readings": ("plantName;count\nFern;1.250", "Row 2: .*1.25 with a decimal point"),
    "numbers that disagree": ("plantName;count\na;1.5\nb;1,5\nc;1,250", "Row 4: .*--decimal"),
    "a spreadsheet's error": ("plantName\n#N/A", "spreadsheet error #N/A"),
    "a shortened id": ("plantName\n1.23457E+17", "Excel has shortened"),
    "an unquoted separator": ("count,plantName\n1,Fern, tall", "3 values for 2 columns"),
    "an unclosed quote": ('plantName\n"Fern\nMoss', "Row 2 has a quotation mark"),
    "a row of totals": ("plantName,count\nFern,2\nTotal,2", "Row 3: .*totals"),
    "a row of units": ("plantName,count\n,(pots)\nFern,2", "Row 2: .*units"),
    "a misspelt column": ("plantName,cuont\nFern,2", '"cuont" .* "count"'),
    "a repeated column": ("plantName,Plant name\na,b", "two columns"),
    "no header": ("Fern,2\nMoss,3", 'no column for "plantName"'),
    "no rows": ("plantName\n", "no rows under its header"),
    "another encoding": ("plantName\nZoë".encode("cp1252"), "not saved as UTF-8"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_the_error_names_the_cause(read, content, message):
    with pytest.raises(CommandError, match=message):
        read(content)


def test_options_set_the_encoding_and_the_decimal_mark(read):
    rows = read("plantName;count\nZoë;1.250".encode("cp1252"), encoding="cp1252", decimal="comma")
    assert inputs(rows) == [{"plantName": "Zoë", "count": 1250}]


def test_a_workbook_gives_what_its_cells_show(read):
    book = workbook(
        ["Orders"], ["plantName", "count"], [501, 0.1 + 0.2], [datetime.date(2026, 1, 5)], [12.0, "3"]
    )
    book.active["A3"].number_format = "00000"
    book.active.merge_cells("B3:B4")
    book.create_sheet("Notes", 0).append(["Read me"])
    assert inputs(read(book)) == [
        {"plantName": "00501", "count": 0.3},
        {"plantName": "2026-01-05", "count": 0.3},
        {"plantName": "12", "count": 3},
    ]


@pytest.fixture
def orders(tmp_path):
    """A workbook that LibreOffice wrote."""
    return Path(shutil.copy(Path(__file__).parent / "samples/orders.xlsx", tmp_path)).name


def test_a_cells_format_counts_for_text_but_does_not_round_a_number(read, orders):
    rows = read(None, orders, sheet="Formats")
    shown = ["02134-0001", "INV-0042", "26:00", "00501", "(555) 123-4567", "14:30", "2026-03-04"]
    assert [row.inputs["plantName"] for row in rows] == [row.shown["Note"] for row in rows] == shown
    assert rows[0].inputs["count"] == 1.125


def test_a_formula_that_adds_up_its_column_makes_a_row_of_totals_and_no_other_sum_does(read, orders):
    with pytest.raises(CommandError, match=r"(?s)1 row of.*Row 4: .*totals"):
        read(None, orders, sheet="Sums")
    assert len(read(None, orders, sheet="Sums", allows_totals=True)) == 3


@pytest.mark.parametrize(
    ("cell", "message"), [("=1+1", "without its value"), (1.2345678901234e18, "rounded")]
)
def test_a_value_that_a_workbook_has_lost_is_refused(read, cell, message):
    with pytest.raises(CommandError, match=message):
        read(workbook(["plantName", "count"], ["Fern", cell]))


def test_two_sheets_that_fit_need_a_choice(read):
    book = workbook(["plantName"], ["Fern"])
    book.copy_worksheet(book.active)["A2"] = "Moss"
    with pytest.raises(CommandError, match="Several sheets"):
        read(book)
    assert inputs(read(book, sheet="sheet copy")) == [{"plantName": "Moss"}]


def test_a_file_that_is_not_a_workbook_is_refused(read):
    with pytest.raises(CommandError, match="not an Excel workbook"):
        read("plantName\nFern", "rows.xlsx")


def test_json_is_never_coerced(read):
    with pytest.raises(CommandError, match=r"Row 3: .*must be a number"):
        read('{"plantName": "a"}\n\n{"plantName": "b", "count": "2"}\n', "rows.jsonl")


def test_a_secret_is_an_input_but_is_not_shown(read):
    [row] = read("plantName,pin,note\nFern,1234,mine", for_all={"count": "2"})
    assert row.inputs == {"plantName": "Fern", "pin": "1234", "count": 2}
    assert row.shown == {"plantName": "Fern", "note": "mine"}


def test_too_many_rows_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_ROWS", 100)
    with pytest.raises(CommandError, match="limit of 100 rows"):
        read("plantName\n" + "Fern\n" * 1000)
