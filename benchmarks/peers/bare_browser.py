"""The floors: the fewest DevTools messages that do the work, with no checks, on a page never cleaned."""

from __future__ import annotations

import json
import os
import subprocess
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks import pages
from benchmarks.peers import BROWSER_ARGS, READ_ROWS
from otto_dsl.browser.bidi import cdp as devtools
from otto_dsl.browser.process import options as launch_options
from otto_dsl.browser.session.session import Session
from otto_dsl.core.deadline import Deadline

_PARSED = """new Promise((parsed) =>
  performance.getEntriesByType("navigation")[0]?.domContentLoadedEventEnd ? parsed()
    : addEventListener("DOMContentLoaded", () => queueMicrotask(parsed)))"""


class BareBrowser:
    """Straight down the browser's pipe. POSIX only."""

    def __init__(self, chromium: str, folder: Path) -> None:
        options = _options(chromium, folder / "bare")
        flags = [*launch_options.local_flags(options.profile), *launch_options.driven_flags(options)]
        flags += ["--disable-background-networking", "--remote-debugging-pipe"]
        # The browser takes its pipe as descriptors 3 and 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", chromium, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self._ids = count(1)
        self._replies: dict[int, Future[Any]] = {}
        threading.Thread(target=self._read, daemon=True).start()
        self.page = self.open_page()

    def post(self, method: str, session: str | None = None, **params: Any) -> Future[Any]:
        number = next(self._ids)
        reply = self._replies[number] = Future()
        message = {"id": number, "method": method, "params": params}
        self._process.stdin.write(
            json.dumps(message | ({"sessionId": session} if session else {})).encode() + b"\0"
        )
        return reply

    def open_page(self) -> BarePage:
        target = self.post(
            "Target.createTarget", url="about:blank", newWindow=True, windowState="fullscreen"
        ).result()
        session = self.post("Target.attachToTarget", **target, flatten=True).result()["sessionId"]
        return BarePage(lambda method, **params: self.post(method, session, **params).result)

    def close(self) -> None:
        self.post("Browser.close")
        self._process.wait()

    def _read(self) -> None:
        rest = b""
        while chunk := os.read(self._process.stdout.fileno(), 1 << 20):
            *messages, rest = (rest + chunk).split(b"\0")
            for message in map(json.loads, messages):
                if "id" in message:
                    self._replies.pop(message["id"]).set_result(message.get("result"))


class BareDriver:
    """The same messages through Selenium's driver, which is otto's only way to the browser."""

    def __init__(self, chromium: str, folder: Path) -> None:
        self._session = Session(_options(chromium, folder / "driven"))
        self.close = self._session.close
        self.page = self.open_page()

    def open_page(self) -> BarePage:
        window = self._session.open_tab(Deadline()).window

        def post(method: str, **params: Any) -> Callable[[], Any]:
            reply = devtools.post(window, method, params)
            return lambda: reply.result(Deadline())["result"]

        return BarePage(post)


def read_pages(browser: BareBrowser | BareDriver, urls: list[str], at_once: int, expression: str) -> list:
    waiting, found = iter(urls), {}

    def work(page: BarePage) -> None:
        for url in waiting:
            found[url] = page.visit(url, expression)
        page.post("Page.close")

    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(lambda _: work(browser.open_page()), range(at_once)))
    return [found[url] for url in urls]


def _options(chromium: str, profile: Path) -> launch_options.LaunchOptions:
    return launch_options.LaunchOptions(profile, profile.parent, chromium, tuple(BROWSER_ARGS), headless=True)


