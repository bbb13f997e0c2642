"""Every error code of otto's own: what it means, whether to try again, and the remedy."""

from typing import NamedTuple


class Entry(NamedTuple):
    meaning: str
    remedy: str
    retryable: bool = False


CATALOGUE: dict[str, Entry] = {}
