"""otto beside its peers. Each row gives the seconds of every contestant."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks import catalogue, gitea, pages
from benchmarks.field import BROWSER_FLOOR, FLOORS, GITEA_SITE, ROOT, SITE, Field
from benchmarks.harness import Timed, race, timed
from benchmarks.peers import READ_ISSUE, READ_PRODUCT, READ_ROWS, with_playwright, with_selenium
from benchmarks.peers.bare_browser import BarePage, read_pages
from tests.support import grids

Seconds = dict[str, list[float]]

OTTO = "otto"
PLAYWRIGHT = "Playwright"
PLAYWRIGHT_SCRIPT = "Playwright script"
AGENT_BROWSER = "agent-browser"
WAYS = RENDERED, UNRENDERED, BATCH = "rendered", "unrendered", "batch"
AT_ONCE = 8
LINTED_FILES = 1000
# Rows that take many seconds a run.
LONG_RUNS = 3


class Row(NamedTuple):
    work: str
    measure: Callable[[Field], Seconds]


def _list(field: Field) -> Seconds:
    url = f"{field.url}/rows?count=500"
    contestants = {
        OTTO: lambda: field.cli_run("rows", url=url),
        PLAYWRIGHT_SCRIPT: lambda: field.playwright_script("playwright_script", url),
        AGENT_BROWSER: lambda: field.agent_browser.read_rows(url),
        **field.floors(lambda bare: bare.page.visit(url, READ_ROWS), whole_process=True),
    }
    return race(contestants, pages.rows(500), field.runs)


def _form_inputs(field: Field) -> dict:
    texts = [pages.typed(number) for number in range(pages.FIELDS)]
    return {"url": f"{field.url}/form", "texts": texts, "buttons": pages.BUTTONS}


def _form_cli(field: Field) -> Seconds:
    inputs = _form_inputs(field)
    contestants = {
        OTTO: lambda: field.cli_run("form", **inputs),
        AGENT_BROWSER: lambda: field.agent_browser.fill_form(inputs["url"]),
        **field.floors(lambda bare: bare.page.fill_form(inputs["url"]), whole_process=True),
    }
    return race(contestants, pages.form_receipt(), field.runs)


def _form_api(field: Field) -> Seconds:
    inputs = _form_inputs(field)
    contestants = {
        OTTO: lambda: field.api_run("form", **inputs),
        PLAYWRIGHT: lambda: with_playwright.fill_form(field.playwright, inputs["url"]),
        "Selenium": lambda: with_selenium.fill_form(field.selenium, inputs["url"]),
        **field.floors(lambda bare: bare.page.fill_form(inputs["url"])),
    }
    return race(contestants, pages.form_receipt(), field.runs)


def _extract(field: Field, rows: int) -> Seconds:
    url = f"{field.url}/rows?count={rows}"
    with_playwright.visit(field.playwright, url)
    for bare in field.bare.values():
        bare.page.visit(url)
    with field.api.tab(url) as tab:
        contestants = {
            OTTO: lambda: tab.run(SITE, "loadedRows"),
            PLAYWRIGHT: lambda: with_playwright.read_rows(field.playwright),
            "Playwright, one JSON string": lambda: with_playwright.read_rows_as_json(field.playwright),
            **field.floors(lambda bare: bare.page.evaluate(READ_ROWS)),
        }
        return race(contestants, pages.rows(rows), field.runs)


def _appearing(field: Field) -> Seconds:
    url, turns = f"{field.url}/appearing", len(pages.APPEARING_MS)

    def mean_wait(report: str) -> Timed:
        waits = json.loads(report)
        return Timed(statistics.mean(waits) / 1000, len(waits))

    contestants = {
        OTTO: lambda: mean_wait(field.api_run("appearing", url=url, turns=turns)),
        PLAYWRIGHT: lambda: mean_wait(with_playwright.click_as_they_appear(field.playwright, url)),
    }
    return race(contestants, turns, min(field.runs, LONG_RUNS))


def _beside_playwright(
    command: str, peer: Callable, path: str, expected: object, floor: Callable | None = None
) -> Callable[[Field], Seconds]:
    def measure(field: Field) -> Seconds:
        url = field.url + path
        contestants = {
            OTTO: lambda: field.api_run(command, url=url),
            PLAYWRIGHT: lambda: peer(field.playwright, url),
        }
        if floor:
            contestants |= field.floors(lambda bare: floor(bare.page, url))
        return race(contestants, expected, field.runs)

    return measure


def _grid(field: Field, library: str | None = None) -> Seconds:
    rows, url = pages.rows(pages.GRID_ROWS), f"{field.url}/{library or 'plain-grid'}"
    if library:
        grids.serve(field.bench.web, url, library, rows)
    contestants = {
        OTTO: lambda: field.api_run("grid", url=url),
        PLAYWRIGHT: lambda: with_playwright.read_grid(field.playwright, url),
        **field.floors(lambda bare: bare.page.read_grid(url)),
    }
    return race(contestants, rows, min(field.runs, LONG_RUNS))


def _otto_batch(field: Field, command: str, urls: list[str]) -> Timed:
    """The whole process, and each row's result. Every batch has new files, so none resumes another."""
    folder = Path(tempfile.mkdtemp(dir=field.bench.folder))
    inputs, out = folder / "inputs.csv", folder / "results.ndjson"
    inputs.write_text("\n".join(["url", *urls]))
    seconds, _ = field.cli("batch", SITE, command, "--inputs", inputs, "--parallel", AT_ONCE, "--out", out)
    return Timed(seconds, [json.loads(line)["result"] for line in out.read_text().splitlines()])


