"""The login stage: ask the site's `checkLogin`, and hand a signed-out tab to the person."""

from otto_dsl.browser.session.session import Session
from otto_dsl.core.errors import CommandError
from otto_dsl.core.shared_dict import SharedDict
from otto_dsl.runtime.step_context import StepContext


class Logins:
    """Remembers the tab left for each site, so that repeated failures do not pile up windows."""

    def __init__(self) -> None:
        self._handed_over = SharedDict[str, str]()

    def check_login(self, run: StepContext) -> None:
        request = run.state.request
        if not run.command.metadata.get("requiresAuth") or request.auth_mode == "skip":
            return
        answer = run.call("checkLogin", None)
        authenticated = answer.get("authenticated") if isinstance(answer, dict) else None
        if not isinstance(authenticated, bool):
            raise CommandError(
                "invalid_command_result",
                "checkLogin must return `authenticated`, as true or false.",
                source=run.command.callees["checkLogin"].steps[-1].source,
            )
        if authenticated:
            return
        site = run.command.site.name
        details = {"site": site, "authMode": request.auth_mode}
        hint = f"Run `otto login {site}`, sign in, and run the command again."
        if request.auth_mode == "auto":
            details["tabSessionId"] = self._hand_over(run)
            if not run.browser.session.headless:
                hint = "Sign in in the window that otto has opened, then run the command again."
        raise CommandError(
            "manual_login_required", f"You are not signed in to {site}.", hint=hint, details=details
        )

    def _hand_over(self, run: StepContext) -> str:
        site, session = run.command.site.name, run.browser.session
        tab_id = run.state.request.tab_session
        # A command of another site does not run in the request's tab.
        if tab_id and session.tab(tab_id) is not run.slot.tab:
            tab_id = None
        if tab_id or not self._waiting_tab(site, session):
            try:
                run.call("gotoLogin", None)
            except CommandError as error:
                # Signing in is the remedy, even if the sign-in page could not be opened.
                run.deadline.raise_if_cancelled()
                run.output.warn(f"The sign-in page could not be opened: {error.message}")
        if not (tab_id := tab_id or self._waiting_tab(site, session)):
            run.state.tabs.leave_open(tab := run.browser.tab())
            tab_id = self._handed_over[site] = session.keep(tab)
        session.show(session.tab(tab_id), run.deadline)
        return tab_id

    def _waiting_tab(self, site: str, session: Session) -> str | None:
        return tab_id if (tab_id := self._handed_over.get(site)) in session.tabs() else None
