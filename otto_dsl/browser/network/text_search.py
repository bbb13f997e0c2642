"""Looking for many texts at once. A page of results can hold thousands of random values."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

_MAX_PREFIX_BYTES = 16


class Search:
    """Finds the leftmost matches that do not overlap, and at each place the longest.

    A pattern skips the places where no text can start. Elsewhere, the next few bytes are looked up.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        encoded = {to_bytes(text): text for text in texts if text}
        length = min([_MAX_PREFIX_BYTES, *map(len, encoded)])
        self._by_prefix: dict[bytes, list[tuple[bytes, str]]] = defaultdict(list)
        for each in sorted(encoded, key=len, reverse=True):
            self._by_prefix[each[:length]].append((each, encoded[each]))
        columns = zip(*self._by_prefix, strict=True)
        possible = b"".join(b"[%s]" % re.escape(bytes(set(column))) for column in columns)
        self._possible_prefix = re.compile(b"(?=(%s))" % possible if encoded else b"(?!)")

    def matches(self, data: bytes) -> Iterator[tuple[str, int, int]]:
        end = 0
        for place in self._possible_prefix.finditer(data):
            if place[1] in self._by_prefix and (start := place.start()) >= end:
                for each, text in self._by_prefix[place[1]]:
                    if data.startswith(each, start):
                        end = start + len(each)
                        yield text, start, end
                        break

    def found_in(self, data: bytes) -> set[str]:
        return {text for text, _, _ in self.matches(data)}


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