class BarePage:
    def __init__(self, post: Callable[..., Callable[[], Any]]) -> None:
        """`post` sends a message, and gives a function that waits for its reply."""
        self.post = post

    def evaluate(self, expression: str, after: str = "Promise.resolve()") -> Any:
        script = f"{after}.then(() => JSON.stringify({expression}))"
        answer = self.post("Runtime.evaluate", expression=script, awaitPromise=True)()
        return json.loads(answer["result"]["value"])

    def visit(self, url: str, expression: str = "null") -> Any:
        self.post("Page.navigate", url=url)()
        return self.evaluate(expression, after=_PARSED)

    def fill_form(self, url: str) -> str:
        self.visit(url)
        for field in range(pages.FIELDS):
            self.post("Runtime.evaluate", expression=f"field{field}.focus()")()
            self.post("Input.insertText", text=pages.typed(field))()
        for button in range(pages.BUTTONS):
            box = self.evaluate(f"button{button}.getBoundingClientRect()")
            click = {"x": box["x"] + 5, "y": box["y"] + 5, "button": "left", "clickCount": 1}
            self.post("Input.dispatchMouseEvent", type="mousePressed", **click)
            self.post("Input.dispatchMouseEvent", type="mouseReleased", **click)()
        return self.evaluate("receipt.innerText")

    def harvest(self, url: str) -> list[dict]:
        self.visit(url)
        scrolled = f"""(async () => {{
          window.found = new Map();
          for (let top = -1; top < list.scrollTop; list.dispatchEvent(new Event("scroll"))) {{
            for (const row of {READ_ROWS}) found.set(row.title, row);
            top = list.scrollTop;
            list.scrollTop += list.clientHeight;
          }}
        }})()"""
        return self.evaluate("[...found.values()]", after=scrolled)

    def read_grid(self, url: str) -> list[dict]:
        """It tells the grid of each scroll at once, and scrolls so far that no row is drawn twice."""
        self.visit(url)
        scrolled = """(async () => {
          const all = (role, root = document) => [...root.querySelectorAll(`[role=${role}]`)];
          const change = () => new Promise((changed) => {
            const watcher = new MutationObserver(() => changed(watcher.disconnect()));
            watcher.observe(document, { subtree: true, childList: true, characterData: true });
          });
          while (!all("gridcell").length) await change();
          const names = all("columnheader").map((cell) => cell.textContent.trim());
          const count = all("grid")[0].ariaRowCount - 1;
          let [box] = all("gridcell");
          while (box.clientHeight > innerHeight || box.scrollHeight < 2 * innerHeight) box = box.parentNode;
          const topOf = (element) => element.getBoundingClientRect().top;
          for (window.found = []; ; ) {
            const cells = new Map(all("row").map((row) => [row.ariaRowIndex - 2, all("gridcell", row)]));
            const isWhole = (row) => row?.length === names.length && row.every((cell) => cell.textContent);
            const first = cells.get(Math.min(...[...cells.keys()].filter((at) => at >= 0)))?.[0];
            for (let row; isWhole((row = cells.get(found.length))); )
              found.push(Object.fromEntries(names.map((name, at) => [name, row[at].textContent])));
            if (found.length === count) return;
            const changed = change(), last = cells.get(found.length - 1)?.[0];
            if (last && !cells.has(found.length)) {
              box.scrollTop += Math.max(topOf(last) - topOf(first), 1);
              box.dispatchEvent(new Event("scroll"));
            }
            await changed;
          }
        })()"""
        return self.evaluate("found", after=scrolled)

    def add_issues(self, url: str, issues: list[dict[str, str]]) -> None:
        """Gitea leaves the form once it has saved the issue."""
        sent = """new Promise((left) => {
          navigation.addEventListener("navigate", (event) => left(event.preventDefault()));
          issue_title.form.requestSubmit();
        })"""
        loaded = (
            "new Promise((go) => (document.readyState === 'complete' ? go() : addEventListener('load', go)))"
        )
        for issue in issues:
            self.visit(url)
            self.evaluate("null", after=loaded)
            for field, text in (("#issue_title", issue["title"]), ("textarea[name=content]", issue["note"])):
                self.post("Runtime.evaluate", expression=f"document.querySelector('{field}').focus()")()
                self.post("Input.insertText", text=text)()
            self.evaluate("null", after=sent)

    def follow_pages(self, url: str | None) -> list[dict]:
        found = []
        while url:
            rows, url = self.visit(url, f"[{READ_ROWS}, document.querySelector('a.next')?.href]")
            found += rows
        return found
