"""Scores `otto learn` on saved list pages.

    python -m benchmarks.learn FOLDER [NAME ...] [--otto PROGRAM | --autoscraper]

For each site, FOLDER has NAME.1.html.gz and NAME.json, which holds the `examples` to type and the `expected`
rows of each page. The command is learnt on the first page, and must also read NAME.2.html.gz if there is one.
"""

import argparse
import gzip
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import threading
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Rows = list[dict[str, Any]]
# Given the examples and the pages, it gives each page's rows.
Tool = Callable[[dict[str, str], list[str]], Iterator[Rows]]

OUTCOMES = ("fully right", "asked", "clear failure", "silently wrong")
LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


class Refused(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.outcome = "asked" if code == "ambiguous_examples" else "clear failure"


def stands_for(value: Any, text: str | None) -> bool:
    """Spacing and letter case do not count. A number or a date may stand for the text that shows it."""
    if value is None or text is None:
        return value == text
    if isinstance(value, int | float):
        text = re.sub(r"^([\d.]+)[kK]$", lambda short: str(round(float(short[1]) * 1000)), text)
        figure = re.fullmatch(r"\D{0,5}?(\d[\d.,]*?)(?:,--)?[^\d.,]{0,5}\.?", text.replace(" ", ""))
        spellings = (
            [figure[1].replace(",", ""), figure[1].replace(".", "").replace(",", ".")] if figure else []
        )
        return any(each.count(".") < 2 and float(each) == value for each in spellings)
    value = ", ".join(value) if isinstance(value, list) else value
    if _squeezed(value) == _squeezed(text):
        return True
    if not re.match(r"\d{4}-\d\d-\d\d", value):
        return False
    # A moment is given in UTC, which may be the day before or after the one shown.
    days = [
        date.fromisoformat(value[:10]) + timedelta(shift) for shift in ((-1, 0, 1) if "T" in value else (0,))
    ]
    return any(_shows_day(text, day) for day in days)


def _shows_day(text: str, day: date) -> bool:
    numbers = [int(each) for each in re.findall(r"\d+", text)]
    if re.search(r"[^\W\d]{3}", text):
        return day.day in numbers and (day.year in numbers or max(numbers) < 100)
    return sorted(each % 100 for each in numbers[:3]) == sorted((day.day, day.month, day.year % 100))


def _squeezed(text: str) -> str:
    return re.sub(r"[\s\u200b\u200e\xad]", "", unicodedata.normalize("NFKC", text)).lower()


def first_difference(rows: Rows, expected: Rows) -> str | None:
    if len(rows) != len(expected):
        return f"{len(rows)} rows, not {len(expected)}"
    for number, (row, right) in enumerate(zip(rows, expected, strict=True), 1):
        for name, text in right.items():
            if not stands_for(row.get(name), text):
                return f"row {number}: {name} is {row.get(name)!r:.90}, not {text!r:.90}"
    return None


@contextmanager
def otto_tool(program: str) -> Iterator[Tool]:
    served = {"html": ""}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200 if self.path == "/list/" else 404)
            self.send_header("content-type", "text/html; charset=utf-8")
            self.send_header("cache-control", "no-store")
            self.end_headers()
            self.wfile.write(f"<!doctype html>{served['html'] if self.path == '/list/' else ''}".encode())

        def log_message(self, *_: Any) -> None:
            pass

    def otto(*words: str) -> Any:
        done = subprocess.run(
            [program, *words, "--json"],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        answer = json.loads(done.stdout)
        if not answer["ok"]:
            raise Refused(answer["error"]["code"], answer["error"]["message"])
        return answer["value"]

    def tool(examples: dict[str, str], pages: list[str]) -> Iterator[Rows]:
        file = Path(home) / "learnt.yaml"
        file.unlink(missing_ok=True)
        served["html"] = pages[0]
        url = f"http://127.0.0.1:{server.server_port}/list/"
        otto("learn", url, *(f"{name}={text}" for name, text in examples.items()), "--out", str(file))
        # The pages that follow were not saved.
        file.write_text(re.sub(r"(?m)^ +(next|scroll):.*\n", "", file.read_text("utf-8")), "utf-8")
        for served["html"] in pages:
            yield otto("run", str(file))["rows"]

    with tempfile.TemporaryDirectory() as home, ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = {"OTTO_HOME": home, "OTTO_HEADLESS": "1", "OTTO_BROWSER_ARGS": shlex.join(LOOPBACK_ONLY)}
        environment = os.environ | settings | {"TZ": "UTC"}
        try:
            yield tool
        finally:
            otto("stop")
            server.shutdown()


@contextmanager
def autoscraper_tool() -> Iterator[Tool]:
    """It learns several rules for each value and gives no rows. Its longest columns are put side by side."""
    from autoscraper import AutoScraper  # deptry: ignore[DEP001]

    def tool(examples: dict[str, str], pages: list[str]) -> Iterator[Rows]:
        scraper = AutoScraper()
        try:
            scraper.build(html=pages[0], wanted_dict={name: [text] for name, text in examples.items()})
        except ValueError as error:
            raise Refused("unreadable page", str(error)) from error
        names = {rule["stack_id"]: rule["alias"] for rule in scraper.stack_list}
        if set(names.values()) != set(examples):
            raise Refused("no rule", "a value was not found")
        for page in pages:
            found = scraper.get_result_similar(html=page, grouped=True, keep_blank=True)
            columns = {names[rule]: found[rule] for rule in sorted(found, key=lambda rule: len(found[rule]))}
            yield [dict(zip(columns, row, strict=False)) for row in zip(*columns.values(), strict=False)]

    yield tool


def outcome_of(tool: Tool, file: Path) -> tuple[str, str]:
    case = json.loads(file.read_text("utf-8"))
    files = [file.with_suffix(f".{number + 1}.html.gz") for number in range(len(case["expected"]))]
    pages = [gzip.decompress(each.read_bytes()).decode() for each in files]
    try:
        for number, rows in enumerate(tool(case["examples"], pages)):
            if difference := first_difference(rows, case["expected"][number]):
                return "silently wrong", f"page {number + 1}: {difference}"
    except Refused as refusal:
        return refusal.outcome, str(refusal)
    return "fully right", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--otto", default=str(Path(sys.executable).with_name("otto")))
    parser.add_argument("--autoscraper", action="store_true", help="Needs `pip install autoscraper`.")
    options = parser.parse_args()
    files = [
        each for each in options.folder.glob("*.json") if not options.names or each.stem in options.names
    ]
    counts: Counter[str] = Counter()
    with autoscraper_tool() if options.autoscraper else otto_tool(options.otto) as tool:
        for file in sorted(files):
            outcome, reason = outcome_of(tool, file)
            counts[outcome] += 1
            if reason:
                print(f"{file.stem}: {outcome}: {reason}", flush=True)
    print(f"{len(files)} sites:", ", ".join(f"{counts[each]} {each}" for each in OUTCOMES))


if __name__ == "__main__":
    main()
