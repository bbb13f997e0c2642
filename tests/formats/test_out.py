import json
import threading
import time

import openpyxl
import pytest

from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.out_files import OutFile
from otto_dsl.core.errors import CommandError


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    otto = Invocation({"home": str(tmp_path / "home")}, ["run"])
    return lambda name, **flags: OutFile.checked(otto, name, **flags)


def cells(path, sheet="Results"):
    return list(openpyxl.load_workbook(path)[sheet].values)


def test_a_file_is_refreshed_only_while_it_is_as_otto_left_it(out, tmp_path, fails):
    (path := tmp_path / "rows.csv").touch()
    for value in (1, 2):
        assert out("rows.csv").save([{"a": value}]) is None
    during_a_run = out("rows.csv")
    path.write_bytes(edited := path.read_bytes() + b"my note")
    with fails("file_exists"):
        out("rows.csv")
    assert (during_a_run.save([{"a": 3}]).code, path.read_bytes()) == ("file_exists", edited)
    out("rows.csv", force=True).save([{"a": 4}])
    assert path.read_text("utf-8-sig") == "a\n4\n"


@pytest.mark.parametrize("name", ["file/rows.csv", "x" * 300 + ".csv"])
def test_a_file_that_cannot_be_written_is_refused_before_the_run(out, tmp_path, fails, name):
    (tmp_path / "file").touch()
    with fails("file_not_written"):
        out(name)


def test_a_name_may_hold_todays_date(out):
    days = [time.strftime("%Y-%m-%d"), out("{date}/a-{date}.csv").path, time.strftime("%Y-%m-%d")]
    assert days[1].as_posix() in (f"{day}/a-{day}.csv" for day in days[::2])


def test_rows_are_added_under_their_own_columns(out, tmp_path, fails):
    for name in ("a.csv", "a.xlsx", "a.ndjson"):
        for rows in ([], [{"a": 1, "b": "007"}], [{"b": "=x", "a": 2}], [], [{"c": True, "a": 3}]):
            assert out(name, append=True).save(rows) is None
        with fails("file_exists"):
            out(name)
    assert (
        tmp_path / "a.csv"
    ).read_bytes().decode() == '\ufeffa,b,c\r\n1,"=""007""",\r\n2,\'=x,\r\n3,,true\r\n'
    assert cells(tmp_path / "a.xlsx") == [("a", "b", "c"), (1, "007", None), (2, "=x", None), (3, None, True)]
    assert [json.loads(line)["a"] for line in (tmp_path / "a.ndjson").read_text().splitlines()] == [1, 2, 3]


def test_rows_are_added_to_a_users_csv_file_in_its_own_style(out, tmp_path):
    (path := tmp_path / "log.csv").write_bytes(old := b'My log\n\nNote;Unit Price\n"x";1,5')
    assert out("log.csv", append=True).save([{"unitPrice": 2.5}]) is None
    assert path.read_bytes() == old + b"\n;2,5\n"
    assert "none of the result's columns" in out("log.csv", append=True).save([{"other": 1}]).message


def test_a_users_workbook_is_added_to_only_with_force_and_keeps_its_sheets(out, tmp_path, fails):
    book = openpyxl.Workbook()
    book.active.append(["a"])
    book.create_sheet("Budget")["A1"] = "=1+1"
    book.save(path := tmp_path / "mine.xlsx")
    with fails("file_exists"):
        out("mine.xlsx", append=True)
    out("mine.xlsx", append=True, force=True).save([{"a": 1}])
    assert (cells(path, "Sheet"), cells(path, "Budget")) == ([("a",), (1,)], [("=1+1",)])


def test_runs_that_append_at_once_lose_no_row(out, tmp_path):
    files = [out("a.csv", append=True) for _ in range(6)]
    threads = [threading.Thread(target=file.save, args=([{"n": n}],)) for n, file in enumerate(files)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted((tmp_path / "a.csv").read_text("utf-8-sig").split()) == [*"012345", "n"]


def test_other_formats_cannot_be_added_to(out, fails):
    with fails("invalid_usage"):
        out("a.json", append=True)


def test_a_partial_file_that_is_the_users_is_neither_replaced_nor_removed(out, tmp_path):
    (path := tmp_path / "rows.partial.csv").write_text("mine")
    out("rows.csv").save_partial(error := CommandError("no", "No.", details={"partial": [{"a": 1}]}))
    out("rows.csv").save([{"a": 1}])
    assert (path.read_text(), "partialFile" in error.details) == ("mine", False)


def test_the_rows_before_a_failure_are_kept_beside_the_file_until_a_run_succeeds(otto):
    steps = "- each: [1, 2, 3]\n  do:\n    - assert: ${{ item < LAST }}\n    - set: {n: '${{ item }}'}"
    whole, partial = otto.folder / "rows.csv", otto.folder / "rows.partial.csv"
    assert otto.run(steps.replace("LAST", "9"), "--out", "rows.csv").code == 0
    before = whole.read_bytes()
    assert otto.run(steps.replace("LAST", "3"), "--out", "rows.csv").error["details"]["partialFile"] == str(
        partial
    )
    assert (
        "saved in rows.partial.csv" in otto.plain("run", "shop.test", "example", "--out", "rows.csv").stderr
    )
    assert (whole.read_bytes(), len(partial.read_text("utf-8").splitlines())) == (before, 3)
    assert otto.run(steps.replace("LAST", "9"), "--out", "rows.csv").code == 0
    assert not partial.exists()


@pytest.mark.parametrize(
    "words", [("run", "a.yaml"), ("extract-content", "shop.test"), ("screenshot", "shop.test")]
)
def test_no_command_replaces_a_users_file(otto, words):
    (otto.folder / "a.yaml").write_text("mine")
    assert otto(*words, "--out", "a.yaml").error["code"] == "file_exists"
