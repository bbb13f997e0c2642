"""Keeping a sign-in out of the recording. What it taught us becomes `checkLogin` and `gotoLogin`."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import urlsplit

from otto_dsl.authoring.record.entries import Entry

_OPENS_SIGN_IN = re.compile(
    r"(sign|log)[ -]?(in|on)|anmeld|connexion|connecter|iniciar sesi|entrar|accedi", re.I
)
_IDENTITY = re.compile(r"user|e-?mail|phone|login|account", re.I)


class SignIn:
    """From the first letter of a password until the first gesture that has nothing to do with it."""

    def __init__(self) -> None:
        self.url = ""  # of the sign-in page
        self.opener: Any = None  # the "Sign in" link, which shows only to those who are not
        self.landing: str | None = None  # the page that came afterwards
        self.sign_out: Any = None  # a control there that shows only to those who are signed in
        self.under_way = False
        self._document = None
        self._submitted = False

    def begin(self, entries: list[Entry], password: dict[str, Any]) -> None:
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

    def swallows(self, entries: list[Entry], gesture: dict[str, Any]) -> bool:
        if not self.under_way:
            return False
        on_its_page = gesture["document"] == self._document
        if gesture.get("bySignIn") or (on_its_page and not self._submitted):
            self._submitted |= gesture["verb"] in ("click", "press") and not gesture.get("onField")
            return True
        self.end(entries, gesture)
        return False

    def end(self, entries: list[Entry], seen: dict[str, Any]) -> None:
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
            entries.append(Entry("navigate", self.landing))

    def draft(self) -> dict[str, Any]:
        return {"url": self.url, "opener": self.opener, "landing": self.landing, "signOut": self.sign_out}

    def _led_to_password(self, entries: list[Entry]) -> bool:
        """Part of the same form, or of a page before it that asked only who you are."""
        last, before = entries[-1], entries[-2]
        if last.gesture.get("bySignIn") or _gives_identity(last):
            return True
        if last.verb == "click" and last.gesture.get("onField"):
            return bool(last.gesture["document"] == self._document)
        return last.verb in ("click", "press") and _gives_identity(before)


def _gives_identity(entry: Entry) -> bool:
    return entry.verb == "fill" and bool(entry.gesture.get("bySignIn") or _IDENTITY.search(entry.words))


def without_query(url: str) -> str:
    return urlsplit(url)._replace(query="", fragment="").geturl()
