"""The login stage: ask the site's `checkLogin`, and hand a signed-out tab to the person."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otto_dsl.core.errors import CommandError
from otto_dsl.runtime.step_context import Frame

if TYPE_CHECKING:
    from otto_dsl.browser.session.session import Session


class Logins:
    """Remembers the tab left for each site, so that repeated failures do not pile up windows."""

    def __init__(self) -> None:
        self._handed_over: dict[str, str] = {}

    def require(self, frame: Frame) -> None:
        request = frame.state.request
        if not frame.command.metadata.get("requiresAuth") or request.auth_mode == "skip":
            return
        answer = frame.call("checkLogin", None)
        authenticated = answer.get("authenticated") if isinstance(answer, dict) else None
        if not isinstance(authenticated, bool):
            raise CommandError(
                "invalid_command_result",
                "checkLogin must return `authenticated`, as true or false.",
                source=frame.command.callees["checkLogin"].steps[-1].source,
            )
        if authenticated:
            return
        site = frame.command.site.name
        details = {"site": site, "authMode": request.auth_mode}
        hint = f"Run `otto login {site}`, sign in, and run the command again."
        if request.auth_mode == "auto":
            details["tabSessionId"] = self._hand_over(frame)
            if not frame.session.headless:
                hint = "Sign in in the window that otto has opened, then run the command again."
        raise CommandError(
            "manual_login_required", f"You are not signed in to {site}.", hint=hint, details=details
        )

    def _hand_over(self, frame: Frame) -> str:
        site, session = frame.command.site.name, frame.session
        tab_id = frame.state.request.tab_session
        if tab_id or not self._is_waiting(site, session):
            try:
                frame.call("gotoLogin", None)
            except CommandError as error:
                # Signing in is the remedy, whether or not the way there could be shown.
                frame.deadline.raise_if_cancelled()
                frame.warn(f"The sign-in page could not be opened: {error.message}")
        if not tab_id:
            if not self._is_waiting(site, session):
                tab = frame.tab
                frame.state.tabs.leave_open(tab)
                self._handed_over[site] = session.keep(tab)
            tab_id = self._handed_over[site]
        session.show(session.tab(tab_id), frame.deadline)
        return tab_id

    def _is_waiting(self, site: str, session: Session) -> bool:
        return self._handed_over.get(site) in session.tabs()
