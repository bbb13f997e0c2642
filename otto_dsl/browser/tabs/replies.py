"""What a site's reply says besides its status: that it refuses, why, and how long to wait."""

import html
import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from otto_dsl.core.errors import CommandError

BUSY_STATUSES = (429, 503)

_MAX_CHARACTERS = 300
_WORDS_AT = ("message", "error_description", "errorMessage", "detail", "errors", "error", "title", "reason")
# A reset later than these is a time since 1970, in seconds or in milliseconds.
_EPOCH_SECONDS, _EPOCH_MILLISECONDS = 1e9, 1e12


def is_temporary(status: int) -> bool:
    return status in (408, 429) or status >= 500


def retry_after(headers: Mapping[str, str], body: str = "") -> dict[str, int]:
    """The pause that the site asks for, if any, as details of an error."""
    pause = pause_asked(headers, body)
    return {} if pause is None else {"retryAfterMs": round(1000 * pause)}


def refused_for_sign_in(request: str) -> CommandError:
    return CommandError(
        "write_refused",
        f"The site answered {request} with its sign-in page.",
        hint="Run `otto login SITE`, sign in, and run the command again.",
        details={"reason": "sign_in"},
    )


def is_sign_in_page(text: str) -> bool:
    has_heading = re.search(r"(?i)<(title|h1|h2)\b[^<>]*>[^<]{0,80}\b(sign|log)[ -]?[io]n\b", text)
    return bool(has_heading) and len(re.findall(r"(?i)\btype=[\"']?password", text)) == 1


def quoted(words: str) -> str:
    return f' The site says: "{words}"' if words else ""


def refusal_in(text: str) -> str | None:
    """The site's words, if JSON that came with a good status says that the request failed."""
    data = _parsed(text)
    for reply in data if isinstance(data, list) and _is_graphql_batch(data) else [data]:
        if not isinstance(reply, dict):
            continue
        payloads = reply["data"].values() if isinstance(reply.get("data"), dict) else ()
        for each in payloads:
            if isinstance(each, dict) and (errors := each.get("userErrors") or each.get("errors")):
                return _abridged(_words(errors))
        has_failed = reply.get("ok") is False or reply.get("success") is False
        has_errors = any(_words(reply.get(key)) or reply.get(key) is True for key in ("error", "errors"))
        if has_failed or has_errors or (reply.get("status") in ("error", "fail") and "id" not in reply):
            return words_in(text)
    return None


def words_in(text: str) -> str:
    """What a reply says to a person."""
    data = _parsed(text)
    if data is not None:
        return _abridged(_words(data) or text)
    shown = re.sub(r"(?is)<(script|style|head)\b.*?(</\1>|$)|<[^>]*>", " ", text)
    return _abridged(html.unescape(shown))


def pause_asked(headers: Mapping[str, str], body: str = "") -> float | None:
    """Seconds. A rate limit's reset counts only when no requests remain."""
    from email.utils import parsedate_to_datetime  # slow to import, and seldom needed

    is_used_up = not re.search("[1-9]", headers.get("x-ratelimit-remaining", "").partition(".")[0])
    asked = (headers.get("retry-after") or (is_used_up and headers.get("x-ratelimit-reset")) or "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", asked):
        number = float(asked)
        if number < _EPOCH_SECONDS:
            return number
        return max(0, (number if number < _EPOCH_MILLISECONDS else number / 1000) - time.time())
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(asked).timestamp() - time.time())
    # Matrix servers say it in the body.
    in_body = re.search(r'"retry_after_ms"\s*:\s*(\d+)', body)
    return int(in_body[1]) / 1000 if in_body else None


def _parsed(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None


def _is_graphql_batch(replies: list[Any]) -> bool:
    return all(isinstance(each, dict) and each.keys() <= {"data", "errors", "extensions"} for each in replies)


def _words(value: Any) -> str:
    if isinstance(value, dict):
        said = next(filter(None, (_words(value.get(key)) for key in _WORDS_AT)), "")
        return said or " ".join(f"{key}: {words}" for key in value if (words := _words(value[key])))
    if isinstance(value, list):
        return " ".join(filter(None, map(_words, value)))
    return value if isinstance(value, str) else ""


def _abridged(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _MAX_CHARACTERS else f"{line[: _MAX_CHARACTERS - 1]}…"
