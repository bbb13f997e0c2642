"""How a run follows the input of its steps, and their waits."""

from __future__ import annotations

from typing import NamedTuple, TypedDict


class Message(TypedDict):
    """An error message on the page. A notice is about the page, and not about one field."""

    text: str
    isNotice: bool
    isGuess: bool  # it only looks or sounds like an error


class Before(NamedTuple):
    """The document that an action was aimed at, as it was then."""

    errors: list[Message]
    url: str
    context: str | None


class Observer:
    """This one does nothing. Each method may raise, which ends the step."""

    # The command reads the site's replies itself, so a request that fails does not fail the step.
    reads_reply = False
    # A step that looks at the page sets this if it succeeds without finding anything.
    found_nothing = False

    def needs_notice(self) -> bool:
        """Whether `sending` must be called before the input, and not in the same call to the page."""
        return False

    def aiming(self) -> None:
        """The page is about to be touched, as by moving the focus."""

    def typing(self, text: str) -> None:
        """The input is this text."""

    def sending(self, before: Before | None = None) -> None:
        """The target is ready, and the input is about to be sent."""

    def waiting(self) -> None:
        """What the step waits for has not come yet."""
