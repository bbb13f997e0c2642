"""The pages that otto and its peers are timed on, and what each must make of them."""

from __future__ import annotations

import json
import random

from tests.support.web import Reply, Request, Web

FIELDS = 20
BUTTONS = 10
ROWS_A_PAGE = 25
PAGES = 20
RECYCLED_ROWS = 1000
GRID_ROWS = 10_000
SCRIPTS, IMAGES, FONTS = 40, 54, 5

_delays = random.Random(1)
APPEARING_MS = [_delays.randrange(50, 600) for _ in range(6)]


def serve(web: Web) -> None:
    web.route("*/rows", lambda request: _page(_list(rows(int(request.query["count"])))))
    web.route("*/paged", _paged)
    web.page("*/form", _FORM)
    web.page("*/appearing", _APPEARING)
    web.page("*/recycling", _RECYCLING)
    web.route("*/plain-grid", _plain_grid)
    web.page("*/heavy", _HEAVY)
    web.route("*/asset/*", _asset)


def rows(count: int, first: int = 1) -> list[dict[str, str]]:
    return [
        {
            "title": f"Product {n}",
            "maker": f"Maker {n % 37}",
            "price": f"${n * 7 % 500}.50",
            "stock": f"{n % 90} left",
        }
        for n in range(first, first + count)
    ]


def typed(field: int) -> str:
    return f"Twenty letters no {field:02}"


def form_receipt() -> str:
    return f"{'|'.join(map(typed, range(FIELDS)))} after {','.join(map(str, range(BUTTONS)))}"


def _page(body: str) -> str:
    return (
        f'<!doctype html><meta charset="utf-8"><title>Benchmark</title><link rel="icon" href="data:,">{body}'
    )


def _list(items: list[dict[str, str]]) -> str:
    cells = (" ".join(f'<span class="{name}">{text}</span>' for name, text in row.items()) for row in items)
    return "".join(f'<div class="row">{each}</div>' for each in cells)


def _paged(request: Request) -> str:
    page = int(request.query.get("page", 1))
    onward = f'<a class="next" href="?page={page + 1}">Next</a>' if page < PAGES else ""
    return _page(_list(rows(ROWS_A_PAGE, (page - 1) * ROWS_A_PAGE + 1)) + onward)


def _plain_grid(request: Request) -> str:
    """A grid with no library, so that little of the time is the page's own."""
    data = rows(GRID_ROWS)
    header = "".join(f'<b role="columnheader">{name}</b> ' for name in data[0])
    row = f'<div role="row" style="height: 30px">{"<span role=gridcell></span> " * len(data[0])}</div>'
    return _page(
        f"""<div role="grid" aria-rowcount="{GRID_ROWS + 1}"><div role="row" aria-rowindex="1">{header}</div>
<div id="list" style="height: 600px; overflow: auto"><div style="height: {GRID_ROWS * 30}px">
<div id="slots">{row * 25}</div></div></div></div><script>const data = {json.dumps(data)};"""
        + """
(list.onscroll = () => {
  const first = Math.min(Math.floor(list.scrollTop / 30), data.length - slots.children.length);
  slots.style.transform = `translateY(${first * 30}px)`;
  [...slots.children].forEach((row, n) => {
    row.ariaRowIndex = first + n + 2;
    Object.values(data[first + n]).forEach((text, at) => (row.children[at].textContent = text));
  });
})();
</script>"""
    )


def _asset(request: Request) -> Reply:
    if request.path.endswith(".js"):
        count = "document.querySelector('#ran').textContent++"
        return Reply(count, headers={"content-type": "text/javascript"})
    if request.path.endswith(".svg"):
        image = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle r="30"/></svg>'
        return Reply(image, headers={"content-type": "image/svg+xml"})
    return Reply(bytes(20_000), headers={"content-type": "font/woff2"})


_FORM = _page(
    "".join(f'<label>Field {n} <input id="field{n}"></label> ' for n in range(FIELDS))
    + "".join(f'<button id="button{n}" onclick="note({n})">Button {n}</button> ' for n in range(BUTTONS))
    + """<p id="receipt"></p><script>
const clicks = [];
function note(button) {
  clicks.push(button);
  const values = [...document.querySelectorAll("input")].map((input) => input.value);
  receipt.textContent = `${values.join("|")} after ${clicks}`;
}
</script>"""
)

# Each button appears some time after the last was clicked. The page keeps the time from appearing to click.
_APPEARING = _page(
    f"<p>Wait for it.</p><script>const delays = {APPEARING_MS};"
    + """
const waits = [];
function offer() {
  const element = document.createElement(waits.length < delays.length ? "button" : "output");
  element.id = `turn${waits.length}`;
  element.textContent = JSON.stringify(waits);
  setTimeout(() => {
    document.body.append(element);
    const appeared = performance.now();
    element.onclick = () => { waits.push(performance.now() - appeared); element.remove(); offer(); };
  }, delays[waits.length] ?? 0);
}
offer();
</script>"""
)

# Twenty-five elements show all the rows, and are filled again on each scroll event.
_RECYCLING = _page(
    f"""<style>.row {{ height: 30px }}</style>
<div id="list" style="height: 600px; overflow: auto"><div style="height: {RECYCLED_ROWS * 30}px">
<div id="slots">{_list(rows(25))}</div></div></div><script>const data = {json.dumps(rows(RECYCLED_ROWS))};"""
    + """
list.onscroll = () => {
  const first = Math.min(Math.floor(list.scrollTop / 30), data.length - slots.children.length);
  slots.style.transform = `translateY(${first * 30}px)`;
  [...slots.children].forEach((row, n) => {
    for (const cell of row.children) cell.textContent = data[first + n][cell.className];
  });
};
</script>"""
)

_HEAVY = _page(
    '<p id="ran">0</p>'
    + "".join(f'<script defer src="/asset/{n}.js"></script>' for n in range(SCRIPTS))
    + "".join(f'<img src="/asset/{n}.svg" width="40" height="40">' for n in range(IMAGES))
    + "".join(
        f"<style>@font-face {{ font-family: f{n}; src: url(/asset/{n}.woff2) }}</style>"
        f'<p style="font-family: f{n}">Text</p>'
        for n in range(FONTS)
    )
    + "<script>addEventListener('DOMContentLoaded', () => ran.className = 'ready')</script>"
)
