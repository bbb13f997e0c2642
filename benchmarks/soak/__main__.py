"""Play the same seeded runs in each tool, and print how many failed and whether otto grew."""

from __future__ import annotations

import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

import click
import psutil

from benchmarks.harness import bench, markdown_table, megabytes, sampling
from benchmarks.publish import publish_option, show
from benchmarks.soak import flows
from benchmarks.soak.shop import FLOWS, Shop, flow_of
from otto_dsl.browser.process.discovery import find_programs
from tests.support.cli import Otto

TOOLS = {"otto": "otto", "playwright": "Playwright", "selenium": "Selenium"}
_ROUNDS = 4
_SAMPLE_SECONDS = 2
_FOOTPRINT = ("Service, MB", "All, MB", "Page processes", "File handles", "Threads")

Start = Callable[[], AbstractContextManager[flows.Player]]


def play(shop: Shop, start: Start, runs: range, parallel: int) -> Counter[str]:
    """How many runs were "right", "wrong" with no error, or "failed" with an error."""
    waiting: Iterator[int] = iter(runs)

    def work() -> Counter[str]:
        outcomes: Counter[str] = Counter()
        with start() as player:
            for run in waiting:
                try:
                    seen = player(run)
                    outcome = "right" if shop.is_right(run, seen) else "wrong"
                except Exception as error:
                    outcome, seen = "failed", f"{type(error).__name__}: {error}"
                outcomes[outcome] += 1
                outcomes[flow_of(run)] += outcome != "right"
                if outcome != "right":
                    print(
                        f"run {run} ({flow_of(run)}) {outcome}: {str(seen).splitlines()[0][:300]}",
                        file=sys.stderr,
                    )
        return outcomes

    shop.forget()
    with ThreadPoolExecutor(parallel) as threads:
        return sum((each.result() for each in [threads.submit(work) for _ in range(parallel)]), Counter())


def footprint(service: psutil.Process) -> list[float]:
    """In the order of `_FOOTPRINT`."""
    renderers = 0
    for child in service.children(recursive=True):
        with suppress(psutil.Error):
            renderers += "--type=renderer" in " ".join(child.cmdline())
    handles = service.num_handles() if sys.platform == "win32" else service.num_fds()
    memory = [megabytes(service.pid), megabytes(service.pid, with_children=True)]
    return [*memory, renderers, handles, service.num_threads()]


@contextmanager
def watched(otto: Otto, growth: list[list[object]], runs: range) -> Iterator[None]:
    """Add the medians of otto's footprint during these runs to `growth`."""
    otto("cmd", "--action", "command.list")  # which starts the service
    service = psutil.Process(otto("status").value["pid"])
    with sampling(lambda: footprint(service), every=_SAMPLE_SECONDS) as samples:
        yield
    if samples:
        medians = (round(statistics.median(each)) for each in zip(*samples, strict=True))
        growth.append([f"{runs.start:,} to {runs.stop - 1:,}", *medians])


@click.command()
@click.option("--runs", default=2000, show_default=True, help="Runs in each tool.")
@click.option("--first", default=1, show_default=True, help="The first run's number, which is its seed.")
@click.option("--parallel", default=4, show_default=True)
@click.option("--tool", "tools", multiple=True, type=click.Choice(TOOLS), help="Only this tool.")
@publish_option
def main(runs: int, first: int, parallel: int, tools: tuple[str, ...], publish: bool) -> None:
    rates, growth = [], []
    with bench() as b:
        chromium, chromedriver = map(str, find_programs(b.otto.env.get("OTTO_BROWSER"), print))
        shop = Shop(b.web, b.url)
        flows.write_commands(b.otto)
        starts: dict[str, Start] = {
            "otto": lambda: flows.with_otto(shop, b.otto),
            "playwright": lambda: flows.with_playwright(shop, chromium),
            "selenium": lambda: flows.with_selenium(shop, chromium, chromedriver),
        }
        for tool in tools or TOOLS:
            print(f"{tool}:", file=sys.stderr)
            started, outcomes = time.monotonic(), Counter[str]()
            for part in range(_ROUNDS):
                share = range(first + runs * part // _ROUNDS, first + runs * (part + 1) // _ROUNDS)
                with watched(b.otto, growth, share) if tool == "otto" else nullcontext():
                    outcomes += play(shop, starts[tool], share, parallel)
            b.otto.stop()
            rate = f"{1 - outcomes['right'] / runs:.2%}"
            by_flow = ", ".join(f"{flow} {outcomes[flow]}" for flow in FLOWS if outcomes[flow])
            seconds = round(time.monotonic() - started)
            rates.append(
                [TOOLS[tool], f"{runs:,}", outcomes["failed"], outcomes["wrong"], rate, by_flow, seconds]
            )
    columns = ["Tool", "Runs", "Errors", "Wrong results", "Failure rate", "Failures by flow", "Seconds"]
    tables = [markdown_table(columns, rates)]
    if growth:
        tables.append(markdown_table(["otto's runs", *_FOOTPRINT], growth))
    show("soak", *tables, publish=publish)


if __name__ == "__main__":
    main()
