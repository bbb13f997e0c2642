"""The flows in each tool, relying on the waits that the tool has of its own. No run is ever tried twice."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks.soak.shop import CLICKS, REFUSED, Shop, flow_of, name_of
from tests.support.cli import Otto

Player = Callable[[int], object]

_WAIT_SECONDS = 10
_LATE_WRITE_SECONDS = 1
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
    "search": """
  - fill: "#name"
    with: ${{ input.name }}
  - extract: .row
""",
    "note": """
  - fill: "#name"
    with: ${{ input.name }}
  - click: "#save"
    commit: true
  - return: saved
""",
}


def write_commands(otto: Otto) -> None:
    for flow, steps in _OTTO_FLOWS.items():
        otto.write(f"{flow}.yaml", _OTTO_START + steps, site="localhost")


@contextmanager
def with_otto(shop: Shop, otto: Otto) -> Iterator[Player]:
    def play(run: int) -> object:
        done = otto("run", "localhost", flow_of(run), f"url={shop.url(run)}", f"name={name_of(run)}")
        return REFUSED if (done.envelope["error"] or {}).get("code") == "write_refused" else done.value

    yield play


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
        if flow_of(run) == "search":
            page.locator("#name").fill(name_of(run))
            return page.locator(".row").all_inner_texts()
        if flow_of(run) == "note":
            page.locator("#name").fill(name_of(run))
            page.locator("#save").click()
            # The run is judged once any write has had time to arrive.
            page.wait_for_timeout(_LATE_WRITE_SECONDS * 1000)
            return "saved"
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
    from selenium.common import exceptions
    from selenium.webdriver.support import expected_conditions as expect
    from selenium.webdriver.support.ui import Select, WebDriverWait

    from benchmarks.peers.with_selenium import open_browser

    def on(css: str, act: Callable[[Any], object]) -> Any:
        """Finding and acting are one wait, so an element that is stale or covered is found again."""

        def attempt(driver: Any) -> list[object] | None:
            element = expect.element_to_be_clickable(("css selector", css))(driver)
            return [act(element)] if element else None

        return wait.until(attempt)[0]

    def click(css: str) -> None:
        on(css, lambda element: element.click())

    def read_titles(_: object) -> list[str]:
        return driver.execute_script(
            'return [...document.querySelectorAll(".row b")].map((b) => b.innerText)'
        )

    def play(run: int) -> object:
        driver.get(shop.url(run))
        if flow_of(run) == "order":
            on("#name", lambda field: field.send_keys(name_of(run)))
            on("#size", lambda field: Select(field).select_by_visible_text("Large"))
            click("#gift")
            click("#buy")
            return on("h1", lambda heading: heading.text)
        if flow_of(run) == "counter":
            for _ in range(CLICKS):
                click("#add")
            return on("output", lambda output: output.text)
        if flow_of(run) in ("search", "note"):
            on("#name", lambda field: field.send_keys(name_of(run)))
            if flow_of(run) == "search":
                return on(".row", read_titles)
            click("#save")
            time.sleep(_LATE_WRITE_SECONDS)
            return "saved"
        titles = []
        while True:
            titles += on(".row", read_titles)
            if not driver.find_elements("css selector", "a.next"):
                return titles
            address = driver.current_url
            click("a.next")
            wait.until(expect.url_changes(address))

    passing = [
        exceptions.StaleElementReferenceException,
        exceptions.ElementClickInterceptedException,
        exceptions.ElementNotInteractableException,
    ]
    with open_browser(chromium, chromedriver) as driver:
        wait = WebDriverWait(driver, _WAIT_SECONDS, 0.05, passing)
        yield play
