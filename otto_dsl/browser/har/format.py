"""HAR 1.2, as otto writes it and as browsers and other tools do."""

import base64
import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from otto_dsl import __version__
from otto_dsl.browser.bidi.events import REDIRECTS, Headers
from otto_dsl.browser.tabs import network
from otto_dsl.core import limits, private_files
from otto_dsl.core.errors import CommandError
from otto_dsl.language.values import zones

# Of `_otto`, our one addition to the format.
_VERSION = 1
# Bodies are stored decoded, so these would be wrong.
_TRANSFER_HEADERS = ("content-encoding", "content-length", "transfer-encoding")

# Of localStorage, by origin and key.
Storage = dict[str, dict[str, str]]


@dataclass
class Exchange:
    """A request and its answer. Status 0 is a request that failed; a body of None was not kept."""

    started: datetime
    method: str
    url: str
    request_headers: Headers = field(default_factory=list)
    request_body: str | None = None
    status: int = 0
    headers: Headers = field(default_factory=list)
    body: bytes | None = None
    error: str | None = None


@dataclass
class Recording:
    now: datetime
    exchanges: list[Exchange]
    storage: Storage = field(default_factory=dict)  # what the command and the pages read
    # By stand-in, the SHA-256 of each random value that came from the command or its inputs.
    digests: dict[str, str] = field(default_factory=dict)


def write(recording: Recording, path: Path) -> None:
    """The file is private, and replaces an older one only once it is whole."""
    log = {
        "version": "1.2",
        "_timezone": zones.name_of(recording.now),
        "creator": {"name": "otto", "version": __version__},
        "_otto": {
            "version": _VERSION,
            "now": recording.now.isoformat(),
            "localStorage": recording.storage,
            "digests": recording.digests,
        },
        "entries": list(map(_entry, recording.exchanges)),
    }
    content = json.dumps({"log": log}, indent=1, ensure_ascii=False).encode(errors="replace") + b"\n"
    if len(content) > limits.RECORDING_BYTES:
        raise limits.exceeded("The recording", limits.RECORDING_BYTES, "bytes")
    private_files.write(path, content)


def read(path: Path) -> Recording:
    try:
        if path.stat().st_size > limits.RECORDING_BYTES:
            raise limits.exceeded(f"The recording {path}", limits.RECORDING_BYTES, "bytes")
        log = json.loads(path.read_bytes())["log"]
        recording = _recording(log, path)
        recording.now = recording.now.astimezone(zones.find(log.get("_timezone") or "") or UTC)
        return recording
    except OSError as error:
        raise _invalid(f"Could not read the recording {path}: {error.strerror}.") from error
    except KeyError as error:
        raise _invalid(f"{path} is not a whole HAR file: {error} is missing.") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise _invalid(f"{path} is not a HAR file, or is damaged: {error}.") from error


def cookie_pairs(header: str) -> Headers:
    pairs = (part.strip().partition("=") for part in header.split(";") if part.strip())
    return [(name, value) for name, _, value in pairs]


def _invalid(message: str) -> CommandError:
    return CommandError("invalid_recording", message, hint="Record it again with --record FILE.har.")


