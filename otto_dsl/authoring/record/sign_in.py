"""Keeping a sign-in out of the recording. What otto learns from it becomes `checkLogin` and `gotoLogin`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from otto_dsl.authoring.record.entries import Gesture, RecordedStep
from otto_dsl.browser.bidi.urls import without_query

_OPENS_SIGN_IN = re.compile(
    r"(sign|log)[ -]?(in|on)|anmeld|connexion|connecter|iniciar sesi|entrar|accedi", re.I
)
_IDENTITY = re.compile(r"user|e-?mail|phone|login|account", re.I)


@dataclass
class SignIn:
    """From the first letter of a password until the first gesture that has nothing to do with it."""

    url: str = ""  # of the sign-in page
    opener: Any = None  # the "Sign in" link, which shows only to those who are signed out
    landing: str = ""  # the page that came afterwards
    sign_out: Any = None  # a control there that shows only to those who are signed in
    under_way: bool = False
    _document: str | None = None
    _submitted: bool = False

    def begin(self, entries: list[RecordedStep], password: Gesture) -> None:
        self._document, self._submitted = password["document"], False
        if self.under_way:
            return
        self.under_way = True
        url = password["url"]
        while len(entries) > 1 and self._led_to_password(entries):
            url = entries.pop().gesture["url"]
        self.url = without_query(url)
        if entries[-1].verb == "click" and _OPENS_SIGN_IN.search(entries[-1].words):
            self.opener = entries.pop().main

    def includes(self, entries: list[RecordedStep], gesture: Gesture) -> bool:
        if not self.under_way:
            return False
        on_its_page = gesture["document"] == self._document
        if gesture.get("bySignIn") or (on_its_page and not self._submitted):
            self._submitted |= gesture["verb"] in ("click", "press") and not gesture.get("onField")
            return True
        self.end(entries, gesture)
        return False

    def end(self, entries: list[RecordedStep], seen: Gesture) -> None:
        """The command goes straight to where signing in led."""
        if not self.under_way:
            return
        self.under_way = False
        asked_for = next(entry.main for entry in reversed(entries) if entry.verb == "navigate")
        # What a sign-in leaves after the `?` may be a token.
        landing = without_query(seen["url"])
        self.landing = asked_for if without_query(asked_for) == landing else landing
        if entries[-1].verb == "navigate":
            entries[-1].main = self.landing
        elif entries[-1].gesture.get("document") != seen["document"]:
            entries.append(RecordedStep("navigate", self.landing))

    def _led_to_password(self, entries: list[RecordedStep]) -> bool:
        """Part of the same form, or of a page before it that asked only who you are."""
        last, before = entries[-1], entries[-2]
        if last.gesture.get("bySignIn") or _gives_identity(last):
            return True
        if last.verb == "click" and last.gesture.get("onField"):
            return bool(last.gesture["document"] == self._document)
        return last.verb in ("click", "press") and _gives_identity(before)


def _gives_identity(entry: RecordedStep) -> bool:
    return entry.verb == "fill" and bool(entry.gesture.get("bySignIn") or _IDENTITY.search(entry.words))
