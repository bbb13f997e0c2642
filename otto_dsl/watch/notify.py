"""Sending messages through Apprise. An address is a secret, so no error or result ever holds one."""

import hashlib
import re
import time
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from otto_dsl.core.errors import CommandError
from otto_dsl.runtime.secrets import redact
from otto_dsl.watch import messages
from otto_dsl.watch.history import WatchHistory, time_text
from otto_dsl.watch.records import Message

SEND_SECONDS = 60
_LATE_SECONDS = 600
_MIN_SECRET_LENGTH = 4


class Recipient:
    def __init__(self, address: str) -> None:
        self._address = address
        self.id = hashlib.sha256(address.encode(errors="replace")).hexdigest()[:16]

    @property
    def scheme(self) -> str:
        """Such as "slack". It says which service this is, and nothing secret."""
        found = re.match(r"([a-z0-9]{2,20})://", self._address.lower())
        return found[1] if found else "notification"

    def check(self) -> None:
        _ = self._service

    def send(self, message: Message, name: str) -> None:
        import apprise

        service, style, title = self._service, self._style, f"otto watch {message.title}"
        body = messages.render(
            message, name, style, service.body_maxlen - len(title), service.body_max_line_count
        )
        # Apprise escapes text for a service that reads Markdown or HTML.
        format = "html" if style == "html" else "text"
        result = apprise.Apprise(service).notify(
            body, title, message.kind, format, interpret_escapes=False, timeout=SEND_SECONDS
        )
        if not result:
            reasons = " ".join(dict.fromkeys(each.message for each in result.logs()))
            parts = re.split(r"[/:@?&=#]+", self._address.partition("://")[2])
            hidden = [unquote(each) for each in parts if len(each) >= _MIN_SECRET_LENGTH]
            said = redact(reasons, [self._address, *hidden])[:300]
            raise CommandError(
                "notification_failed", f"The {self.scheme} message was not sent. {said}".strip()
            )

    @property
    def _style(self) -> messages.Style:
        # Telegram's HTML has no tables.
        if self._service.resolve_format() == "html" and self._service.service_name != "Telegram":
            return "html"
        # Markdown would join the lines.
        return "paragraphs" if self._service.resolve_format("text") == "markdown" else "lines"

    @cached_property
    def _service(self) -> Any:
        import apprise  # slow to import, and needed only if there is something to say

        service = apprise.Apprise.instantiate(self._address)
        if service is None:
            hint = (
                "docs/guide/watch.md shows the addresses of e-mail, Slack, Teams, Matrix, ntfy and webhooks."
            )
            if self.scheme in ("http", "https"):
                hint = "For a webhook, write jsons:// in place of https://, or json:// in place of http://."
            message = (
                f"The {self.scheme} address is not valid, or its service is not available on this computer."
            )
            raise CommandError("notification_failed", message, hint=hint)
        return service


def send_unsent(history: WatchHistory, addresses: list[str]) -> list[CommandError]:
    """Each address gets the messages in order. One that fails does not hold up the others."""
    recipients = [Recipient(each) for each in addresses]
    failures: dict[str, CommandError] = {}
    for unsent in history.unsent_messages():
        message = unsent.message
        if time.time() - unsent.at > _LATE_SECONDS:
            message = message._replace(
                lines=[*message.lines, f"This message is from {time_text(unsent.at)}."]
            )
        for recipient in recipients:
            if recipient.id not in unsent.sent_to and recipient.id not in failures:
                try:
                    recipient.send(message, history.name)
                except CommandError as error:
                    failures[recipient.id] = error
                else:
                    unsent.sent_to.append(recipient.id)
                    history.save_recipients(unsent)
        if all(each.id in unsent.sent_to for each in recipients):
            history.remove_message(unsent)
    return list(failures.values())
