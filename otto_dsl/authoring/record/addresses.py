"""The parts of an address that may differ from run to run."""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus, urlsplit

_PART = re.compile(r"(?<=/)(?P<segment>[^/?#&]+)|[?&](?P<key>[^=&#]+)=(?P<value>[^&#]+)")


class AddressPart(NamedTuple):
    start: int
    end: int
    text: str
    label: str  # the query's key, or the path's segment before it


def parts(url: str) -> list[AddressPart]:
    """The segments of the path and the values of the query, also where they stand after a `#`."""
    origin = re.match(r"https?://[^/?#]*", url)
    found, label = [], "page"
    for each in _PART.finditer(url, origin.end()) if origin else ():
        if each["segment"]:
            found.append(AddressPart(*each.span(), unquote(each["segment"]), label))
            label = found[-1].text
        else:
            found.append(AddressPart(*each.span("value"), unquote_plus(each["value"]), each["key"]))
    return found


def likeliest_part(url: str) -> AddressPart:
    """The first value of the query, or else the last segment, preferring one with a number in it."""
    every = parts(url)
    values = [each for each in every if url[each.start - 1] == "="]
    numbered = [each for each in every if re.search(r"\d", each.text)]
    return values[0] if values else (numbered or every)[-1]


def pattern_for_record(url: str, form_url: str, typed: list[str]) -> str | None:
    """What the address of any saved record matches, and that of the form does not."""
    address = urlsplit(url)
    path = address.fragment.partition("?")[0] if address.fragment.startswith("/") else address.path
    words = {word for text in typed for word in _words(text)}

    def general(segment: str) -> str:
        if segment.isdecimal():
            return r"\d+"
        is_own = re.search(r"\d|[a-z][A-Z]", segment) or words & _words(unquote(segment))
        return "[^/]+" if is_own else re.escape(segment).replace(r"\-", "-")

    segments = list(map(general, path.split("/")))
    whole = "/".join(segments)
    # A new comment's address is that of its page, with a number after the #.
    anchor = re.fullmatch(r"([\w-]*?)\d+", address.fragment)
    patterns = [whole + (rf"#{anchor[1]}\d+$" if anchor else "([?#]|$)")]
    if r"\d+" in segments:
        # What follows the record's number is often a tab that the page opens by itself.
        patterns.insert(0, whole.rpartition(r"\d+")[0] + r"\d+([/?#]|$)")
    return next((each for each in patterns if path.strip("/") and not re.search(each, form_url)), None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))
