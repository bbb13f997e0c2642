"""The requests that an action's scripts made, and whether any of them failed."""

from dataclasses import dataclass, field
from typing import TypedDict

from otto_dsl.browser.bidi import urls
from otto_dsl.browser.tabs.replies import is_temporary, quoted, refusal_in, retry_after, words_in
from otto_dsl.core.errors import CommandError


class Exchange(TypedDict):
    """A request with its answer. A status of 0 is a connection that failed."""

    method: str
    url: str
    status: int
    retryAfter: str | None
    text: str


@dataclass
class Exchanges:
    # Those of the latest action that made any, oldest first.
    all: list[Exchange] = field(default_factory=list)
    are_of_earlier_action: bool = False
    # The latest action's requests that were taken for long polls.
    unanswered: list[str] = field(default_factory=list)

    def add(self, exchanges: list[Exchange]) -> None:
        if exchanges:
            self.all = ([] if self.are_of_earlier_action else self.all) + exchanges
            self.are_of_earlier_action = False

    def raise_if_failed(
        self, consequence: str = "", allowed: tuple[int, ...] = (), *, only_latest: bool = False
    ) -> None:
        """`consequence` is a sentence on what the page shows."""
        if self.unanswered:
            raise still_waiting(self.unanswered[0])
        if only_latest and self.are_of_earlier_action:
            return
        # A 404 says nothing about an action that came afterwards.
        if failed := self._failures((*allowed, 404) if self.are_of_earlier_action else allowed):
            raise request_failed(failed[0], consequence)

    def raise_if_skipped(self) -> None:
        """Fail if the page could not get one part of a list, and went on to other parts."""
        addresses = [urls.without_query(each["url"]) for each in self.all]
        for failed in self._failures((404,)):
            if addresses.count(urls.without_query(failed["url"])) > 1:
                raise request_failed(failed)

    def has_succeeded(self, url: str | None = None) -> bool:
        """Whether the latest action's request for this address, or any of its requests, succeeded."""
        succeeded = (url in (None, each["url"]) and 0 < each["status"] < 400 for each in self.all)
        return not self.are_of_earlier_action and any(succeeded)

    def _failures(self, allowed: tuple[int, ...]) -> list[Exchange]:
        """Those that failed, and did not succeed when the page tried again."""
        latest = {
            (each["method"], each["url"]): each
            for each in self.all
            if each["status"] not in allowed and not urls.is_usage_report(each["url"])
        }
        return [each for each in latest.values() if not 0 < each["status"] < 400 or refusal_in(each["text"])]


def request_failed(exchange: Exchange, consequence: str = "") -> CommandError:
    status, url = exchange["status"], urls.without_query(exchange["url"])
    answer = (
        "got no answer" if not status else f"was answered with status {status}" if status >= 400 else "failed"
    )
    pause = retry_after({"retry-after": exchange["retryAfter"] or ""}, exchange["text"])
    return CommandError(
        "http_error" if status else "network_error",
        f"The page's request for {url} {answer}.{quoted(words_in(exchange['text']))} {consequence}".strip(),
        retryable=not status or is_temporary(status),
        details={"url": url, "status": status or None, "request": exchange["url"], **pause},
    )


def still_waiting(request: str) -> CommandError:
    message = f"The page was still waiting for an answer to {request} when time ran out."
    return CommandError("command_timed_out", message)
