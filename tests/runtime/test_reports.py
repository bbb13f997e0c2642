import os
import stat
from pathlib import Path

import pytest
from parsel import Selector

from otto_dsl.core import limits
from tests.support.failing import failure_of

PAGE = """<title>Shop</title><h1>&lt;script&gt;alert(1)&lt;/script&gt;</h1><img src="/gone.png">
<button>Add to basket</button><script>document.title += " <script>alert(2)<\\/script>"</script>"""
FAILING = "- navigate: /\n- click: {text: Add to bag}\n  timeout: 200ms"


@pytest.fixture(autouse=True)
def kept_reports(run, web, tmp_path):
    run.runs_folder = tmp_path / "runs"
    web.page("shop.test/", PAGE)


def report_of(run, text, **inputs) -> Path:
    return Path(failure_of(run, text, **inputs).details["report"])


def test_a_report_shows_the_line_what_was_looked_for_and_what_was_seen(run):
    report = report_of(run, FAILING)
    page = Selector(report.read_text("utf-8"))
    text = " ".join(page.css("main ::text").getall())
    assert page.css(".here pre::text").get() == "- click: {text: Add to bag}"
    assert "Add to basket" in text and "https://shop.test/gone.png" in text
    assert page.css(".outcome.done") and page.css(".outcome.failed")
    assert [source[:23] for source in page.css("[src]::attr(src)").getall()] == ["data:image/jpeg;base64,"]
    assert "<script>alert(2)" in text and not page.css("script, link, iframe")
    if os.name == "posix":
        assert [stat.S_IMODE(path.stat().st_mode) for path in (report, report.parent)] == [0o600, 0o700]


def test_a_report_holds_no_secret(run, web):
    planted = {"cookie": "c00kie-5f1e9a7b3d", "bearer": "bearer-8c2d4e6f0a", "csrf": "csrf-1b3d5f7a9c0e"}
    web.page(
        "shop.test/",
        f"""<meta name="csrf-token" content="{planted["csrf"]}"><input id="pin">
        <input type="hidden" name="csrf_token" value="{planted["csrf"]}"><p id="echo"></p>
        <img src="/gone.png?access_token={planted["bearer"]}">
        <script>echo.textContent = document.cookie = "session={planted["cookie"]}";
        pin.oninput = () => echo.append(pin.value)</script>""",
    )
    command = """
        inputFields: [{name: pin, type: string, secret: true}]
        steps:
          - navigate: /
          - fill: "#pin"
            with: ${{ input.pin }}
          - click: {text: "${{ input.pin }} twice"}
            timeout: 200ms
    """
    text = report_of(run, command, pin="open sesame").read_text("utf-8")
    assert [secret for secret in (*planted.values(), "open sesame") if secret in text] == []
    assert "session=" in text and "data:image" not in text


def test_a_passing_run_keeps_nothing_unless_it_is_traced(run):
    steps = "- navigate: /\n- hover: button"
    run(steps)
    assert not run.runs_folder.exists()
    run.options(trace=True)(steps)
    (report,) = run.runs_folder.iterdir()
    assert str(report) in run.warnings[0]
    assert len(Selector(report.read_text("utf-8")).css("td img")) == 2


def test_old_reports_are_pruned(run, monkeypatch):
    monkeypatch.setattr(limits, "REPORTS_KEPT", 2)
    reports = [report_of(run, "- fail: nope") for _ in range(3)]
    assert len(list(run.runs_folder.iterdir())) == 2
    assert reports[-1].exists()


def test_otto_report_finds_the_report_that_the_error_names(otto, web):
    file = otto.folder / "failing.yaml"
    file.write_text(f"description: Fails.\nsite: shop.test\nsteps:\n{FAILING}\n")
    failed = otto("run", file).envelope
    assert otto("report", failed["runId"][:12]).value["path"] == failed["error"]["details"]["report"]
    assert otto("report", "nothing").error["code"] == "unknown_run"
