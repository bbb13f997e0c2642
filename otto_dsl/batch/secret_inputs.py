"""Keeping a batch's secret inputs out of its ledger and its results."""

import json
import re
from typing import Any

from otto_dsl.batch.inputs.rows import Row
from otto_dsl.core.url_passwords import REDACTED
from otto_dsl.language.model.program import Command
from otto_dsl.runtime import secrets

# A shorter secret, such as 123, appears by chance inside other values, so only a whole word of it is hidden.
MIN_DISTINCTIVE_LENGTH = 6


class SecretInputs:
    def __init__(self, command: Command, rows: list[Row]) -> None:
        self._command = command
        every = {secret for row in rows for secret in self._of(row)}
        self._distinctive = [secret for secret in every if len(secret) >= MIN_DISTINCTIVE_LENGTH]

    def hide(self, row: Row, value: Any) -> Any:
        """The row's own secrets are hidden, and those of other rows too, which a page may list."""
        own = self._of(row)
        if not own and not self._distinctive:
            return value
        # Without marks and spaces, since a page may regroup a secret.
        text = _bare(json.dumps(value, ensure_ascii=False))
        short = [each for each in own if len(each) < MIN_DISTINCTIVE_LENGTH]
        long = [each for each in self._distinctive if each in own or _bare(each) in text]
        return secrets.redact(_without_words(value, short, {*short, *long}), long)

    def _of(self, row: Row) -> list[str]:
        found: list[str] = []
        secrets.add_input(found, secrets.secret_inputs(self._command, row.with_defaults))
        return found


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _without_words(value: Any, words: list[str], whole: set[str]) -> Any:
    """`words` are hidden where they stand alone in a text, and `whole` where they are a number or a key."""

    def hidden(part: Any) -> Any:
        if isinstance(part, dict):
            return {REDACTED if key in whole else key: hidden(child) for key, child in part.items()}
        if isinstance(part, list):
            return list(map(hidden, part))
        if not isinstance(part, str):
            return REDACTED if str(part) in whole else part
        for word in words:
            part = re.sub(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", REDACTED, part)
        return part

    return hidden(value)
