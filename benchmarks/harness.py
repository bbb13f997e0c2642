"""What every benchmark needs: a server, an otto of its own, fair timing, and tables."""

from __future__ import annotations

import reprlib
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from tests.support.cli import Otto
from tests.support.server import Server
from tests.support.web import Web

_QUIET_PERCENT = 20
MAX_SETTLE_SECONDS = 1.0


@dataclass
class Bench:
    web: Web  # as in the tests: any *.test host and the bundled sites' hosts, or `url`
    url: str  # the same server, for browsers that know no made-up hosts
    otto: Otto  # the CLI, with a home of its own
    folder: Path
    ending: ExitStack  # for whatever else must be stopped afterwards


@contextmanager
def bench() -> Iterator[Bench]:
    with ExitStack() as ending:
        folder = Path(ending.enter_context(tempfile.TemporaryDirectory(prefix="otto-bench-")))
        server = Server()
        ending.callback(server.stop)
        otto = Otto(folder / "home", folder, server.browser_args)
        otto.env.pop("PYTHONDONTWRITEBYTECODE", None)
        ending.callback(otto.stop)
        yield Bench(server.web, f"http://localhost:{server.port}", otto, folder, ending)


class Timed(NamedTuple):
    """What a contestant returns when it has taken its own time."""

    seconds: float
    result: Any


def timed(work: Callable[[], Any]) -> Timed:
    started = time.perf_counter()
    result = work()
    return result if isinstance(result, Timed) else Timed(time.perf_counter() - started, result)


def race(
    contestants: Mapping[str, Callable[[], Any]], expected: Any, runs: int, *, warms_up: bool = True
) -> dict[str, list[float]]:
    """The seconds of each. They take turns, after one round to warm up, and must all give `expected`."""
    seconds: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(runs + warms_up):
        for name, work in contestants.items():
            settle()
            taken, result = timed(work)
            if result != expected:
                raise SystemExit(f"{name} gave {reprlib.repr(result)}, not {reprlib.repr(expected)}.")
            seconds[name].append(taken)
    return {name: taken[-runs:] for name, taken in seconds.items()}


def settle() -> None:
    """Let the last contestant finish its tidying, so that the next does not pay for it."""
    until = time.monotonic() + MAX_SETTLE_SECONDS
    while psutil.cpu_percent(0.1) > _QUIET_PERCENT and time.monotonic() < until:
        pass


def megabytes(pid: int, *, with_children: bool = False) -> float:
    """Resident memory. With children, pages that they share count once where the system can tell."""
    process = psutil.Process(pid)
    if not with_children:
        return process.memory_info().rss / 1e6
    total = 0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.Error):
            memory = each.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
    return total / 1e6


@contextmanager
def sampling(measure: Callable[[], Any], every: float = 0.02) -> Iterator[list[Any]]:
    """The values that `measure` gives while the block runs."""
    samples: list[Any] = []
    done = threading.Event()

    def sample() -> None:
        with suppress(psutil.Error):
            while not done.wait(every):
                samples.append(measure())

    threading.Thread(target=sample).start()
    try:
        yield samples
    finally:
        done.set()


def markdown_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
