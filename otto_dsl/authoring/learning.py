"""The command that `otto learn` writes."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

from otto_dsl.authoring import writing
from otto_dsl.language.program import Site

_LIMIT = {
    "name": "limit",
    "type": "number",
    "optional": True,
    "min": 1,
    "description": "The most rows to give.",
}


def command_for(url: str, page: dict[str, Any], found: dict[str, Any]) -> dict[str, Any]:
    """`page` has the title and address of what `url` led to, and `found` is one of its lists."""
    site = writing.site_of(url)
    goes_on = bool(found["next"] or found["scroll"])
    step = {
        "extract": writing.target(found["target"]),
        "fields": {
            name: writing.target(field) if field else {"css": ":scope"}
            for name, field in found["fields"].items()
        },
        "next": writing.target(found["next"]),
        "scroll": found["scroll"],
        "limit": goes_on and writing.expression("input.limit"),
        "as": "rows",
    }
    moved = not Site(site, url).has_host(urlsplit(page["url"]).hostname)
    command = {
        "description": f"{_listed(list(found['fields']))} from {page['title'] or site}.",
        "site": site,
        "hosts": moved and [writing.site_of(page["url"])],
        "locale": found["locale"],
        "inputFields": goes_on and [_LIMIT],
        "steps": [{"navigate": url}, _given(step), {"return": {"rows": writing.expression("rows")}}],
    }
    return _given(command)


def file_name_for(url: str) -> str:
    """The last word of the address, or else the site's name."""
    words = [part.partition(".")[0] for part in urlsplit(url).path.split("/") if part[:1].isalpha()]
    return words[-1] if words else writing.site_of(url)


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}


def _listed(names: list[str]) -> str:
    words = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    return f"The {words}"
