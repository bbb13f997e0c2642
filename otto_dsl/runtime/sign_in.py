"""Noticing that a run has landed on a sign-in page."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from otto_dsl.browser.bidi import url_kinds
from otto_dsl.core.errors import CommandError
from otto_dsl.language.library.loader import AUTH_PAIR

if TYPE_CHECKING:
    from otto_dsl.browser.tabs.tab import Tab
    from otto_dsl.runtime.step_context import Frame

# Failures that a sign-in page in place of the expected one would explain.
_SYMPTOMS = ("target_not_found", "condition_not_met", "assertion_failed", "http_error", "incomplete_list")
_LOOK_SECONDS = 2


def raise_if_landed(frame: Frame, tab: Tab) -> None:
    """Once the page has settled. After an action that opened no page, the form may have been asked for."""
    reaction = tab.reaction
    if (
        reaction.shows_sign_in
        and (reaction.page_opened or not reaction.has_acted)
        and _is_unasked(frame, tab)
    ):
        raise _required(frame, tab)


def explain(frame: Frame, error: CommandError) -> CommandError:
    from otto_dsl.browser.tabs import reaction

    tab = frame.state.timeline.failed_in
    if error.code not in _SYMPTOMS or not tab or not tab.is_open or not _is_unasked(frame, tab):
        return error
    with suppress(CommandError):
        tab.reaction.invalidate()
        tab.reaction.is_settled(frame.deadline.renewed(_LOOK_SECONDS), reaction.BRIEF, seconds=0)
    if not tab.reaction.shows_sign_in:
        return error
    required = _required(frame, tab)
    required.source, required.details = error.source, error.details | required.details | {"cause": error.code}
    return required


def _is_unasked(frame: Frame, tab: Tab) -> bool:
    page = tab.reaction.page_opened
    is_expected = frame.command.id in AUTH_PAIR or frame.state.request.auth_mode == "skip"
    return not is_expected and not url_kinds.leads_to_sign_in(page.url if page else tab.asked_for)


def _required(frame: Frame, tab: Tab) -> CommandError:
    site, url = frame.command.site.name, url_kinds.without_query(tab.window.top.url)
    return CommandError(
        "manual_login_required",
        f"You are not signed in to {site}: it shows its sign-in page, {url}.",
        hint=f"Run `otto login {site}`, sign in, and run the command again.",
        details={"site": site, "authMode": frame.state.request.auth_mode, "url": url},
    )