def _part(of: Callable[[Field], Seconds], way: str) -> Callable[[Field], Seconds]:
    """One of otto's ways to do some work, from a race that has them all, so that the peers run only once."""

    def measure(field: Field) -> Seconds:
        # The floors render every page.
        left_out = (*WAYS, *FLOORS) if way == UNRENDERED else WAYS
        return {OTTO: of(field)[way]} | {
            who: taken for who, taken in of(field).items() if who not in left_out
        }

    return measure


@cache
def _shop(field: Field) -> Seconds:
    url, urls = f"{field.url}/shop", catalogue.product_urls(field.url)
    contestants = {
        RENDERED: lambda: field.cli_run("products", url=url),
        PLAYWRIGHT_SCRIPT: lambda: field.playwright_script("playwright_products", url, AT_ONCE),
        BATCH: lambda: _otto_batch(field, "product", urls),
        "Scrapy": lambda: json.loads(field.python("-m", "benchmarks.peers.scrapy_products", url, AT_ONCE)),
        UNRENDERED: lambda: field.cli_run("unrenderedProducts", url=url),
        **field.floors(lambda bare: read_pages(bare, urls, AT_ONCE, READ_PRODUCT)),
    }
    return race(contestants, catalogue.products(), min(field.runs, LONG_RUNS))


@cache
def _export_issues(field: Field) -> Seconds:
    app = field.gitea
    arguments = app.list_url, app.cookie, AT_ONCE
    contestants = {
        RENDERED: lambda: field.cli_run("issues", GITEA_SITE, url=app.list_url),
        PLAYWRIGHT_SCRIPT: lambda: field.playwright_script("playwright_gitea", "export", *arguments),
        "Crawlee": lambda: field.playwright_script("crawlee_gitea", "browser", *arguments),
        "Crawlee, no browser": lambda: field.playwright_script("crawlee_gitea", "http", *arguments),
        UNRENDERED: lambda: field.cli_run("unrenderedIssues", GITEA_SITE, url=app.list_url),
        BROWSER_FLOOR: partial(read_pages, field.bare_in_gitea, app.issue_urls, AT_ONCE, READ_ISSUE),
    }
    return race(contestants, app.stored("office"), 1, warms_up=False)


def _add_issues(field: Field) -> Seconds:
    app, firsts = field.gitea, count(1, gitea.FORMS)

    def turn(add: Callable[[list[dict[str, str]]], object]) -> Timed:
        """Whether the database gained just these issues. Each turn has new ones, which no ledger knows."""
        issues, before = gitea.issues(next(firsts), gitea.FORMS), app.stored("inbox")
        seconds, _ = timed(lambda: add(issues))
        return Timed(seconds, app.stored("inbox") == before + issues)

    def otto(issues: list[dict[str, str]]) -> Timed:
        inputs = Path(tempfile.mkdtemp(dir=field.bench.folder), "issues.json")
        inputs.write_text(json.dumps([{"url": app.form_url, **each} for each in issues]))
        out = inputs.with_name("results.csv")
        return field.cli("batch", GITEA_SITE, "addIssue", "--inputs", inputs, "--yes", "--out", out)

    def playwright(issues: list[dict[str, str]]) -> None:
        field.playwright_script("playwright_gitea", "add", app.form_url, app.cookie, json.dumps(issues))

    contestants = {
        OTTO: partial(turn, otto),
        PLAYWRIGHT_SCRIPT: partial(turn, playwright),
        BROWSER_FLOOR: partial(turn, partial(field.bare_in_gitea.page.add_issues, app.form_url)),
    }
    return race(contestants, True, 1, warms_up=False)


