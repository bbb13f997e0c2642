"""Whether rows can run side by side without getting each other's results.

All windows share the site's session. A site that keeps the current search there shows every window the last
search. That cannot happen where each row asks for its data by an address that names the row.
"""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote_plus, urlsplit

from otto_dsl.batch.browsers import RunRow
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.messages import Envelope, Event, OnEvent, Payload
from otto_dsl.language.model.program import Command, Site, walk

if TYPE_CHECKING:
    from otto_dsl.browser.har.format import Exchange

TRIAL_ROWS = 2
_LOADING_VERBS = ("navigate", "fetch")
_READING_VERBS = (
    *("extract", "deep-query", "wait", "intercept", "read", "screenshot"),
    *("each", "set", "choose", "assert", "fail", "warn", "emit", "return"),
)
_DATA_TYPES = re.compile(r"json|html|text/(plain|csv|xml)|application/xml")


class _Sample(NamedTuple):
    words: set[str]  # of a row's inputs
    exchanges: list[Exchange]


def reads_one_address(command: Command) -> bool:
    """Whatever else a command does may depend on the session in some rows and not in the trial rows."""
    steps = list(walk(command.steps))
    return sum(step.verb.name in _LOADING_VERBS for step in steps) == 1 and all(
        step.verb.name in (*_LOADING_VERBS, *_READING_VERBS) and not step.options.keys() & {"next", "scroll"}
        for step in steps
    )


class Trial:
    """Records the traffic of the first rows that succeed, which run alone, and then calls `decide`."""

    def __init__(self, run: RunRow, site: Site, decide: Callable[[bool], None]) -> None:
        self._run, self._site, self._decide = run, site, decide
        self._samples: list[_Sample] | None = []
        self._has_passed = False

    def run(self, payload: Payload, on_event: OnEvent, deadline: Deadline) -> Envelope:
        if self._samples is None:
            return self._run(
                payload, self._watching(payload, on_event) if self._has_passed else on_event, deadline
            )
        from otto_dsl.browser.har import format as har_format

        with tempfile.TemporaryDirectory(prefix="otto-") as folder:
            path = Path(folder, "row.har")
            answer = self._run({**payload, "record": str(path)}, on_event, deadline)
            words = _words(payload["input"])
            if answer["ok"] and path.exists() and all(words != each.words for each in self._samples):
                exchanges = har_format.read(path).exchanges
                own = [each for each in exchanges if self._site.has_host(urlsplit(each.url).hostname)]
                self._samples.append(_Sample(words, own))
        if len(self._samples) == TRIAL_ROWS:
            (one, other), self._samples = self._samples, None
            self._has_passed = _are_independent(one, other)
            self._decide(self._has_passed)
        return answer

    def _watching(self, payload: Payload, on_event: OnEvent) -> OnEvent:
        """A site may send only some rows on to a page that they share. Such a row runs again, alone."""

        def watch(event: Event) -> object:
            if event["type"] != "redirected":
                return on_event(event)
            lost = _words(payload["input"]) & (_words({"": event["from"]}) - _words({"": event["to"]}))
            if lost and self._has_passed:
                self._has_passed = False
                self._decide(False)
            return on_event({"type": "runAgain"}) if lost else None

        return watch


def _are_independent(one: _Sample, other: _Sample) -> bool:
    """After a request that names the row, any other must load no page and give both rows the same data."""
    answers: list[dict[str, bytes | None]] = []
    for sample, words in ((one, one.words - other.words), (other, other.words - one.words)):
        names_row = [_mentions(exchange, words or sample.words) for exchange in sample.exchanges]
        if not any(names_row):
            return False
        first = names_row.index(True)
        unnamed = [each for at, each in enumerate(sample.exchanges) if at > first and not names_row[at]]
        if any(dict(each.request_headers).get("accept", "").startswith("text/html") for each in unnamed):
            return False
        answers.append({urlsplit(each.url).path: each.body for each in unnamed if _holds_data(each)})
    return all(answers[0][path] == answers[1][path] for path in answers[0].keys() & answers[1].keys())


def _words(inputs: Any) -> set[str]:
    return set(re.findall(r"[^\W_]+", unquote_plus(" ".join(map(str, inputs.values()))).casefold()))


def _mentions(exchange: Exchange, words: set[str]) -> bool:
    address = urlsplit(exchange.url)
    text = unquote_plus(f"{address.path} {address.query} {exchange.request_body or ''}").casefold()
    # The 1 of item1 names the row, but not the 1 of a timestamp.
    edges = {word: r"\d" if word.isdigit() else r"[^\W\d_]" for word in words}
    return any(re.search(f"(?<!{edge}){re.escape(word)}(?!{edge})", text) for word, edge in edges.items())


def _holds_data(exchange: Exchange) -> bool:
    return exchange.status == 200 and bool(_DATA_TYPES.search(dict(exchange.headers).get("content-type", "")))
