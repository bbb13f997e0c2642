"""How quickly `otto ui` starts and lints, and how it copes with a result of 50,000 rows.

python -m benchmarks.ui
"""

from __future__ import annotations

import os
import statistics
import time

import click
import psutil
from playwright.sync_api import Browser

from benchmarks.harness import Bench, bench, markdown_table, megabytes, sampling
from benchmarks.publish import publish_option, show
from tests.support.ui import Visitor, everyday_browser, running_ui

_STARTS, _KEYS, _ROWS = 5, 20, 50_000
_ROWS_COMMAND = "description: Many rows.\nsteps:\n  - fetch: /rows\n"
# From the key, to the frame after the one in which the mistake's mark comes or goes.
_TIME_LINT = """() => { window.linted = new Promise((resolve) => {
  const isMarked = () => Boolean(document.querySelector(".editor .has-error"));
  const before = isMarked();
  addEventListener("keydown", ({timeStamp}) => {
    const look = () =>
      isMarked() === before ? requestAnimationFrame(look) : resolve(performance.now() - timeStamp);
    look();
  }, {once: true, capture: true});
})}"""
_TIME_FRAMES = """async () => {
  const scroller = [...document.querySelectorAll(".grid div")].find((each) =>
    each.scrollHeight > 1e5 && ["auto", "scroll"].includes(getComputedStyle(each).overflowY));
  const frames = [];
  for (let last = await new Promise(requestAnimationFrame); frames.length < 300; ) {
    scroller.scrollTop += 100;
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  scroller.scrollTop = scroller.scrollHeight;
  return frames;
}"""


def first_page_ms(b: Bench, browser: Browser) -> tuple[float, float]:
    """The time that passes, and the server's CPU time."""
    with browser.new_context() as context:
        started = time.perf_counter()
        with running_ui(b.otto) as (process, url):
            Visitor(context, url)
            return (time.perf_counter() - started) * 1000, sum(
                psutil.Process(process.pid).cpu_times()[:2]
            ) * 1000


def lint_ms(person: Visitor) -> list[float]:
    """In a long bundled command, one key makes a mistake and the next takes it away."""
    person.opens("command/reddit.com/getPosts/edit")
    person.page.locator(".cm-content").click()
    person.page.keyboard.press("ControlOrMeta+Home")
    times = []
    for key in ["[", "Backspace"] * (_KEYS // 2):
        person.page.evaluate(_TIME_LINT)
        person.page.keyboard.press(key)
        times.append(person.page.evaluate("window.linted"))
        time.sleep(0.25)
    return times


def large_result(b: Bench, person: Visitor, pid: int) -> list[tuple[str, str]]:
    rows = [
        {"id": n, "name": f"Plant {n}", "price": n / 4, "link": f"https://shop.test/{n}"}
        for n in range(_ROWS)
    ]
    b.web.json("https://shop.test/rows", rows)
    b.otto.write("rows.yaml", _ROWS_COMMAND)
    person.opens("command/shop.test/rows/run")
    with sampling(lambda: megabytes(pid)) as server:
        person.presses("Run")
        person.sees("Plant 1")
        frames = person.page.evaluate(_TIME_FRAMES)
        person.sees(f"Plant {_ROWS - 1}")
    heap = person.page.context.new_cdp_session(person.page).send("Runtime.getHeapUsage")["usedSize"]
    return [
        ("Scrolling 50,000 rows: a frame, median", f"{statistics.median(frames):.0f} ms"),
        ("The same, 95th percentile", f"{statistics.quantiles(frames, n=20)[-1]:.0f} ms"),
        ("The server's peak memory with those rows", f"{max(server):.0f} MB"),
        ("The page's JavaScript heap with those rows", f"{heap / 2**20:.0f} MB"),
    ]


@click.command()
@publish_option
def main(publish: bool) -> None:
    with bench() as b, everyday_browser(os.environ.get("OTTO_BROWSER")) as browser:
        _, *starts = (first_page_ms(b, browser) for _ in range(_STARTS + 1))
        start, cpu = map(statistics.median, zip(*starts, strict=True))
        with running_ui(b.otto) as (process, url), browser.new_context() as context:
            person = Visitor(context, url)
            lints = lint_ms(person)
            rows = [
                ("From `otto ui` to the first page, median", f"{start:,.0f} ms"),
                ("The server's CPU time in that", f"{cpu:,.0f} ms"),
                ("From a key to the linter's mark, median", f"{statistics.median(lints):.0f} ms"),
                ("The same, slowest", f"{max(lints):.0f} ms"),
                *large_result(b, person, process.pid),
            ]
    show("ui", markdown_table(["Work", "Result"], rows), publish=publish)


if __name__ == "__main__":
    main()
