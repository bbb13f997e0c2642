"""`otto login`."""

from __future__ import annotations

import click

from otto_dsl.actions.call import library_of, web_address
from otto_dsl.cli import catalogue, suggestions
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.errors import did_you_mean
from otto_dsl.service.starting import stop_service
from otto_dsl.settings import Settings


@click.command()
@click.argument("site", shell_complete=suggestions.sites)
@click.pass_obj
def command(otto: Invocation, site: str) -> None:
    """Open SITE, a name or a URL, in otto's browser. Sign in there yourself, then close the window.

    otto does not drive this window and never sees your password. The login is kept for later commands.
    """
    from otto_dsl.browser.login import require_display, sign_in

    url = _home_of(site, otto.settings)
    require_display(otto.settings.launch_options)
    # Only one browser can have the profile.
    stop_service(otto.settings, only_if_idle=True)
    otto.say(f"Opening {url}. Sign in, then close the browser's window.")
    sign_in(otto.settings.launch_options, url)
    value = {"site": site, "url": url, "profile": otto.settings.profile}
    otto.finish(
        value, lambda _: "The browser has closed. If you signed in, otto's commands now use that login."
    )


def _home_of(site: str, settings: Settings) -> str:
    loading = {each["site"]: each["id"] for each in catalogue.descriptors(settings) if not each.get("error")}
    if site in loading:
        return library_of(settings.command_folders).command(site, loading[site]).site.home
    if not any(mark in site for mark in ".:"):
        hint = did_you_mean(site, loading) or "Give its whole name, as in shop.example."
        raise usage_error(f'"{site}" is not the name of a site.', hint)
    return web_address(site)
