"""Answering alert, confirm and prompt, each of which stops its page until it has an answer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from otto_dsl.browser.bidi.events import DialogEvent
from otto_dsl.browser.process.connection import Connection, Params

_SHOWN_CHARACTERS = 200


class Dialogs:
    """A question that no step expects is answered with no, and the person is told."""

    def __init__(self, connection: Connection, warn: Callable[[str], None]) -> None:
        self._connection = connection
        self._warn = warn
        self._expected: Params | None = None
        # The latest question that was answered with no, since no step expected it.
        self.dismissed: str | None = None
        self.alerted: str | None = None
        self._left_to_person: list[DialogEvent] | None = None

    @contextmanager
    def answering(self, accept: bool, text: str | None = None) -> Iterator[None]:
        self._expected = {"accept": accept} | ({} if text is None else {"userText": text})
        try:
            yield
        finally:
            self._expected = None

    def leave_to_person(self) -> None:
        self._left_to_person = self._left_to_person or []

    def take_back(self) -> None:
        left, self._left_to_person = self._left_to_person or [], None
        for dialog in left[-1:]:
            answer(self._connection, dialog)

    def opened(self, dialog: DialogEvent) -> None:
        if self._left_to_person is not None:
            self._left_to_person.append(dialog)
            return
        said = dialog["message"][:_SHOWN_CHARACTERS]
        if dialog["type"] == "alert":
            self.alerted = said
        if not self._expected and dialog["type"] != "beforeunload":
            self.dismissed = None if dialog["type"] == "alert" else said
            did = "closed it" if dialog["type"] == "alert" else "dismissed it; `dialog: accept` would say yes"
            self._warn(f'The page showed a dialog, "{said}", and otto {did}.')
        answer(self._connection, dialog, self._expected)


def answer(connection: Connection, dialog: DialogEvent, expected: Params | None = None) -> None:
    # "Leave this page?" is only ever asked because the run is leaving it.
    reply = expected or {"accept": dialog["type"] in ("alert", "beforeunload")}
    offered = {"userText": dialog["defaultValue"]} if dialog.get("defaultValue") else {}
    connection.post("browsingContext.handleUserPrompt", {"context": dialog["context"], **offered, **reply})
