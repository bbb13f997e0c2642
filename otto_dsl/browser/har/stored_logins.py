"""What a page reads from localStorage, without its credentials, in a form that it still takes for a login."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NotRequired, TypedDict

from otto_dsl.browser.har.format import Exchange, Storage
from otto_dsl.browser.network.random_values import random_values
from otto_dsl.browser.network.redaction import Redactor, is_secret_header

_JWT = re.compile(r"\beyJ[\w-]{6,}+\.(eyJ[\w-]++)\.[\w-]+")
# Too long for the search for random values, and perhaps an encrypted login.
_OPAQUE = re.compile(r"[\w+/=-]{4096,}")


class _Message(TypedDict):
    origin: str
    values: NotRequired[dict[str, str]]
    read: NotRequired[str]


class StoredReads:
    """Collects the messages of page/world/stored_reads.js, from all the tabs of a run."""

    def __init__(self) -> None:
        self._at_first: Storage = {}
        self._read: set[tuple[str, str]] = set()

    def on_message(self, message: _Message) -> None:
        if "values" in message:
            self._at_first.setdefault(message["origin"], message["values"])
        else:
            self._read.add((message["origin"], message["read"]))

    def used(self, exchanges: list[Exchange]) -> Storage:
        """The rest is left out, since it may be anything that the site ever kept."""

        def is_used(origin: str, key: str) -> bool:
            # `localStorage.token` reads a value without `getItem`.
            as_property = re.compile(
                rf"""localStorage(\.|\[["'`]){re.escape(key)}\b""".encode(errors="replace")
            )
            return (origin, key) in self._read or any(
                as_property.search(each.body or b"") for each in exchanges
            )

        used = {
            origin: {key: value for key, value in values.items() if is_used(origin, key)}
            for origin, values in self._at_first.copy().items()
        }
        return {origin: values for origin, values in used.items() if values}


def learn_credentials(redactor: Redactor, storage: Storage) -> list[str]:
    """Teach it those that their name or form gives away. Gives the random values that may be others."""
    possible = []
    for name, text in _texts_in(storage, ""):
        redactor.learn_from_request(json.dumps({name: text}))
        if is_secret_header(name):
            redactor.learn_credential(name, text)
        for blob in _OPAQUE.findall(text):
            redactor.learn(blob)
        possible += [found.value for each in (name, text) for found in random_values(each)]
    return possible


def without_credentials(redactor: Redactor, storage: Storage) -> Storage:
    return {
        origin: {redactor.apply(key): redactor.apply(value) for key, value in values.items()}
        for origin, values in storage.items()
    }


def unsigned_tokens(redactor: Redactor, storage: Storage, bodies: Iterable[str]) -> dict[str, str]:
    """By each JWT's stand-in, a token with its claims and no signature.

    An application reads the claims to see who is signed in, and until when. No server accepts them unsigned.
    """
    stored = [value for values in storage.values() for value in values.values() if _JWT.search(value)]
    tokens = {}
    # The site may renew the stored token at once.
    for found in (found for text in (stored and [*stored, *bodies]) for found in _JWT.finditer(text)):
        for claims in _claims_in(found[0]):
            redactor.learn_from_request(claims)
            for value in random_values(claims):
                redactor.learn(value.value, keep_form=True)
            stand_in = redactor.apply(found[0])
            payload = base64.urlsafe_b64encode(redactor.apply(claims).encode()).decode().rstrip("=")
            tokens[stand_in] = f"e30.{payload}.{stand_in.rpartition('.')[2]}"
    return tokens


def _claims_in(text: str) -> Iterator[str]:
    for found in _JWT.finditer(text):
        with suppress(ValueError):
            yield base64.urlsafe_b64decode(found[1] + "==").decode()


def _texts_in(value: object, name: str) -> Iterator[tuple[str, str]]:
    """Each text, with the key that it stands under. Applications also store JSON inside JSON."""
    if isinstance(value, str) and value[:1] in ("{", "[", '"'):
        with suppress(ValueError, RecursionError):
            yield from _texts_in(json.loads(value), name)
            return
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _texts_in(child, key)
    elif isinstance(value, list):
        for child in value:
            yield from _texts_in(child, name)
    elif isinstance(value, str):
        yield name, value
