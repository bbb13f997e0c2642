"""What otto needs of a browser, and the error for each thing that is missing."""

import re

from otto_dsl.core.errors import CommandError

# Older versions lack WebDriver BiDi commands that otto sends. The oldest that has been tried is 150.
MIN_VERSION = 143

_OTHER_VERSION = re.compile(
    r"only supports \w+ version (?P<driver>\d+)(\s+Current browser version is (?P<browser>\d+))?"
)
# What the browser, or the driver, says under each policy.
_POLICIES = {
    "RemoteDebuggingAllowed": "remote debugging is disallowed by the system admin",
    "DeveloperToolsAvailability": '"message":"Not allowed"',
}


class WrongDriver(CommandError):
    """The driver is for another version of the browser, as it is after Chrome has updated itself."""

    def __init__(self, message: str) -> None:
        super().__init__("browser_not_found", message)


def check_version(version: str) -> None:
    major = version.partition(".")[0]
    if major.isdecimal() and int(major) < MIN_VERSION:
        raise CommandError(
            "browser_too_old",
            f"The browser has version {major}, but otto needs {MIN_VERSION} or newer.",
            hint="Update it. In Chrome, open Help > About Google Chrome. Or set OTTO_BROWSER to a newer one.",
        )


def forbidding_policy(said: str) -> str | None:
    return next((policy for policy, sign in _POLICIES.items() if sign in said), None)


def check_policies(said: str) -> None:
    """`said` is what the driver or the browser gave as the reason for a failed start."""
    if policy := forbidding_policy(said):
        raise CommandError(
            "browser_forbidden",
            f"The browser policy {policy} forbids DevTools, which otto needs to control the browser.",
            hint="Ask your administrator to allow it. The page chrome://policy lists the policies in force.",
            details={"policy": policy},
        )


def check_driver(said: str) -> None:
    if versions := _OTHER_VERSION.search(said):
        check_version(versions["browser"] or "")
        browser = f"version {versions['browser']}" if versions["browser"] else "another version"
        raise WrongDriver(f"The driver is for version {versions['driver']}, but the browser has {browser}.")