def _first_command(field: Field) -> Seconds:
    url = f"{field.url}/rows?count=500"

    def otto() -> Timed:
        field.bench.otto.stop()
        return field.cli_run("rows", url=url)

    contestants = {OTTO: otto, PLAYWRIGHT_SCRIPT: lambda: field.playwright_script("playwright_script", url)}
    return race(contestants, pages.rows(500), field.runs)


def _lint(field: Field) -> Seconds:
    folder = field.bench.folder / "linted" / "shop.test"
    folder.mkdir(parents=True)
    files = [folder / f"command{number}.yaml" for number in range(LINTED_FILES)]
    broken = set(files[::100])
    model = (ROOT / "benchmarks" / "linted.yaml").read_text()
    edition = count()

    def write_anew() -> None:
        """No two files are alike, and none has been seen before, so no cache can help."""
        for file in files:
            text = model.replace("NUMBER", str(next(edition)))
            file.write_text(text.replace("- click:", "- clik:") if file in broken else text)

    def otto() -> Timed:
        write_anew()
        seconds, outcome = timed(lambda: field.bench.otto.plain("lint", folder, "--json"))
        return Timed(
            seconds, {folder / Path(each["file"]).name for each in outcome.envelope["value"]["problems"]}
        )

    def peer() -> set[Path]:
        schema = ROOT / "schemas" / "command.schema.json"
        command = [sys.executable, "-m", "check_jsonschema", "--schemafile", schema, "-o", "json", *files]
        report = json.loads(subprocess.run(command, capture_output=True, env=field.bench.otto.env).stdout)
        return {Path(each["filename"]) for each in report["errors"] + report["parse_errors"]}

    return race({OTTO: otto, "check-jsonschema": peer}, broken, min(field.runs, LONG_RUNS))


ROWS = {
    "list": Row("Warm CLI: open a page, print 500 rows", _list),
    "form-cli": Row("Warm CLI: open a form, 20 fills, 10 clicks", _form_cli),
    "form-api": Row("From Python: open a form, 20 fills, 10 clicks", _form_api),
    "extract-500": Row("500 rows from a loaded page", partial(_extract, rows=500)),
    "extract-5000": Row("5,000 rows from a loaded page", partial(_extract, rows=5000)),
    "appearing": Row("From a button appearing to its click", _appearing),
    "harvest": Row(
        "1,000 rows of a recycling list",
        _beside_playwright(
            "recycledRows",
            with_playwright.harvest,
            "/recycling",
            pages.rows(pages.RECYCLED_ROWS),
            BarePage.harvest,
        ),
    ),
    "grid": Row("10,000 rows of a plain virtual grid", _grid),
    "grid-ag": Row("10,000 rows of AG Grid", partial(_grid, library="ag-grid")),
    "grid-react": Row("10,000 rows of React Data Grid", partial(_grid, library="react-data-grid")),
    "paging": Row(
        "Follow 20 pages",
        _beside_playwright(
            "pagedRows",
            with_playwright.follow_pages,
            "/paged",
            pages.rows(pages.PAGES * pages.ROWS_A_PAGE),
            BarePage.follow_pages,
        ),
    ),
    "shop-do": Row("A shop's 200 pages, in `do`", _part(_shop, RENDERED)),
    "shop-batch": Row("A shop's 200 pages, in a batch", _part(_shop, BATCH)),
    "shop-unrendered": Row("A shop's 200 pages, with `render: false`", _part(_shop, UNRENDERED)),
    "gitea-export": Row("Gitea: export 230 issues with their text", _part(_export_issues, RENDERED)),
    "gitea-unrendered": Row("Gitea: the same, with `render: false`", _part(_export_issues, UNRENDERED)),
    "gitea-forms": Row("Gitea: submit 50 forms", _add_issues),
    "requests": Row(
        "A page of 100 requests",
        _beside_playwright("heavy", with_playwright.read_heavy_page, "/heavy", str(pages.SCRIPTS)),
    ),
    "first": Row("First command, nothing running", _first_command),
    "lint": Row("Lint 1,000 command files", _lint),
}
