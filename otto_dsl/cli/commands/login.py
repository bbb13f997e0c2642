"""`otto login`."""

from typing import NamedTuple
from urllib.parse import urlsplit

import click

from otto_dsl.actions.call import library_of, web_address
from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.browser.session.login import require_display, sign_in
from otto_dsl.cli import catalogue, completers
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.ui import terminal
from otto_dsl.core.errors import CommandError, did_you_mean
from otto_dsl.core.hosts import is_in_domains
from otto_dsl.core.settings import Settings
from otto_dsl.language.model.bundled import command_folders
from otto_dsl.service.login import free_profile, is_signed_in


class _Target(NamedTuple):
    url: str
    site: str | None  # None for an address that no commands are for


@click.command()
@click.argument("site", shell_complete=completers.sites)
@click.option("--basic", is_flag=True, help="The site asks in the browser's own prompt (HTTP Basic).")
@click.pass_obj
def command(otto: Invocation, site: str, basic: bool) -> None:
    """Open SITE, a name or a URL, in otto's browser. Sign in there yourself, then close the window.

    otto does not control this window and never sees your password. The login is kept for later commands.
    If the site has a `checkLogin` command, otto then runs it and says whether you are signed in.
    """
    target = _find_target(site, otto.settings)
    if basic:
        require_display(LaunchOptions.of(otto.settings))
        _answer_prompt(otto, site, target.url)
        return
    options = free_profile(otto.settings)
    otto.say(f"Opening {target.url}. Sign in, then close the browser's window.")
    sign_in(options, target.url)

    signed_in, message = _check_login(otto, target.site)
    if signed_in is False:
        hint = "If you meant to sign in, run `otto login` again, and finish before you close the window."
        raise CommandError("manual_login_required", message, hint=hint, details={"site": target.site})
    value = {"site": site, "url": target.url, "profile": otto.settings.profile, "signedIn": signed_in}
    otto.finish(value, lambda _: message)


def _answer_prompt(otto: Invocation, site: str, url: str) -> None:
    if not otto.settings.service:
        raise usage_error(
            "--basic needs the service, whose browser keeps the login.", "Leave out --no-service."
        )
    otto.say(f"Opening {url}. Type your name and password into the browser's prompt.")
    otto.ask("login.basic", {"url": url, "timeoutMs": 600_000})
    value = {"site": site, "url": url, "profile": otto.settings.profile, "signedIn": True}
    otto.finish(
        value, lambda _: "You are signed in. Leave the window open: the login ends when the browser does."
    )


def _check_login(otto: Invocation, site: str | None) -> tuple[bool | None, str]:
    """Whether a command would now be signed in, or None if that is not known, and the same in words."""
    unknown = "The browser has closed. otto cannot tell whether you are signed in"
    if not site or all(each["id"] != "checkLogin" for each in catalogue.descriptors(otto.settings, site)):
        return None, f"{unknown}, because this site has no checkLogin command."
    otto.say("Checking the login.")
    # It runs in this process, so that no browser stays open afterwards.
    terminal.keep_stdout_for_results()
    try:
        signed_in = is_signed_in(otto.settings, site, starts=False)
    except CommandError as error:
        otto.warn(f"checkLogin failed: {error.message}")
        return None, f"{unknown}, because the site's checkLogin command failed."
    if signed_in is None:
        return None, f"{unknown}, because checkLogin did not return `authenticated` as true or false."
    return signed_in, f"You are {'' if signed_in else 'not '}signed in to {site}."


def _find_target(given: str, settings: Settings) -> _Target:
    loading = {each["site"]: each["id"] for each in catalogue.descriptors(settings) if not each.get("error")}

    def home(site: str) -> str:
        return library_of(command_folders(settings)).command(site, loading[site]).site.home

    if given in loading:
        return _Target(home(given), given)
    if not any(mark in given for mark in ".:"):
        hint = did_you_mean(given, loading) or "Give its whole name, as in shop.example."
        raise usage_error(f'"{given}" is not the name of a site.', hint)
    url = web_address(given)
    address = urlsplit(url)
    # Another port is another application, especially on localhost.
    sites = [
        site
        for site in loading
        if is_in_domains(address.hostname, [site]) and urlsplit(home(site)).port == address.port
    ]
    return _Target(url, max(sites, key=len, default=None))
