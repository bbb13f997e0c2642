"""`render: false` for a whole run: which pages are rendered too, and whether the others can be trusted."""

import threading
from collections import Counter
from collections.abc import Hashable

from otto_dsl.browser.lists.fetched_page import NeedsRendering, StyleSheets

# Of each kind of answer, these are compared with the rendered page, and after them one in SAMPLE_INTERVAL.
FIRST_SAMPLES = (1, 5, 20)
SAMPLE_INTERVAL = 50


class Sampling:
    """Shared by rows that run at once."""

    def __init__(self) -> None:
        self.styles = StyleSheets()
        # A tool is trying `render: false`. It needs no samples, since it compares the whole result.
        self.is_trial = False
        # Why pages are now rendered in spite of `render: false`.
        self.reason: str | None = None
        # Something has happened that must not happen twice, so the steps cannot start again.
        self.is_final = False
        # An answer has been used that was not compared.
        self.has_trusted = False
        self._has_differed = False
        self._counts: Counter[Hashable] = Counter()
        self._lock = threading.Lock()

    def trusts(self, kind: Hashable, *, is_rendered: bool) -> bool:
        """Whether the next answer of this kind may be used without rendering its page."""
        with self._lock:
            trusts = not (self._is_sample(kind) or is_rendered or self.reason)
            self.has_trusted |= trusts
            return trusts

    def _is_sample(self, kind: Hashable) -> bool:
        self._counts[kind] += 1
        count = self._counts[kind]
        return not self.is_trial and (count in FIRST_SAMPLES or count % SAMPLE_INTERVAL == 0)

    def end(self, reason: str) -> None:
        """Render the pages that follow, since a difference could no longer be put right."""
        with self._lock:
            self.reason, self.is_final = self.reason or reason, True

    def distrust(self, reason: str) -> None:
        """Render the pages that follow, and those that have been read without."""
        with self._lock:
            self.reason, self._has_differed = self.reason or reason, True
        self.raise_if_misled()

    def raise_if_misled(self) -> None:
        if self._has_differed and self.has_trusted:
            raise NeedsRendering(self.reason or "")

    def start_again(self, reason: str) -> None:
        self.reason, self.has_trusted = reason, False