def _entry(exchange: Exchange) -> dict[str, object]:
    sent, got = dict(exchange.request_headers), dict(exchange.headers)
    set_cookies = [
        pair for name, value in exchange.headers if name == "set-cookie" for pair in cookie_pairs(value)[:1]
    ]
    unknown = {"httpVersion": "", "headersSize": -1, "bodySize": -1}
    request = {
        "method": exchange.method,
        "url": exchange.url,
        "headers": _named(exchange.request_headers),
        "cookies": _named(cookie_pairs(sent.get("cookie", ""))),
        "queryString": _named(parse_qsl(urlsplit(exchange.url).query, keep_blank_values=True)),
        **unknown,
    }
    if exchange.request_body is not None:
        request["postData"] = {"mimeType": sent.get("content-type", ""), "text": exchange.request_body}
    response = {
        "status": exchange.status,
        "statusText": "",
        "headers": _named([pair for pair in exchange.headers if pair[0] not in _TRANSFER_HEADERS]),
        "cookies": _named(set_cookies),
        "content": {"mimeType": got.get("content-type", "x-unknown"), **_content(exchange.body)},
        "redirectURL": got.get("location", ""),
        **unknown,
    } | ({"_error": exchange.error} if exchange.error else {})
    return {
        "startedDateTime": exchange.started.isoformat(timespec="milliseconds"),
        "time": 0,
        "request": request,
        "response": response,
        "cache": {},
        "timings": {"send": 0, "wait": 0, "receive": 0},
    }


def _named(pairs: Headers) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in pairs]


def _content(body: bytes | None) -> dict[str, object]:
    if body is None:
        return {"size": -1}
    if (text := network.as_text(body)) is not None:
        return {"size": len(body), "text": text}
    return {"size": len(body), "text": base64.b64encode(body).decode(), "encoding": "base64"}


def _recording(log: dict[str, Any], path: Path) -> Recording:
    ours = log.get("_otto", {})
    if ours.get("version", _VERSION) > _VERSION:
        raise _invalid(f"{path} was recorded by a newer otto.")
    exchanges = list(map(_exchange, log["entries"]))
    if "now" in ours:
        digests = {stand_in: str(digest) for stand_in, digest in ours.get("digests", {}).items()}
        return Recording(_moment(ours["now"]), exchanges, dict(ours.get("localStorage", {})), digests)
    return Recording(min((each.started for each in exchanges), default=datetime.now(UTC)), exchanges)


def _exchange(entry: dict[str, Any]) -> Exchange:
    request, response = entry["request"], entry["response"]
    content, sent = response.get("content", {}), request.get("postData")
    exchange = Exchange(
        _moment(entry["startedDateTime"]),
        request["method"].upper(),
        urlsplit(request["url"])._replace(fragment="").geturl(),
        _headers(request),
        sent
        and (
            sent.get("text")
            or urlencode([(each["name"], each.get("value", "")) for each in sent.get("params", ())])
        ),
        max(0, int(response["status"])),
        _headers(response),
        error=response.get("_error"),
    )
    given = dict(exchange.headers)
    for name, value in (("location", response.get("redirectURL")), ("content-type", content.get("mimeType"))):
        if value and name not in given and value != "x-unknown":
            exchange.headers.append((name, str(value)))
    if content.get("encoding") == "base64" and "text" in content:
        exchange.body = base64.b64decode(content["text"])
    elif "text" in content:
        exchange.body = content["text"].encode(errors="replace")
        exchange.headers = [
            (name, _as_utf8(value) if name == "content-type" else value) for name, value in exchange.headers
        ]
    elif exchange.status != 304 and (content.get("size") == 0 or exchange.status in (204, *REDIRECTS)):
        exchange.body = b""
    # A browser saves what its cache had under the server's "not modified". A replay has no cache.
    if exchange.status == 304 and exchange.body:
        exchange.status = 200
    return exchange


def _as_utf8(content_type: str) -> str:
    """HAR holds text in UTF-8, whatever it came in."""
    is_marked_otherwise = re.search(r"charset=(?!\"?utf-8)", content_type, re.IGNORECASE)
    is_page = content_type.startswith("text/") and "charset" not in content_type.lower()
    return (
        f"{content_type.partition(';')[0]}; charset=utf-8" if is_marked_otherwise or is_page else content_type
    )


def _headers(message: dict[str, Any]) -> Headers:
    return [
        (header["name"].lower(), line)
        for header in message.get("headers", ())
        for line in str(header["value"]).splitlines()
        if re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", header["name"])
        and header["name"].lower() not in _TRANSFER_HEADERS
    ]


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
