"""Taking the secrets out of a recording, in such a way that it still replays."""

import base64
import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

from otto_dsl.browser.bidi.events import Headers
from otto_dsl.browser.har import stored_logins
from otto_dsl.browser.har.format import Exchange, Recording, Storage, cookie_pairs
from otto_dsl.browser.network.random_values import random_values
from otto_dsl.browser.network.redaction import Redactor, is_identifier, is_secret_header
from otto_dsl.browser.network.text_search import Search
from otto_dsl.core import json_text

_MIN_STORED_TOKEN_LENGTH = 12
_SCHEME = re.compile(r"(?:(?:Basic|Bearer|Token|OAuth) +)?", re.IGNORECASE)
# Their random parts are checksums, or the browser's own.
_PUBLIC_HEADER = re.compile(r"content-|accept|user-agent|sec-|if-|(set-)?cookie")
_CODE_TYPE = re.compile(r"script|css|font|wasm|image/")
_INLINE_CODE = re.compile(rb"<(script|style)\b[^>]*>(.*?)</\1", re.DOTALL | re.IGNORECASE)
_CHECKSUM = re.compile(r"sha(?:256|384|512)-[\w+/]+=*")


def redacted(
    recording: Recording, read_by_pages: Storage, secrets: list[str], given: str, result: Any
) -> Recording:
    """`given` is the text of the command and its inputs, which a replay will have too."""
    redactor = Redactor(secrets)
    for exchange in recording.exchanges:
        _learn_credentials(redactor, exchange)
    storage = {
        origin: {key: _stored_without_tokens(redactor, value) for key, value in values.items()}
        for origin, values in recording.storage.items()
    }
    stored = stored_logins.learn_credentials(redactor, read_by_pages)
    guessed = [
        value for value in _possible_secrets(recording.exchanges) + stored if not redactor.knows(value)
    ]
    known_to_replay = {value for value in _plain_values(given) if not any(value in each for each in secrets)}
    # What the command returns is its data, and a replay must return the same.
    returned = Search(guessed).found_in(json_text.encode(result)) - known_to_replay
    returned -= {value for each in recording.exchanges for value in _sent_as_credentials(each)}
    for value in guessed:
        if value not in returned:
            redactor.learn(value, keep_form=True)
    digests = {redactor.stand_in(value): _digest(value) for value in guessed if value in known_to_replay}
    tokens = stored_logins.unsigned_tokens(redactor, read_by_pages, map(_text_of, recording.exchanges))
    with_claims = partial(_replaced, tokens)
    for origin, values in stored_logins.without_credentials(redactor, read_by_pages).items():
        storage[origin] = storage.get(origin, {}) | {key: with_claims(value) for key, value in values.items()}
    exchanges = [_without_secrets(redactor, each) for each in recording.exchanges]
    exchanges = (
        [replace(each, body=_changed_body(each, with_claims)) for each in exchanges] if tokens else exchanges
    )
    return Recording(recording.now, _with_new_checksums(recording.exchanges, exchanges), storage, digests)


def restored(recording: Recording, given: str) -> Recording:
    """With the values back in place that came from the command or its inputs, if those still have them."""
    if not recording.digests:
        return recording
    by_digest = {_digest(value): value for value in _plain_values(given)}
    # A stand-in would match any other input, and give it this one's answer.
    values = {stand_in: by_digest.get(digest, digest) for stand_in, digest in recording.digests.items()}
    exchanges = [_changed(each, partial(_replaced, values)) for each in recording.exchanges]
    storage = {
        origin: {key: _replaced(values, value) for key, value in stored.items()}
        for origin, stored in recording.storage.items()
    }
    return replace(recording, exchanges=_with_new_checksums(recording.exchanges, exchanges), storage=storage)


def _replaced(values: dict[str, str], text: str) -> str:
    return re.sub("|".join(map(re.escape, values)), lambda found: values[found[0]], text) if values else text


def _plain_values(text: str) -> set[str]:
    """The random values that are spelt the same in every place."""
    return {found.value for found in random_values(text) if not re.search("[+/=]", found.value)}


def _digest(value: str) -> str:
    return hashlib.sha256(value.encode()).hexdigest()


def _text_of(exchange: Exchange) -> str:
    body = exchange.body or b""
    return "" if b"\0" in body else body.decode(errors="replace")


def _is_code(exchange: Exchange) -> bool:
    return exchange.method == "GET" and bool(
        _CODE_TYPE.search(dict(exchange.headers).get("content-type", ""))
    )


def _learn_credentials(redactor: Redactor, exchange: Exchange) -> None:
    """Those that their name, their place or a well-known form shows to be credentials."""
    redactor.learn_from_request(exchange.url)
    redactor.learn_from_request(exchange.request_body or "")
    redactor.learn_from_page(_text_of(exchange))
    for name, value in exchange.request_headers + exchange.headers:
        if name in ("cookie", "set-cookie"):
            for cookie in cookie_pairs(value)[: None if name == "cookie" else 1]:
                redactor.learn_credential(*cookie)
        elif is_secret_header(name):
            redactor.learn_credential(name, _SCHEME.sub("", value, count=1))
        elif name in ("location", "referer", "link"):
            redactor.learn_from_request(value)


