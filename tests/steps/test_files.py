from pathlib import Path

import pytest

from otto_dsl import CommandError


@pytest.fixture
def invoice(web):
    web.page("shop.test/", '<h1>Invoices</h1><a href="/invoice">Invoice</a>')
    headers = {"content-type": "text/csv", "content-disposition": 'attachment; filename="march.csv"'}
    web.page("shop.test/invoice", "total\n12", headers=headers)


def test_a_download_keeps_its_name_and_never_replaces_a_file(run, invoice):
    paths = [Path(run(f"- download: {what}\n  to: invoices/")) for what in ("{text: Invoice}", "/invoice")]
    assert paths == [run.folder / "invoices" / name for name in ("march.csv", "march (2).csv")]
    assert [path.read_text() for path in paths] == ["total\n12"] * 2


def test_an_inserted_value_cannot_leave_the_folder(run, invoice):
    path = Path(run("- download: /invoice\n  to: out/${{ input.name }}.csv", name="../../elsewhere"))
    assert path.parent == run.folder / "out"


def test_a_written_path_cannot_leave_the_folder(run, invoice):
    with pytest.raises(CommandError) as caught:
        run("- screenshot: page\n  to: ../outside.png")
    assert caught.value.code == "unsafe_path"
    assert not (run.folder.parent / "outside.png").exists()


def test_a_screenshot_of_an_element_is_smaller_than_one_of_the_page(run, invoice):
    steps = """
        - screenshot: page
          as: whole
        - screenshot: a
          to: link.png
          as: link
        - return: [${{ whole }}, ${{ link }}]
    """
    whole, link = (int.from_bytes(Path(path).read_bytes()[16:20]) for path in run(steps))
    assert 0 < link < 200 < whole


def test_clipboard_saves_what_the_page_copies(run, web):
    web.page("shop.test/", """<button onclick="navigator.clipboard.writeText('a link')">Copy</button>""")
    assert run("- clipboard:\n    - click: {text: Copy}") == "a link"


def test_an_input_cannot_lead_an_upload_out_of_its_folder(run, web):
    web.page("shop.test/", "<input type=file>")
    (run.folder / "photos").mkdir()
    for name in ("photos/pot.jpg", "private.txt"):
        (run.folder / name).write_text("x")
    steps = (
        "- upload: input\n  with: photos/${{ input.name }}\n- script: document.body.firstChild.files[0].name"
    )
    assert run(steps, name="pot.jpg") == "pot.jpg"
    with pytest.raises(CommandError) as caught:
        run(steps, name="../private.txt")
    assert caught.value.code == "unsafe_path"
