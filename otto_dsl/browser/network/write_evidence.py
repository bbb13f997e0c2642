"""Whether the site accepted an action's writes: from its replies, and from what the page shows afterwards."""

import re
from functools import cached_property
from typing import TypedDict, cast

from otto_dsl.browser.bidi import urls
from otto_dsl.browser.bidi.page_rpc import with_time_to_answer
from otto_dsl.browser.bidi.traffic import Request
from otto_dsl.browser.elements.observer import Before, Message
from otto_dsl.browser.tabs import navigation, replies
from otto_dsl.browser.tabs.exchanges import Exchange
from otto_dsl.browser.tabs.replies import quoted
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

# After these, a page gets a new token and sends the write again.
_RENEWABLE = (401, 403, 419)
_SEARCH = re.compile(r"/_?(search|query|count|validate|preview)/?$", re.IGNORECASE)


class Shown(TypedDict):
    errors: list[Message]
    holdsTyped: bool
    hasForm: bool
    text: str


class Evidence:
    def __init__(self, tab: Tab, before: Before | None, typed: list[str], deadline: Deadline) -> None:
        self._tab = tab
        self._before = before
        self._typed = typed
        self._deadline = with_time_to_answer(deadline)

    def error_in(self, writes: list[Request]) -> CommandError | None:
        """None if each write was taken, or the page cancelled it for one that was."""
        sent = [each for each in writes if not each.was_aborted and not _succeeded_later(each, writes)]
        if not sent and (cancelled := next(filter(self._is_meant_to_arrive, writes), None)):
            return _unconfirmed(f"The page cancelled {_named(cancelled)} before the site answered.")
        # An application may load what it shows next by POST too.
        sent = [each for each in sent if not _is_search(each)] or sent
        errors = list(filter(None, map(self._error_in, sent)))
        if not errors:
            return self._refusal_on_page(sent) if sent else None
        first = errors[0]
        if first.code == "write_refused" and len(errors) < len(sent):
            return _unconfirmed(
                f"The site accepted some of the step's requests, but not all. {first.message}"
            )
        return first

    def error_in_reads(self) -> CommandError | None:
        """For a commit that sent no write. A link can delete too."""
        reaction = self._tab.reaction
        if page := reaction.page_opened:
            return self._error_in(page) if not page.was_aborted else None
        try:
            reaction.exchanges.raise_if_failed(only_latest=True)
        except CommandError as error:
            status = error.details.get("status")
            return _refused(error.message, status=status) if status else _unconfirmed(error.message)
        return None

    def has_answered_read(self) -> bool:
        """Whether a read could have been the commit. After typing, a script's read may be just a check."""
        reaction = self._tab.reaction
        if reaction.page_opened:
            return True
        return reaction.exchanges.has_succeeded() and not self._typed and not self.errors(only_new=False)

    def is_form_refused(self) -> bool:
        """Whether the page has a new error, or still holds what was typed beside an older one."""
        return bool(self.errors() or (self.errors(only_new=False) and self._shown["holdsTyped"]))

    def why_not_sent(self) -> CommandError | None:
        if (dismissed := self._tab.dialogs.dismissed) is not None:
            message = f'The page asked "{dismissed}", and otto said no, so nothing was sent.'
            return CommandError("write_not_sent", message, details={"said": dismissed})
        if said := _joined(self.errors(only_new=False)):
            message = f"The page did not send the form.{quoted(said)}"
            return CommandError("form_invalid", message, details={"said": said})
        return None

    def errors(self, *, only_new: bool = True) -> list[Message]:
        """Without knowing what the page showed before, none can be blamed on the action."""
        if self._before is None:
            return []
        old = {each["text"] for each in self._before.errors if only_new or each["isNotice"]}
        old |= {each["text"] for each in self._before.errors if each["isGuess"]}
        errors = [each for each in self._shown["errors"] if each["text"] not in old]
        return [each for each in errors if self._typed or each["isNotice"] or not each["isGuess"]]

    def _error_in(self, write: Request) -> CommandError | None:
        what, exchange = _named(write), self._exchange_for(write)
        status, text = write.status or (exchange and exchange["status"]), exchange["text"] if exchange else ""
        if self._led_to_sign_in(write, text):
            return replies.refused_for_sign_in(what)
        if not status:
            cause = navigation.in_words(write.error) if write.error else "time ran out"
            return _unconfirmed(f"{what} was sent, but got no answer: {cause}.")
        if status >= 400:
            words = _joined(self.errors()) or (
                self._shown["text"] if write.kind == "Document" else replies.words_in(text)
            )
            if write.redirected_to:
                return _unconfirmed(
                    f"After {what}, the site led to a page with status {status}.{quoted(words)}"
                )
            pause = replies.retry_after(write.headers) if status in replies.BUSY_STATUSES else {}
            message = f"The site refused {what} with status {status}.{quoted(words)}"
            return _refused(message, status=status, said=words, **pause)
        if said := replies.refusal_in(text):
            return _refused(f"The site refused {what}.{quoted(said)}", status=status, said=said)
        return None

    def _is_meant_to_arrive(self, write: Request) -> bool:
        """What a page sends while it is being left is usually a log."""
        page = self._tab.reaction.page_opened
        return not _is_search(write) and bool(self._typed or not page or write.started <= page.started)

    def _led_to_sign_in(self, write: Request, reply: str) -> bool:
        if urls.leads_to_sign_in(write.url):
            return False
        if write.kind == "Document":
            return self._tab.reaction.shows_sign_in
        return urls.is_sign_in(write.redirected_to or "") or replies.is_sign_in_page(reply)

    def _refusal_on_page(self, writes: list[Request]) -> CommandError | None:
        errors = self.errors()
        if not errors or not self._before:
            return None
        shown, url = self._shown, self._tab.window.top.url
        is_same_page = urls.without_query(url) == urls.without_query(self._before.url)
        pages = [each for each in writes if each.kind == "Document"]
        if pages:
            is_form_back = shown["hasForm"] and (is_same_page or not pages[-1].redirected_to)
        else:
            # A form that was saved and emptied may complain of its empty fields.
            is_form_back = shown["holdsTyped"] or (shown["hasForm"] and not self._typed)
        # A refused row may be sent again, so a guess is not enough for that.
        if is_form_back and not all(each["isGuess"] for each in errors):
            said = _joined(errors)
            return _refused(f"The site showed the form again, with an error.{quoted(said)}", said=said)
        if said := _joined([each for each in errors if is_form_back or each["isNotice"]]):
            return _unconfirmed(f"The site answered, but then showed an error.{quoted(said)}")
        return None

    def _exchange_for(self, write: Request) -> Exchange | None:
        """The page's copy of the reply. Of several to one address, one that refuses comes first."""
        same = [
            each
            for each in self._tab.reaction.exchanges.all
            if (each["method"], each["url"]) == (write.method, write.url)
            and write.status in (None, each["status"])
        ]
        return next((each for each in same if replies.refusal_in(each["text"])), same[-1] if same else None)

    @cached_property
    def _shown(self) -> Shown:
        context = self._before.context if self._before else None
        context = context if context in self._tab.window.frames else None
        try:
            arguments = self._typed, self._tab.dialogs.alerted
            shown = self._tab.call(
                "error_messages.afterWrite", *arguments, deadline=self._deadline, context=context
            )
        except CommandError:
            return Shown(errors=[], holdsTyped=False, hasForm=False, text="")
        return cast(Shown, shown)


def nothing_answered() -> CommandError:
    return CommandError(
        "write_unconfirmed",
        "This step should change the site, but otto saw no request from it that the site answered.",
        hint="Check the step's target. If the site needs no request, `assert` what shows that it worked.",
    )


def _named(write: Request) -> str:
    return f"{write.method} {urls.without_query(write.url)}"


def _is_search(write: Request) -> bool:
    return bool(_SEARCH.search(urls.without_query(write.url)))


def _succeeded_later(write: Request, writes: list[Request]) -> bool:
    """Whether the page sent it again, and the site then took it."""
    return (write.status or 400) >= 400 and any(
        (later.method, later.url) == (write.method, write.url)
        and (later.status or 400) < 400
        and (later.body == write.body or write.status in _RENEWABLE)
        for later in writes[writes.index(write) + 1 :]
    )


def _joined(errors: list[Message]) -> str:
    return " ".join(dict.fromkeys(each["text"] for each in errors[:5]))


def _refused(message: str, **details: object) -> CommandError:
    return CommandError("write_refused", message, details=details)


def _unconfirmed(message: str) -> CommandError:
    return CommandError("write_unconfirmed", message)
