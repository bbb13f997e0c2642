"""The check that follows a commit: what showed, in the recording, that the site had saved it."""

from __future__ import annotations

import re
from typing import NamedTuple, TypedDict

from otto_dsl.authoring.record import addresses
from otto_dsl.authoring.record.entries import Aftermath, RecordedStep, Saying

_QUOTED_OR_NUMBERED = r"""["“„«‘][^"“”»’]*["“”»’]|(?<!\w)'.*'(?!\w)|\S*\d\S*|\n"""
_SAYS_DONE = re.compile(r"thank|success|saved|creat|added|updated|changed|deleted|submit|sent|receiv", re.I)
_MIN_LETTERS = 4


class Seen(TypedDict):
    """See confirmations.js."""

    url: str
    notices: list[Saying]
    sentences: list[Saying]
    echoes: list[Saying]


class SavedCheck(NamedTuple):
    condition: dict[str, str]
    words: str  # for the panel
    is_message: bool = False
    # The step whose text the condition looks for.
    echoes: RecordedStep | None = None


def note_aftermath(commit: RecordedStep, seen: Seen) -> None:
    """A notice is remembered, since it may soon go away."""
    before = commit.gesture.get("saidBefore", [])
    notices, sentences, echoes = (
        [each for each in sayings if each["text"] not in before]
        for sayings in (seen["notices"], seen["sentences"], seen["echoes"])
    )
    notices.sort(key=lambda each: not _SAYS_DONE.search(each["text"]))
    notice = notices[0] if notices else commit.aftermath.notice if commit.aftermath else None
    commit.aftermath = Aftermath(seen["url"], notice, next(iter(sentences), None), echoes)


def check_after(commit: RecordedStep, steps: list[RecordedStep]) -> SavedCheck | None:
    """By the best sign that there was: a notice, a new address, a sentence, or the typed text in a list."""
    if not commit.aftermath:
        return None
    url, notice, sentence, echoes = commit.aftermath
    fields = [
        each for each in steps[: steps.index(commit)] if each.is_field and isinstance(each.example, str)
    ]
    typed = [each.example for each in fields]
    if check := _by_message(notice, typed):
        return check
    form_url = url if commit.gesture["framed"] else commit.gesture["url"]
    if pattern := addresses.pattern_for_record(url, form_url, typed):
        return SavedCheck({"url": pattern}, "the address changes as it did now")
    if check := _by_message(sentence, typed):
        return check
    # A site may format a longer text, or a number, so that it reads differently.
    names = [each for each in fields if each.gesture.get("isOneLine") and not each.gesture["isSearch"]]
    for field in names:
        for echo in echoes:
            if echo["text"] == field.example and re.search(r"[^\W\d]{2}", echo["text"]):
                condition = {"css": echo["css"], "text": echo["text"]}
                return SavedCheck(condition, f"the page shows “{echo['text']}”", echoes=field)
    return None


def _by_message(message: Saying | None, typed: list[str]) -> SavedCheck | None:
    """By words that the message has for every record."""
    if not message:
        return None
    own = [rf"(?<!\w){re.escape(text)}(?!\w)" for text in sorted(typed, key=len, reverse=True) if text]
    pieces = re.split("|".join([_QUOTED_OR_NUMBERED, *own, r"[.,:;!?](?:\s|$)"]), message["text"])
    phrases = [" ".join(each.split()).strip("\"'“”‘’") for each in pieces]
    phrases = [each for each in phrases if sum(map(str.isalpha, each)) >= _MIN_LETTERS]
    best = max(phrases, key=lambda each: (bool(_SAYS_DONE.search(each)), len(each)), default=None)
    if not best:
        return None
    return SavedCheck({"css": message["css"], "contains": best}, f"the page says “{best}”", is_message=True)
