"""Scores `otto repair` on pages that were saved before and after a redesign.

    python -m benchmarks.repair FOLDER [NAME ...] [--otto PROGRAM] [--check]

For each pair, FOLDER has NAME.1.html.gz, NAME.2.html.gz and NAME.json, which holds the `examples` to type and
the `expected` rows of both pages. The command is learnt on the first page, and repaired on the second.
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
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from benchmarks.learn import LOOPBACK_ONLY, Refused, Rows, first_difference


class Site(ThreadingHTTPServer):
    html = b""


class Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        self.send_response(200 if self.path == "/list/" else 404)
        self.send_header("content-type", "text/html; charset=utf-8")
        self.send_header("cache-control", "no-store")
        self.end_headers()
        self.wfile.write(b"<!doctype html>" + (self.server.html if self.path == "/list/" else b""))

    def log_message(self, *_: Any) -> None:
        pass


class Trial:
    def __init__(self, program: str, home: Path, site: Site, adds_check: bool) -> None:
        self._program, self._home, self._site, self._adds_check = program, home, site, adds_check

    def otto(self, *words: object) -> Any:
        settings = {"OTTO_HOME": str(self._home), "OTTO_HEADLESS": "1", "TZ": "UTC"}
        done = subprocess.run(
            [self._program, *map(str, words), "--json"],
            env=os.environ | settings | {"OTTO_BROWSER_ARGS": shlex.join(LOOPBACK_ONLY)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        answer = json.loads(done.stdout)
        if not answer["ok"]:
            raise Refused(answer["error"]["code"], answer["error"]["message"])
        return answer["value"]

    def outcome(self, case_file: Path) -> tuple[str, str]:
        case = json.loads(case_file.read_text("utf-8"))
        before, after = (gzip.decompress(case_file.with_suffix(f".{n}.html.gz").read_bytes()) for n in (1, 2))
        file, expected = self._home / f"{re.sub(r'[^a-z0-9]', '', case_file.stem)}.yaml", case["expected"][1]
        self._site.html = before
        try:
            url = f"http://127.0.0.1:{self._site.server_port}/list/"
            self.otto("learn", url, *_pairs(case["examples"]), "--out", file)
            if not is_learnt(self._rows(file), case["expected"][0]):
                return "not learnt", "Its rows are not the expected ones."
            if self._adds_check:
                self.otto("check", "--add", file)
        except Refused as refusal:
            return "not learnt", str(refusal)
        self._site.html = after
        is_broken = not self._is_right(file, expected)
        outcome, reason = self._repaired(file, expected, {})
        if not is_broken:
            return ("not broken" if outcome == "right" else f"not broken, but {outcome}"), reason
        if outcome != "asked":
            return outcome, reason
        row = next(each for each in expected if all(each.values()))
        outcome, second_reason = self._repaired(file, expected, row)
        return f"asked, then {outcome}", f"{reason} {second_reason}"

    def _repaired(self, file: Path, expected: Rows, example: dict[str, str]) -> tuple[str, str]:
        """It is wrong if both repair and the run say ok, and the rows are not the expected ones."""
        try:
            self.otto("repair", file, *_pairs(example), "--write")
            difference = first_difference(self._rows(file), expected)
        except Refused as refusal:
            return "asked" if str(refusal).startswith("no_confident_match") else "clear failure", str(refusal)
        return ("wrong", difference) if difference else ("right", "")

    def _is_right(self, file: Path, expected: Rows) -> bool:
        try:
            return not first_difference(self._rows(file, "--timeout", "15000"), expected)
        except Refused:
            return False

    def _rows(self, file: Path, *options: str) -> Rows:
        # The pages that follow were not saved.
        file.write_text(re.sub(r"(?m)^ +(next|scroll):.*\n", "", file.read_text("utf-8")), "utf-8")
        return list(self.otto("run", file, *options)["rows"])


def is_learnt(rows: Rows, expected: Rows) -> bool:
    """Learn has a benchmark of its own, so a few odd rows do not keep a pair out of this one."""
    sample = expected[:20]
    found = sum(any(not first_difference([row], [each]) for row in rows[:40]) for each in sample)
    return found >= 0.9 * len(sample) and abs(len(rows) - len(expected)) <= 0.1 * len(expected)


def _pairs(row: dict[str, str]) -> list[str]:
    return [f"{name}={text}" for name, text in row.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--otto", default=str(Path(sys.executable).with_name("otto")))
    parser.add_argument("--check", action="store_true", help="Compare with a check, not with a baseline.")
    options = parser.parse_args()
    files = [
        each for each in options.folder.glob("*.json") if not options.names or each.stem in options.names
    ]
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as home, Site(("127.0.0.1", 0), Handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        trial = Trial(options.otto, Path(home), site, options.check)
        try:
            for file in sorted(files):
                outcome, reason = trial.outcome(file)
                counts[outcome] += 1
                print(f"{file.stem}: {outcome}. {reason}", flush=True)
        finally:
            trial.otto("stop")
            site.shutdown()
    print(f"{len(files)} pairs:", "; ".join(f"{count} {name}" for name, count in counts.most_common()))


if __name__ == "__main__":
    main()
