"""Signing in to a site, and asking the site whether that worked."""

from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.browser.session.login import require_display
from otto_dsl.core import envelope
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings
from otto_dsl.service import client
from otto_dsl.service.launcher import stop_service


def free_profile(settings: Settings) -> LaunchOptions:
    """The options for a sign-in window. Only one browser can have the profile, so the service stops."""
    require_display(options := LaunchOptions.of(settings))
    stop_service(settings, only_if_idle=True)
    return options


def is_signed_in(
    settings: Settings, site: str, *, starts: bool = True, cancelled_by: Deadline | None = None
) -> bool | None:
    """What the site's checkLogin says. None if it does not return `authenticated` as true or false."""
    check = {"site": site, "command": "checkLogin", "authMode": "skip"}
    try:
        answer = envelope.value_of(client.call("command.run", check, settings, None, cancelled_by, starts))
    except CommandError as error:
        if error.code != "manual_login_required":
            raise
        return False
    match answer:
        case {"authenticated": bool(authenticated)}:
            return authenticated
    return None
