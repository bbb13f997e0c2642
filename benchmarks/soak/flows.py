"""The three flows in each tool, with the waits that its own guide recommends and no retries around them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from benchmarks.soak.shop import CLICKS, Shop, flow_of, name_of
from tests.support.cli import Otto

Player = Callable[[int], object]

_WAIT_SECONDS = 10
_OTTO_START = """description: One flow of the soak.
inputFields:
  - {name: url, type: string}
  - {name: name, type: string}
steps:
  - navigate: ${{ input.url }}"""
_OTTO_FLOWS = {
    "order": """
  - fill: "#name"
    with: ${{ input.name }}
  - select: "#size"
    with: Large
  - check: "#gift"
  - click: "#buy"
    commit: true
  - wait: h1
  - deep-query: h1
    as: receipt
  - return: ${{ receipt.text }}
""",
    "counter": '\n  - click: "#add"' * CLICKS
    + """
  - deep-query: output
    as: count
  - return: ${{ count.text }}
""",
    "list": """
  - extract: .row
    fields: {title: b}
    next: a.next
    as: rows
  - return: ${{ rows | map(attribute='title') | list }}
""",
}


def write_commands(otto: Otto) -> None:
    for flow, steps in _OTTO_FLOWS.items():
        otto.write(f"{flow}.yaml", _OTTO_START + steps, site="localhost")


@contextmanager
def with_otto(shop: Shop, otto: Otto) -> Iterator[Player]:
    yield (
        lambda run: (
            otto("run", "localhost", flow_of(run), f"url={shop.url(run)}", f"name={name_of(run)}").value
        )
    )


@contextmanager
def with_playwright(shop: Shop, chromium: str) -> Iterator[Player]:
    from benchmarks.peers.with_playwright import open_page, visit

    def play(run: int) -> object:
        visit(page, shop.url(run))
        if flow_of(run) == "order":
            page.locator("#name").fill(name_of(run))
            page.locator("#size").select_option("Large")
            page.locator("#gift").check()
            page.locator("#buy").click()
            return page.locator("h1").inner_text()
        if flow_of(run) == "counter":
            for _ in range(CLICKS):
                page.locator("#add").click()
            return page.locator("output").inner_text()
        titles = []
        while True:
            page.locator(".row").first.wait_for()
            titles += page.locator(".row b").all_inner_texts()
            if not page.locator("a.next").count():
                return titles
            with page.expect_navigation(wait_until="domcontentloaded"):
                page.locator("a.next").click()

    with open_page(chromium) as page:
        page.set_default_timeout(_WAIT_SECONDS * 1000)
        yield play


@contextmanager
def with_selenium(shop: Shop, chromium: str, chromedriver: str) -> Iterator[Player]:
    from selenium.common.exceptions import StaleElementReferenceException
    from selenium.webdriver.support import expected_conditions as expect
    from selenium.webdriver.support.ui import Select, WebDriverWait

    from benchmarks.peers.with_selenium import open_browser

    def ready(css: str):
        return wait.until(expect.element_to_be_clickable(("css selector", css)))

    def play(run: int) -> object:
        driver.get(shop.url(run))
        if flow_of(run) == "order":
            ready("#name").send_keys(name_of(run))
            Select(ready("#size")).select_by_visible_text("Large")
            ready("#gift").click()
            ready("#buy").click()
            return ready("h1").text
        if flow_of(run) == "counter":
            for _ in range(CLICKS):
                ready("#add").click()
            return ready("output").text
        titles = []
        while True:
            ready(".row")
            titles += [title.text for title in driver.find_elements("css selector", ".row b")]
            if not driver.find_elements("css selector", "a.next"):
                return titles
            address = driver.current_url
            ready("a.next").click()
            wait.until(expect.url_changes(address))

    with open_browser(chromium, chromedriver) as driver:
        wait = WebDriverWait(driver, _WAIT_SECONDS, 0.05, [StaleElementReferenceException])
        yield play
