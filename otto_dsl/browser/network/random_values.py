"""Finding the values that look random. Under any name, and in any place, such a value may be a credential."""

import base64
import html
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
HEX = r"(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{16,}"

_MIN_LENGTH = 16
# A longer value is a file or other data.
_MAX_LENGTH = 4096
_RUN = re.compile(r"[\w+/-]{16,}+(?:={1,2}(?![\w\"']\w))?", re.ASCII)
_ESCAPE = re.compile(r"\\{1,7}+(?:u00([0-7][0-9a-fA-F])|x([0-7][0-9a-fA-F])|([/\"'])|[nrt])")
_NAME_BEFORE = re.compile(r"""(?<![\w-])(?:(class)="[^"]*|([\w.-]+)["']?\s*[:=]\s*\[?\s*["']?[$!]?)\Z""")
_SEGMENT_WITH_SLASH = re.compile(r"(?<=/)[\w+-]*+%2[BFbf][\w%+-]*+")
_STATIC_FILE = re.compile(r"[\w./~@-]{0,200}\.(?:m?js|css|map|woff2?|[ot]tf|svg|ico|wasm)\b")
_WORDS_AROUND = re.compile(r"\A(?:[A-Za-z][a-z]+[-_]+)+|(?:[-_]+[A-Za-z][a-z]{2,})+\Z")
# Neighbours such as words and numbers have: a vowel beside a letter, a common pair of consonants, two digits.
_LIKELY_PAIR = re.compile(
    r"(?=[aeiouy][a-z]|[a-z][aeiouy]|\d\d|[cgpstw]h|[bcfgpst][lr]|n[cdgkst]|r[cdgkmnst]|[cpsx]t|l[dlst]|s[cps]"
    r"|[dgmt]s|ck|dr|mp|ff|mm|nn|pp|rr|tt)"
)
_MIN_UNLIKELY_PAIRS = 7
_MIN_UNLIKELY_SHARE = 0.33


class RandomValue(NamedTuple):
    value: str
    # The key or attribute whose whole value it is; otherwise empty.
    name: str
    # It is base64 of readable text, which a page may decode.
    is_encoded_text: bool


def looks_random(value: str) -> bool:
    if len(value) < _MIN_LENGTH:
        return False
    if re.fullmatch(f"{UUID}|{HEX}", value, re.IGNORECASE):
        return True
    parts = re.findall(r"[A-Za-z0-9]+", value)
    pairs = sum(len(part) - 1 for part in parts)
    # A capital after a small letter starts a word, and so does the last capital of several.
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", " ".join(parts)).lower()
    unlikely = pairs - len(_LIKELY_PAIR.findall(words)) - len(re.findall(r"[a-z]{2}[A-Z][a-z]{3}", value))
    return unlikely >= max(_MIN_UNLIKELY_PAIRS, _MIN_UNLIKELY_SHARE * pairs)


def random_values(text: str) -> Iterator[RandomValue]:
    """Those of an address, a form, JSON or HTML, decoded. The names of static files are passed over."""
    # Once decoded, a slash inside a path's segment would look like one between two.
    text = _decoded("\n".join([text, *_SEGMENT_WITH_SLASH.findall(text)]))
    for run in _RUN.finditer(text):
        before = text[max(0, run.start() - 200) : run.start()]
        is_file = before.endswith("base64,") or _STATIC_FILE.match(text, run.end())
        if is_file or len(run[0]) > _MAX_LENGTH or "WebKitFormBoundary" in run[0]:
            continue
        is_base64 = _is_base64(run[0]) and not before.endswith(".")
        pieces = [value for piece in re.split("[+/=]", run[0]) for value in _random_parts(piece)]
        if not (values := [run[0], *pieces] if is_base64 else pieces):
            continue
        named = _NAME_BEFORE.search(before) if is_base64 or "/" not in run[0] else None
        name, is_text = named[1] or named[2] if named else "", _is_encoded_text(run[0])
        yield from (RandomValue(value, name, is_text) for value in values)


def _decoded(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code, 16)) if code else escape[3] or " "

    # html.unescape would also read "&copy=1" and its like, which have no semicolon.
    text = re.sub(r"&#?\w{2,6};", lambda entity: html.unescape(entity[0]), text)
    return unquote(unquote(_ESCAPE.sub(character, text)))


def _random_parts(piece: str) -> list[str]:
    """Without the words around, since a page may add or remove a prefix such as "order-"."""
    if len(piece) < _MIN_LENGTH:
        return []
    if uuids := re.findall(UUID, piece, re.IGNORECASE):
        return [*uuids, *(each for rest in re.split(f"(?i){UUID}", piece) for each in _random_parts(rest))]
    for candidates in ([_WORDS_AROUND.sub("", piece)], [piece], re.split("[-_]", piece)):
        if found := list(filter(looks_random, candidates)):
            return found
    return []


def _is_base64(run: str) -> bool:
    """With a character that also parts the segments of a path, or the words of a query."""
    is_path = re.search(r"(?:\A|[/+])[a-z]{3,}(?:[/+]|\Z)|\A/[^+=]*\Z", run)
    return bool(re.fullmatch(r"(?=.*[+/=])[A-Za-z0-9+/]+=*", run)) and not is_path and looks_random(run)


def _is_encoded_text(run: str) -> bool:
    with suppress(ValueError):
        return "".join(base64.urlsafe_b64decode(run + "==").decode().split()).isprintable()
    return False