def _possible_secrets(exchanges: list[Exchange]) -> list[str]:
    """The random values that were sent, and those that came and are not known to be something else."""
    sent: dict[str, None] = {}
    received: dict[str, None] = {}
    public: set[str] = set()
    for exchange in exchanges:
        headers = [value for name, value in exchange.request_headers if not _PUBLIC_HEADER.match(name)]
        for found in random_values("\n".join([exchange.url, exchange.request_body or "", *headers])):
            if is_identifier(found.name):
                public.add(found.value)
            else:
                sent[found.value] = None
        headers = [f"{name}: {value}" for name, value in exchange.headers if not _PUBLIC_HEADER.match(name)]
        for found in random_values("\n".join([*headers, "" if _is_code(exchange) else _text_of(exchange)])):
            received[found.value] = None
            if is_identifier(found.name) or found.is_encoded_text:
                public.add(found.value)
    search = Search(received)
    for exchange in filter(_is_code, exchanges):
        public |= search.found_in(exchange.body or b"")
    return list(sent | {value: None for value in received if value not in public})


def _sent_as_credentials(exchange: Exchange) -> list[str]:
    return [
        found.value
        for name, value in exchange.request_headers
        if not (_PUBLIC_HEADER.match(name) or is_identifier(name) or "://" in value)
        for found in random_values(value)
    ]


def _changed(exchange: Exchange, change: Callable[[str], str]) -> Exchange:
    return replace(
        exchange,
        url=change(exchange.url),
        request_body=exchange.request_body and change(exchange.request_body),
        headers=[(name, change(value)) for name, value in exchange.headers],
        body=_changed_body(exchange, change),
    )


def _changed_body(exchange: Exchange, change: Callable[[str], str]) -> bytes | None:
    body = exchange.body
    return body and change(body.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def _with_new_checksums(before: list[Exchange], after: list[Exchange]) -> list[Exchange]:
    """The browser refuses a changed script that `integrity` or a security policy knows by its checksum."""
    checksums: dict[str, str] = {}
    for old, new in zip(before, after, strict=True):
        if old.body != new.body:
            for old_code, new_code in zip(_scripts(old), _scripts(new), strict=False):
                checksums |= dict(zip(_checksums(old_code), _checksums(new_code), strict=True))
    if not checksums:
        return after
    return [
        _changed(each, lambda text: _CHECKSUM.sub(lambda found: checksums.get(found[0], found[0]), text))
        for each in after
    ]


def _scripts(exchange: Exchange) -> list[bytes]:
    body = exchange.body or b""
    return [body] if _is_code(exchange) else [code for _, code in _INLINE_CODE.findall(body)]


def _checksums(code: bytes) -> list[str]:
    names = ("sha256", "sha384", "sha512")
    return [f"{name}-{base64.b64encode(hashlib.new(name, code).digest()).decode()}" for name in names]


def _without_secrets(redactor: Redactor, exchange: Exchange) -> Exchange:
    return replace(
        exchange,
        url=_in_url(redactor, exchange.url),
        request_headers=_headers_without_secrets(redactor, exchange.request_headers),
        request_body=exchange.request_body and redactor.apply(exchange.request_body, is_request=True),
        headers=_headers_without_secrets(redactor, exchange.headers),
        body=_changed_body(exchange, lambda text: redactor.apply(text, is_code=_is_code(exchange))),
    )


def _in_url(redactor: Redactor, url: str) -> str:
    """A browser encodes a URL in its own way, so a part that hides a secret is tried decoded too."""

    def part_without_secrets(part: re.Match[str]) -> str:
        decoded = unquote(part[0])
        return part[0] if redactor.apply(decoded) == decoded else quote(redactor.apply(decoded), safe="+")

    return re.sub(r"[^/?&=]*%[^/?&=]*", part_without_secrets, redactor.apply(url, is_request=True))


def _headers_without_secrets(redactor: Redactor, headers: Headers) -> Headers:
    def cookie(found: re.Match[str]) -> str:
        return found[1] + redactor.stand_in(unquote(found[2].strip('"')))

    def hidden(name: str, value: str) -> str:
        if name in ("cookie", "set-cookie"):
            return re.sub(r"([^;=]*=)([^;]*)", cookie, value, count=int(name == "set-cookie"))
        if is_secret_header(name):
            secret = _SCHEME.sub("", value, count=1)
            return value.removesuffix(secret) + redactor.stand_in(unquote(secret.strip('"')))
        return _in_url(redactor, value)

    return [(name, hidden(name, value)) for name, value in headers]


def _stored_without_tokens(redactor: Redactor, stored: str) -> str:
    """JSON stays JSON, so that the command can still take it apart."""

    def hidden(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: hidden(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(hidden, value))
        if isinstance(value, str) and len(value) >= _MIN_STORED_TOKEN_LENGTH:
            redactor.learn(value)
        return redactor.apply(value) if isinstance(value, str) else value

    try:
        return json.dumps(hidden(json.loads(stored)))
    except (ValueError, RecursionError):
        return str(hidden(stored))
