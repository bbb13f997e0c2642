"""`otto repair` on generated redesigns of real pages. Run as a module, it prints a table of outcomes."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from otto_dsl.core.errors import CommandError
from tests.authoring.repair.drifts import DRIFTS, Parts, drifted
from tests.authoring.repair.repairer import Repairer
from tests.support.bench import bench
from tests.support.corpus import CORPUS
from tests.support.running import CommandRunner
from tests.support.web import Web

OUTCOMES = ("unharmed", "restored", "refused", "missed", "wrong")
# A broken command waits this long for rows that never come.
_TIMEOUT_MS = 3000


class Subject(NamedTuple):
    site: str
    recorded: str
    later: str  # another capture of the site, with other rows
    step: str
    parts: Parts


SUBJECTS = {
    "Hacker News": Subject(
        "news.ycombinator.com",
        "hackernews/front-with-job-row",
        "hackernews/asknew-relative-links",
        """extract: tr.athing
  fields:
    title: span.titleline > a
    link: {css: span.titleline > a, attr: href}
    score: {css: + tr span.score, type: number, default: null}
    author: {css: + tr .subline > a.hnuser, default: null}
    age: + tr span.age > a""",
        Parts(
            "tr.athing",
            {"title": ".titleline > a", "score": ".score", "author": ".hnuser", "age": ".age > a"},
        ),
    ),
    "Google": Subject(
        "google.com",
        "google/en-stuff-consent",
        "google/de-get-taxi-ads-consent",
        """extract: div.N54PNb
  fields:
    title: a > h3.LC20lb
    link: {css: .yuRUbf span > a, attr: href}
    source: div.CA5RN span.VuuXrf
    snippet: {css: div.kb0PBd > div.VwiC3b, default: null}""",
        Parts(".N54PNb", {"title": ".N54PNb h3", "source": ".N54PNb .VuuXrf", "snippet": ".N54PNb .VwiC3b"}),
    ),
    "LinkedIn": Subject(
        "linkedin.com",
        "linkedin/feed-2026-listitem-tiptap",
        "linkedin/search-2026-listitem",
        """extract: {css: "div[role=listitem]", has: 'button[aria-label^="Open control menu"]'}
  fields:
    author: {css: 'div > button[aria-label^="Open control menu"]', attr: aria-label, match: post by (.+)}
    text: {css: "p > span[data-testid=expandable-text-box]", without: button, default: null}""",
        Parts(
            "[role=listitem]",
            {"title": 'button[aria-label^="Open control menu"]', "text": "[data-testid=expandable-text-box]"},
        ),
    ),
}


class Trial:
    """One site's command, recorded on its capture."""

    def __init__(self, run: CommandRunner, web: Web, corpus: Path, subject: Subject) -> None:
        self._web, self._corpus, self._subject = web, corpus, subject
        self._url = web.page(f"https://{subject.site}/list", self._html(subject.recorded))
        self._repairer = Repairer(run, f"- navigate: {self._url}\n- {subject.step}", subject.site)
        self._truths = {subject.recorded: _squeezed(self._repairer.recorded)}
        self.proposed: list[dict[str, Any]] = []

    def outcome(self, capture: str, drift: str, seed: int) -> str:
        """What becomes of the command when the site shows this capture, redesigned."""
        if capture not in self._truths:
            self._web.page(self._url, self._html(capture))
            self._truths[capture] = _squeezed(self._repairer.result())
        truth = self._truths[capture]
        html, removed = drifted(self._html(capture), self._subject.parts, drift, seed)
        self._web.page(self._url, html)
        proposal = self._repairer.propose()
        self.proposed = proposal.targets
        fixed = {each["key"] for each in proposal.targets if each["new"]}
        unmatched = {each["key"] for each in proposal.unmatched}
        if removed:
            return "wrong" if fixed else "refused" if unmatched == {removed} else "missed"
        if self._rows() == truth:
            return "unharmed" if not fixed or self._rows(proposal) == truth else "wrong"
        if not fixed:
            return "missed"
        if not unmatched:
            return "restored" if self._rows(proposal) == truth else "wrong"
        # What is left unmatched is taken out, to see whether the rest is right.
        for file, text in proposal.texts.items():
            lines = [line for line in text.split("\n") if line.strip().partition(":")[0] not in unmatched]
            proposal.texts[file] = "\n".join(lines)
        rest = [{key: value for key, value in row.items() if key not in unmatched} for row in truth]
        return "missed" if self._rows(proposal) == rest else "wrong"

    def _rows(self, proposal: Any = None) -> Any:
        try:
            return _squeezed(self._repairer.result(proposal, timeout_ms=_TIMEOUT_MS))
        except CommandError:
            return None

    def _html(self, capture: str) -> str:
        return (self._corpus / f"{capture}.html").read_text("utf-8")


def _squeezed(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A block in place of an inline element changes the spacing of a text, and nothing else."""
    return [{key: "".join(str(value).split()) for key, value in row.items()} for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=(5, 7))
    parser.add_argument("--sites", nargs="+", choices=SUBJECTS, default=SUBJECTS)
    parser.add_argument("--rows", nargs="+", choices=("same", "other"), default=("same", "other"))
    given = parser.parse_args()
    counts: dict[tuple[str, str], Counter[str]] = {
        (rows, drift): Counter() for rows in given.rows for drift in DRIFTS
    }
    with bench() as (web, run):
        for site in given.sites:
            subject = SUBJECTS[site]
            trial = Trial(run, web, CORPUS, subject)
            for (rows, drift), count in counts.items():
                for seed in given.seeds:
                    outcome = trial.outcome(
                        subject.recorded if rows == "same" else subject.later, drift, seed
                    )
                    count[outcome] += 1
                    changes = {each["key"]: each["new"] for each in trial.proposed}
                    print(site, rows, drift, seed, outcome, changes, sep=", ", file=sys.stderr)
    print("| Rows | Redesign |", *(f"{outcome.title()} |" for outcome in OUTCOMES))
    print("|---" * (len(OUTCOMES) + 2) + "|")
    for (rows, drift), count in counts.items():
        print(f"| {rows} | {drift} |", *(f"{count[outcome]} |" for outcome in OUTCOMES))


if __name__ == "__main__":
    main()
