"""HTTP statuses that fail a step, for `navigate` and `fetch` alike."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

from otto_dsl.errors import CommandError
from otto_dsl.language.program import Step
from otto_dsl.language.vocabulary import Kind, Option
from otto_dsl.steps.run import Run
from otto_dsl.steps.values import listed

ACCEPT = Option(Kind.TEXTS, "Statuses that are answers and not errors, such as [401, 404].")
_HINTS = {
    401: "Sign in with `otto login SITE`, and run the command again.",
    404: "Check the address. If a missing page is an answer here, add `accept: 404`.",
    429: "The site wants fewer requests. Wait a while, or set `pace` in site.yaml.",
}


def accepted(run: Run, step: Step) -> set[int]:
    return {int(status) for status in map(str, listed(run.option(step, "accept"))) if status.isdecimal()}


def error(method: str, url: str, status: int, code: str = "http_error", **details: Any) -> CommandError:
    address = urlsplit(url)._replace(query="", fragment="").geturl()
    return CommandError(
        code,
        f"{method} {address} was answered with status {status}.",
        hint=_HINTS.get(status) if code == "http_error" else None,
        retryable=status in (408, 429) or status >= 500,
        details={"status": status, "url": address, **details},
    )
