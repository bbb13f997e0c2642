"""Playwright in this process, on one page that is open already and is used again for each run."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

from benchmarks import pages
from benchmarks.peers import BROWSER_ARGS, READ_ROWS


@contextmanager
def open_page(chromium: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=BROWSER_ARGS)
        yield browser.new_page()
        browser.close()


def visit(page: Page, url: str) -> None:
    page.goto(url, wait_until="domcontentloaded")


def read_rows(page: Page) -> list[dict]:
    return page.evaluate(READ_ROWS)


def read_rows_as_json(page: Page) -> list[dict]:
    """One string crosses Playwright's protocol much faster than many objects."""
    return json.loads(page.evaluate(f"JSON.stringify({READ_ROWS})"))


def fill_form(page: Page, url: str) -> str:
    visit(page, url)
    for field in range(pages.FIELDS):
        page.locator(f"#field{field}").fill(pages.typed(field))
    for button in range(pages.BUTTONS):
        page.locator(f"#button{button}").click()
    return page.locator("#receipt").inner_text()


def click_as_they_appear(page: Page, url: str) -> str:
    visit(page, url)
    for turn in range(len(pages.APPEARING_MS)):
        page.locator(f"#turn{turn}").click()
    return page.locator("output").inner_text()


def harvest(page: Page, url: str) -> list[dict]:
    """One call a screenful: read it, scroll past it, and wait for the frame that shows the next."""
    visit(page, url)
    read_and_scroll = f"""async () => {{
      const rows = {READ_ROWS};
      const list = document.querySelector("#list");
      const before = list.scrollTop;
      list.scrollTop += list.clientHeight;
      await new Promise(requestAnimationFrame);
      return [rows, list.scrollTop > before];
    }}"""
    found, moved = {}, True
    while moved:
        rows, moved = page.evaluate(read_and_scroll)
        found |= {row["title"]: row for row in rows}
    return list(found.values())


def read_grid(page: Page, url: str) -> list[dict]:
    """One call for the whole grid. Each frame, it reads all that is drawn, and scrolls to the last of it."""
    visit(page, url)
    page.locator("[role=gridcell]").first.wait_for()
    read_all = """async () => {
      const grid = document.querySelector("[role=grid]");
      const all = (role, root = grid) => [...root.querySelectorAll(`[role=${role}]`)];
      const topOf = (element) => element.getBoundingClientRect().top;
      const names = all("columnheader").map((cell) => cell.textContent.trim());
      let [box] = all("gridcell");
      while (box.clientHeight > innerHeight || box.scrollHeight < 2 * innerHeight) box = box.parentElement;
      const rows = [];
      for (let idle = 0; rows.length < grid.ariaRowCount - 1 && idle < 100; idle++) {
        const drawn = new Map(all("row").map((row) => [row.ariaRowIndex - 2, row]));
        let last;
        while (drawn.has(rows.length)) {
          const cells = all("gridcell", drawn.get(rows.length));
          if (cells.length < names.length || !cells.every((cell) => cell.textContent)) break;
          rows.push(Object.fromEntries(names.map((name, at) => [name, cells[at].textContent])));
          [last, idle] = [cells[0], 0];
        }
        if (last) box.scrollTop += topOf(last) - topOf(box);
        await new Promise(requestAnimationFrame);
      }
      return JSON.stringify(rows);
    }"""
    return json.loads(page.evaluate(read_all))


def follow_pages(page: Page, url: str | None) -> list[dict]:
    found = []
    while url:
        visit(page, url)
        rows, url = page.evaluate(f"[{READ_ROWS}, document.querySelector('a.next')?.href]")
        found += rows
    return found


def read_heavy_page(page: Page, url: str) -> str:
    visit(page, url)
    return page.locator("#ran.ready").inner_text()
