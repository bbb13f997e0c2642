"""`otto learn` adds columns to a command's file, and saves commands in the user's own folder."""

import pytest

from tests.authoring.learn.pages import MAKERS, NAMES, card_with, each

LIST = "https://shop.test/list"
PAGE = card_with(lambda n: "<i class=maker>{maker}</i>")
START = f"# Kettles for Zoë\ndescription: Kettles.\nsite: shop.test\nsteps:\n  - navigate: {LIST}\n"
END = "    # The result\n    as: rows\n  - return:\n      rows: ${{ rows }}\n"
BLOCK = f"{START}  - extract: .card\n    fields:\n      name: h3  # as the shop spells it\n{END}"


@pytest.mark.parametrize(
    ("before", "added"),
    [
        (BLOCK.encode(), b"      maker: .maker\n"),
        (BLOCK.replace("\n", "\r\n").encode("utf-8-sig"), b"      maker: .maker\r\n"),
        (f"{START}  - extract: .card\n    fields: {{name: h3}}\n{END}".encode(), b", maker: .maker"),
    ],
    ids=["block", "BOM and CRLF", "flow"],
)
def test_a_column_is_added_and_nothing_else_changes(otto, web, before, added):
    web.page(LIST, PAGE)
    file = otto.folder / "kettles.yaml"
    file.write_bytes(before)
    otto("learn", file.name, "maker=Birch & Co")
    assert file.read_bytes().replace(added, b"") == before
    assert [row["maker"] for row in otto("run", file.name).value["rows"]] == MAKERS


def test_a_column_is_added_from_each_rows_own_page(otto, web):
    web.page(LIST, PAGE)
    for n in range(len(NAMES)):
        web.page(f"https://shop.test/p/{n}", each("<h1>{name}</h1><p class=shelf>Shelf of {maker}</p>", [n]))
    otto("learn", LIST, "name=Copper kettle")
    otto("learn", "list.yaml", "shelf=Shelf of Birch & Co", "name=Oak table")
    rows = otto("run", "list.yaml").value["rows"]
    assert [row["shelf"] for row in rows] == [f"Shelf of {maker}" for maker in MAKERS]


@pytest.mark.parametrize(
    ("value", "code"), [("maker=Nobody", "value_not_found"), ("name=Oak table", "invalid_usage")]
)
def test_a_column_that_cannot_be_added_leaves_the_file_alone(otto, web, value, code):
    web.page(LIST, PAGE)
    file = otto.folder / "kettles.yaml"
    file.write_text(BLOCK, "utf-8")
    assert otto("learn", file.name, value).error["code"] == code
    assert file.read_text("utf-8") == BLOCK


def test_a_saved_command_runs_by_its_name_and_is_never_overwritten(otto, web):
    words = ["learn", web.page(LIST, PAGE), "name=Copper kettle", "--save"]
    assert "run shop.test getKettles" in otto.plain(*words, "getKettles").stdout
    assert "getKettles" in otto.plain("commands", "list").stdout
    assert [row["name"] for row in otto("run", "shop.test", "getKettles").value["rows"]] == NAMES
    assert otto(*words, "getkettles").error["code"] == "file_exists"
    assert otto(*words, "../kettles").error["code"] == "invalid_usage"
