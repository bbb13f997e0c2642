"""HTTP statuses that fail a step, for `navigate` and `fetch` alike."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

from otto_dsl.errors import CommandError
from otto_dsl.language.program import Step
from otto_dsl.language.vocabulary import Kind, Option
from otto_dsl.steps.run import Run
from otto_dsl.steps.values import listed

OPTIONS = {
    "errors": Option(Kind.DATA_MAP, "Error codes by status, such as {404: user_not_found}."),
    "accept": Option(Kind.TEXTS, "Statuses that are answers and not errors, such as [401, 404]."),
}
_MEANINGS = {
    401: "The site wants you to sign in",
    403: "The site does not allow this",
    404: "The site has no such page",
    410: "The site no longer has this page",
    429: "The site has had too many requests",
    500: "The site has a fault of its own",
}
_HINTS = {
    401: "Sign in with `otto login SITE`, and run the command again.",
    404: "Check the address. If a missing page is an answer here, add `accept: 404`.",
    429: "Wait a while, or set `pace` in site.yaml.",
    500: "Try again later.",
}


def is_failure(run: Run, step: Step | None, status: int) -> bool:
    return status >= 400 and str(status) not in map(str, listed(_option(run, step, "accept")))


def _option(run: Run, step: Step | None, name: str) -> Any:
    return run.option(step, name) if step and name in step.options else None


def error(run: Run, step: Step | None, method: str, url: str, status: int, **details: Any) -> CommandError:
    codes = {str(each): code for each, code in (_option(run, step, "errors") or {}).items()}
    code = codes.get(str(status), "http_error")
    address = urlsplit(url)._replace(query="", fragment="").geturl()
    kind = min(status, 500)
    return CommandError(
        code,
        f"{_MEANINGS.get(kind, 'The site refused the request')} (status {status}): {method} {address}",
        hint=_HINTS.get(kind) if code == "http_error" else None,
        retryable=status in (408, 429) or status >= 500,
        details={"status": status, "url": address, **details},
    )
