"""Noticing that a run has landed on a sign-in page."""

from contextlib import suppress

from otto_dsl.browser.bidi import urls
from otto_dsl.browser.tabs import reaction
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.language.library.loader import AUTH_PAIR
from otto_dsl.language.model.program import Command

# Failures that a sign-in page in place of the expected one would explain.
_SYMPTOMS = ("target_not_found", "condition_not_met", "assertion_failed", "http_error", "incomplete_list")
_LOOK_SECONDS = 2


def raise_if_landed(tab: Tab, command: Command, auth_mode: str) -> None:
    """After an action that opened no page, a sign-in form may be what the command wanted."""
    if (tab.reaction.page_opened or not tab.reaction.has_acted) and (
        error := _required(tab, command, auth_mode)
    ):
        raise error


def explain(error: CommandError, tab: Tab | None, command: Command, auth_mode: str) -> CommandError:
    """`tab` is the one in which the error happened."""
    if error.code not in _SYMPTOMS or not tab or not tab.is_open:
        return error
    with suppress(CommandError):
        tab.reaction.invalidate()
        tab.reaction.is_settled(Deadline(_LOOK_SECONDS), reaction.BRIEF, seconds=0)
    if required := _required(tab, command, auth_mode):
        required.source, required.details = (
            error.source,
            error.details | required.details | {"cause": error.code},
        )
    return required or error


def _required(tab: Tab, command: Command, auth_mode: str) -> CommandError | None:
    """The error, if the tab shows a sign-in page that the command did not ask for."""
    if not tab.reaction.shows_sign_in or command.id in AUTH_PAIR or auth_mode == "skip":
        return None
    page = tab.reaction.page_opened
    if urls.leads_to_sign_in(page.url if page else tab.reaction.opened_url):
        return None
    site, url = command.site.name, urls.without_query(tab.window.top.url)
    return CommandError(
        "manual_login_required",
        f"You are not signed in to {site}: it shows its sign-in page, {url}.",
        hint=f"Run `otto login {site}`, sign in, and run the command again.",
        details={"site": site, "authMode": auth_mode, "url": url},
    )
