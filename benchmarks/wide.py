"""otto's other features, each on a small input and on one ten times as large."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks import pages
from benchmarks.bundled_sites import SITE_FEATURES
from benchmarks.feature import Feature, Work, sized
from benchmarks.field import SITE, Field
from benchmarks.harness import Timed, timed
from tests.support import grids

_CARD = """<article class="card" id="product-{n}"><div class="card-head">
<h3 class="title"><a href="/products/{n}">{title}</a></h3><p>By <span class="maker">{maker}</span></p></div>
<p class="summary">{words}</p><ul class="tags"><li>Home</li><li>Garden</li></ul><div class="card-foot">
<span class="price">{price}</span> <span class="stock">{stock}</span>
<button>Add to basket</button></div></article>"""
_DRAWN_LIST = """<!doctype html><div id=box role=combobox aria-label=Choice aria-controls=list tabindex=0
onclick="list.hidden = !list.hidden">Choose</div>
<ul id=list role=listbox hidden style="height: 300px; overflow: auto"
onclick="box.textContent = event.target.textContent; list.hidden = true">OPTIONS</ul>"""
_BASELINES = "state/default/baselines"


def _content(field: Field, size: int) -> Work:
    section = "<h2>Part {0}</h2><p>Paragraph {0} holds plain words, and <a href='/{0}'>a link</a> too.</p>"
    article = f"<!doctype html><nav>Home</nav><article>{''.join(map(section.format, range(size)))}</article>"
    url = field.bench.web.page(f"{field.url}/article", article)
    return sized(lambda: field.cli("extract-content", url), lambda value: value["content"].count("Paragraph"))


def _grid(field: Field, size: int) -> Work:
    url = grids.serve(field.bench.web, f"{field.url}/grid", "ag-grid", pages.rows(size))
    return sized(lambda: field.cli_run("grid", url=url), len)


def _screenshot(field: Field, size: int) -> Work:
    stripes = f'<p style="margin: 0; height: 20px">{"Some words. " * 10}</p>' * (size // 20)
    url = field.bench.web.page(f"{field.url}/tall", f'<!doctype html><body style="margin: 0">{stripes}')
    payload = json.dumps({"url": url, "mode": "full_page"})
    action = ("cmd", "--action", "primitive.page.screenshot", "--payload", payload)
    return sized(lambda: field.cli(*action), lambda value: value["height"])


def _saving(ending: str) -> Callable[[Field, int], Work]:
    def prepare(field: Field, size: int) -> Work:
        out = field.bench.folder / f"saved.{ending}"
        line = ("run", SITE, "rows", f"url={field.url}/rows?count={size}", "--out", out)

        def save() -> Timed:
            seconds, _ = field.cli(*line)
            saved = zipfile.Path(out, "xl/worksheets/sheet1.xml") if ending == "xlsx" else out
            return Timed(seconds, saved.read_text("utf-8").count("Product"))

        return save

    return prepare


def _learning(field: Field, url: str) -> Work:
    examples = [f"{name}={text}" for name, text in pages.rows(1)[0].items()]
    folder = Path(tempfile.mkdtemp(dir=field.bench.folder))
    files = (folder / f"learnt-{number}.yaml" for number in count())

    def learn() -> Timed:
        file = next(files)
        seconds, _ = field.cli("learn", url, *examples, "--out", file)
        return Timed(seconds, len(field.cli("run", file).result["rows"]))

    return learn


def _learn(field: Field, size: int) -> Work:
    return _learning(field, f"{field.url}/rows?count={size}")


def _learn_from_cards(field: Field, size: int) -> Work:
    """Each card is 1 kB of markup, in 15 elements."""
    cards = (_CARD.format(n=n, words="Plain words. " * 40, **row) for n, row in enumerate(pages.rows(size)))
    html = f"<!doctype html><main>{''.join(card.ljust(1000) for card in cards)}</main>"
    return _learning(field, field.bench.web.page(f"{field.url}/cards", html))


def _repair(field: Field, size: int) -> Work:
    """A list becomes a table, with other rows."""
    url, file = f"{field.url}/redesigned-{size}", field.bench.folder / f"redesigned{size}.yaml"
    old, new = pages.rows(size), pages.rows(size, first=size + 1)
    field.bench.web.page(url, "".join(_CARD.format(n=n, words="", **row) for n, row in enumerate(old)))
    field.cli("learn", url, *(f"{name}={text}" for name, text in old[0].items()), "--out", file)
    line = '<tr><td><a href="/products/{title}">{title}</a><td>{maker}<td>{price}<td>{stock}'
    lines = "".join(line.format(**row) for row in new)
    field.bench.web.page(url, f"<table><tr><th>Title<th>Maker<th>Price<th>Stock{lines}</table>")
    broken = file.read_text("utf-8")
    baselines = shutil.copytree(field.bench.otto.home / _BASELINES, file.with_suffix(""))

    def repair() -> Timed:
        file.write_text(broken, "utf-8")
        shutil.copytree(baselines, field.bench.otto.home / _BASELINES, dirs_exist_ok=True)
        seconds, _ = field.cli("repair", file, "--write")
        return Timed(seconds, len(field.cli("run", file).result["rows"]))

    return repair


def _watch(field: Field, size: int) -> Work:
    name, url = f"rows{size}", f"{field.url}/rows?count={size}"
    field.cli("watch", "add", name, SITE, "rows", f"url={url}", "--key", "title")
    return sized(lambda: field.cli("watch", "run", name), lambda value: value["rows"])


def _select(field: Field, size: int) -> Work:
    options = "".join(f"<li role=option>Option {number + 1}</li>" for number in range(size))
    url = field.bench.web.page(f"{field.url}/drawn-list", _DRAWN_LIST.replace("OPTIONS", options))
    return sized(
        lambda: field.cli_run("choose", url=url, option=f"Option {size}"), lambda text: int(text.split()[1])
    )


def _python(field: Field, size: int) -> Work:
    return sized(lambda: timed(lambda: field.api_run("rows", url=f"{field.url}/rows?count={size}")), len)


def _check(field: Field, size: int) -> Work:
    checks = field.bench.otto.commands / SITE / "checks"
    shutil.rmtree(checks, ignore_errors=True)
    field.cli("check", "--add", SITE, "rows", f"url={field.url}/rows?count=50")
    for number in range(1, size):
        shutil.copy(checks / "rows.yaml", checks / f"rows{number}.yaml")
    return sized(lambda: field.cli("check", checks), lambda value: value["passed"])


def _mcp(field: Field, size: int) -> Work:
    server = field.bench.ending.enter_context(field.bench.otto.start("mcp"))
    ids = count()

    def ask(method: str, **params: Any) -> Any:
        _tell(server, id=next(ids), method=method, params=params)
        while "result" not in (reply := json.loads(server.stdout.readline())):
            assert "error" not in reply, reply
        return reply["result"]

    ask(
        "initialize",
        protocolVersion="2025-06-18",
        capabilities={},
        clientInfo={"name": "bench", "version": "1"},
    )
    _tell(server, method="notifications/initialized")
    tool = next(tool["name"] for tool in ask("tools/list")["tools"] if tool["name"].endswith("_rows"))
    arguments = {"url": f"{field.url}/rows?count={size}"}
    return sized(
        lambda: timed(lambda: ask("tools/call", name=tool, arguments=arguments)),
        lambda result: result["content"][0]["text"].count("Product"),
    )


def _tell(server: subprocess.Popen[str], **message: Any) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)


FEATURES = {
    "content": Feature("`extract-content`", "paragraphs", 100, _content),
    "screenshot": Feature("Screenshot of a whole page", "pixels high", 1000, _screenshot),
    **{
        ending: Feature(f"Read a page into a `.{ending}` file", "rows", 500, _saving(ending))
        for ending in ("csv", "xlsx", "yaml")
    },
    "grid-size": Feature("`extract` of AG Grid", "rows", 1000, _grid),
    "learn": Feature("`learn`", "rows", 100, _learn),
    "learn-large": Feature("`learn` on a large page", "kB", 100, _learn_from_cards),
    "repair": Feature("`repair`", "rows", 100, _repair),
    "select": Feature("`select` in a list that the page draws", "options", 100, _select),
    "watch": Feature("`watch run`", "rows", 500, _watch),
    "check": Feature("`check`, with the browser's start", "checks", 2, _check),
    "python": Feature("A run from Python", "rows", 50, _python),
    "mcp": Feature("An MCP tool call", "rows", 50, _mcp),
    **SITE_FEATURES,
}
