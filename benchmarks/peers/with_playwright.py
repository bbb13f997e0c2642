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
