"""Hiding the password of an address such as https://name:password@host/."""

import re
from typing import Any

REDACTED = "[redacted]"

# People paste passwords without encoding them, so one may hold "@", "/", "#" or a space. Digits that end
# the host are a port. A long name with no password after it is a token.
_CREDENTIALS = re.compile(
    r"://(?:(?P<name>[^\s/:?#\[]*+:)(?!\d*(?:[/?#\s\"']|[.,:;]\s))(?:[^\s/?#]+|[^\n@]{1,200})|[\w-]{16,}+)@"
)


def hide_passwords(value: Any) -> Any:
    """Text, or plain data with text in it."""
    if isinstance(value, dict):
        return {key: hide_passwords(child) for key, child in value.items()}
    if isinstance(value, list):
        return list(map(hide_passwords, value))
    if isinstance(value, str) and "@" in value:
        return _CREDENTIALS.sub(rf"://\g<name>{REDACTED}@", value)
    return value


def shown_address(address: str) -> str:
    """For text that was given as an address, which may lack its scheme."""
    if "://" in address or address.lower().startswith("mailto:"):
        return str(hide_passwords(address))
    slashes = "//" if address.startswith("//") else ""
    return slashes + str(hide_passwords(f"://{address.removeprefix(slashes)}")).removeprefix("://")
