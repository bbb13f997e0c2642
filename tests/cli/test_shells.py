"""What the shells of Windows do differently. PowerShell runs on Linux and macOS too."""

from tests.support.running import whole_file, write_text
from tests.support.shells import needs_powershell, powershell

ROWS = whole_file("site: shop.test\nsteps:\n  - return: [{name: Zoë, note: '=1+1', code: '007'}]")


def test_lint_expands_a_pattern_that_the_shell_left(otto):
    for name in ("a.yaml", "b [copy].yaml"):
        write_text(otto.folder / name, ROWS)
    assert otto("lint", "*.yaml").value["files"] == 2
    assert otto("lint", "b [copy].y*").value["files"] == 1
    assert "*.yml" in otto.plain("lint", "*.yml").stdout


@needs_powershell
def test_csv_that_powershell_redirects_is_the_file_of_out(otto):
    write_text(otto.folder / "rows.yaml", ROWS)
    powershell(otto, "otto run rows.yaml --output csv > redirected.csv; otto run rows.yaml --out saved.csv")
    saved = (otto.folder / "saved.csv").read_bytes()
    assert (otto.folder / "redirected.csv").read_bytes() == saved
    assert saved.decode().startswith("\N{BYTE ORDER MARK}name") and b"'=1+1" in saved


def test_a_program_under_powershell_still_gets_exact_csv(otto):
    write_text(otto.folder / "rows.yaml", ROWS)
    piped = otto.plain("run", "rows.yaml", "--output", "csv", env={"PSModulePath": "inherited"})
    assert piped.stdout == "name,note,code\nZoë,=1+1,007\n"
