"""How the ledger recognises a command and a row. It keeps hashes, and never the inputs themselves."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, NamedTuple

from otto_dsl.batch.inputs.rows import Row, Rows
from otto_dsl.formats.flatten import Record
from otto_dsl.language.model.program import Command, Step
from otto_dsl.language.values.conversions import to_text

_SCRYPT_COST = {"n": 2**14, "r": 8, "p": 1}
_CANONICAL = json.JSONEncoder(sort_keys=True)
_NUMBER = re.compile(r"\+?0*(\d+?)(?:[.,](\d*?)0*)?")
_DATE_STYLES = 3
_TIME = r"(?:[T ]0?(\d\d?:\d\d).*)?"
_YEAR_FIRST = re.compile(rf"\d\d(\d\d)[-/.]0?(\d\d?)[-/.]0?(\d\d?){_TIME}")
_YEAR_LAST = re.compile(rf"0?(\d\d?)[-/.]0?(\d\d?)[-/.](?:\d\d)?(\d\d){_TIME}")


class Identity(NamedTuple):
    # The inputs after defaults, and how many rows of the file have had them so far.
    key: str
    # Equal for rows that differ only in a default, a credential, or how a spreadsheet formats a value.
    fuzzy_key: str
    # The fuzzy keys that an earlier version of the row may have in the ledger.
    fuzzy_keys: tuple[str, ...]


def content_of(command: Command) -> str:
    """The same for a command file that has been renamed, or whose comments or description have changed."""

    def plain(part: Any) -> Any:
        return [part.verb.name, part.main, part.options] if isinstance(part, Step) else repr(part)

    return _hash(json.dumps(command.steps, default=plain, sort_keys=True))


def identify(read: Rows, command: Command, salt: bytes) -> dict[Row, Identity]:
    defaults, secret = command.defaults, command.secret_inputs
    # A token that has been renewed, or that a file of results leaves out, does not make a row new.
    credentials = {
        name
        for name in secret
        if name in read.for_all or name in defaults or command.inputs[name].get("optional")
    }
    values = {json.dumps(row.with_defaults.get(name)) for row in read.rows for name in secret}
    slow_hashes = _slow_hashes(list(values), salt)
    seen: Counter[str] = Counter()
    identities = {}
    for row in read.rows:
        inputs = {
            name: slow_hashes[json.dumps(value)] if name in secret else _normalised_number(value)
            for name, value in row.with_defaults.items()
        }
        seen[key := digest(inputs)] += 1
        spellings = {
            name: _in_each_style(name, to_text(inputs[name]) or "")
            for name, value in sorted(row.inputs.items())
            if name not in credentials and (name not in defaults or value != defaults[name])
        }
        fuzzy_keys = _fuzzy_keys(spellings.values())
        if read.from_results:
            fuzzy_keys += _fuzzy_keys(
                each for name, each in spellings.items() if name not in read.from_results
            )
        identities[row] = Identity(f"{key}-{seen[key]}", fuzzy_keys[0], fuzzy_keys)
    return identities


def digest(inputs: Record) -> str:
    return _hash(_CANONICAL.encode(inputs))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:24]


def _slow_hashes(secrets: list[str], salt: bytes) -> dict[str, str]:
    """A fast hash of a card number or a password could be found by trying candidates."""

    def slow_hash(secret: str) -> str:
        return hashlib.scrypt(secret.encode(), salt=salt, **_SCRYPT_COST).hex()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(secrets, pool.map(slow_hash, secrets), strict=True))


def _normalised_number(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _fuzzy_keys(inputs: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    """A file's dates are all written in one style, so each style is tried on the whole row."""
    texts = dict.fromkeys(map("\0".join, zip(*inputs, strict=True)))
    return tuple(map(_hash, texts or [""]))


@lru_cache(4096)
def _in_each_style(name: str, value: str) -> tuple[str, ...]:
    spellings = [f"{name}={each}" for each in _spellings(value)]
    return tuple(spellings * (_DATE_STYLES // len(spellings)))


def _spellings(value: str) -> tuple[str, ...]:
    """The value without what saving a sheet again may change, and then a date in the other styles."""
    if found := _NUMBER.fullmatch(value):
        return (f"{found[1]}.{found[2] or ''}",)
    if found := _YEAR_FIRST.fullmatch(value):
        year, month, day, time = found.groups("")
        return (
            f"{year}-{month}-{day} {time}",
            f"{month}/{day}/{year} {time}",
            f"{day}/{month}/{year} {time}",
        )
    if found := _YEAR_LAST.fullmatch(value):
        one, other, year, time = found.groups("")
        return (
            f"{one}/{other}/{year} {time}",
            f"{year}-{one}-{other} {time}",
            f"{year}-{other}-{one} {time}",
        )
    return (value.lower() if value in ("TRUE", "FALSE") else value,)
