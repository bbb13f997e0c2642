"""Addresses that a command may visit or request."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import SplitResult, quote, unquote_plus, urlencode, urljoin, urlsplit

from otto_dsl.core.errors import CommandError
from otto_dsl.core.url_passwords import shown_address
from otto_dsl.language.values.conversions import to_text
from otto_dsl.steps.run import Run


def site_url(run: Run, address: Any, query: Mapping[str, Any] | None = None) -> str:
    """`address` made absolute and given `query`. Anything off the command's site is refused."""
    site = run.command.site
    if not isinstance(address, str) or not address.strip():
        raise CommandError(
            "invalid_url", f"The address is {to_text(address) or 'empty'}, which is not a URL."
        )
    address = address.strip()
    try:
        parts = _absolute(run, address)
        _ = parts.port  # raises when the port is not a number
    except ValueError as error:
        raise CommandError("invalid_url", f'"{shown_address(address)}" is not a valid address.') from error
    # A browser reads "\" as "/", so it could see another host here than we do.
    disguised = "\\" in parts.netloc or "@" in parts.netloc
    if parts.scheme not in ("http", "https") or disguised or not site.has_host(parts.hostname):
        raise _off_site(shown_address(address), site.name, has_name="@" in parts.netloc)
    return with_query(parts.geturl(), query)


def _off_site(address: str, site: str, has_name: bool) -> CommandError:
    fault, hint = (
        ("has a name or a password in it", "Leave out the part up to the @, and sign in with `otto login`.")
        if has_name
        else (
            f"is not a page of {site}",
            "A command stays on its site. If this host is part of it, add it to `hosts` in site.yaml.",
        )
    )
    return CommandError(
        "site_mismatch", f"{address} {fault}.", hint=hint, details={"url": address, "site": site}
    )


def _absolute(run: Run, address: str) -> SplitResult:
    if "://" not in address and run.command.site.has_host(address.split("/")[0].split(":")[0]):
        return urlsplit(f"{urlsplit(run.command.site.home).scheme}://{address}")
    parts = urlsplit(address)
    return parts if parts.scheme else urlsplit(urljoin(run.browser.url(), address))


def with_query(url: str, query: Mapping[str, Any] | None) -> str:
    """Set query values, leaving the URL's other values exactly as they are written."""
    given = {name: value for name, value in (query or {}).items() if value is not None}
    if not given:
        return url
    parts = urlsplit(url)
    kept = [pair for pair in parts.query.split("&") if pair and unquote_plus(pair.split("=")[0]) not in given]
    return parts._replace(query="&".join(filter(None, [*kept, encoded(given)]))).geturl()


def encoded(values: Mapping[str, Any]) -> str:
    """Form encoding. A list repeats its name, and nulls are left out."""
    pairs = [
        (name, to_text(each))
        for name, value in values.items()
        for each in (value if isinstance(value, list) else [value])
        if each is not None
    ]
    return urlencode(pairs, quote_via=quote, errors="replace")
