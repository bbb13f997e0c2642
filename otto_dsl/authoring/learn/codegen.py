"""The command that `otto learn` writes."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.language.model.program import Site

_TABS = 4
_LIMIT = {
    "name": "limit",
    "type": "number",
    "optional": True,
    "min": 1,
    "description": "The most rows to give.",
}


def command_for(url: str, page: dict[str, Any], found: dict[str, Any]) -> dict[str, Any]:
    """`page` has the title and address of what `url` led to, and `found` is one of its lists."""
    site = yaml_writer.site_of(url)
    goes_on = bool(found["next"] or found["scroll"])
    fields = _written(found["fields"])
    if "details" in found:
        link = found["link"]["name"]
        fields |= _from_own_page(found["details"], link, "default" in found["fields"][link])
    step = {
        "extract": yaml_writer.target(found["target"]),
        "fields": fields,
        "parallel": "details" in found and _TABS,
        "next": yaml_writer.target(found["next"]),
        "scroll": found["scroll"],
        "limit": goes_on and yaml_writer.expression("input.limit"),
        "as": "rows",
    }
    moved = not Site(site, url).has_host(urlsplit(page["url"]).hostname)
    command = {
        "description": f"{_listed(list(found['rows'][0]))} from {page['title'] or site}.",
        "site": site,
        "hosts": moved and [yaml_writer.site_of(page["url"])],
        "locale": found["locale"],
        "readOnly": goes_on or bool(found["dismiss"]),
        "inputFields": goes_on and [_LIMIT],
        "steps": [
            {"navigate": url},
            *_past_banner(found["dismiss"]),
            _given(step),
            {"return": {"rows": yaml_writer.expression("rows")}},
        ],
    }
    return _given(command)


def file_name_for(url: str) -> str:
    """The last word of the address, or else the site's name."""
    words = [part.partition(".")[0] for part in urlsplit(url).path.split("/") if part[:1].isalpha()]
    return words[-1] if words else yaml_writer.site_of(url)


def _past_banner(button: Any) -> list[dict[str, Any]]:
    """Once answered, a banner seldom comes again."""
    name = "Close the banner that covers the list"
    return (
        [{"click": yaml_writer.target(button), "name": name, "optional": True, "timeout": "2s"}]
        if button
        else []
    )


def _written(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: yaml_writer.target(field) if field else {"css": ":scope"} for name, field in fields.items()}


def _from_own_page(details: dict[str, Any], link: str, may_lack_link: bool) -> dict[str, Any]:
    """Fields that open each row's link once, and take their values from that page."""
    fields = {name: field | {"default": None} for name, field in details["fields"].items()}
    # The first value stays required, so that a changed page is an error and not a column of blanks.
    fields |= dict([next(iter(details["fields"].items()))])
    address = yaml_writer.expression(_key_of("item", link))
    guard = {"if": address} if may_lack_link else {}
    steps = [
        {"navigate": address, **guard},
        {"extract": yaml_writer.target(details["target"]), **guard, "one": True, "fields": _written(fields)},
    ]
    return {"_details": {"do": steps}} | {
        name: yaml_writer.expression(_key_of("_details", name)) for name in fields
    }


def _key_of(data: str, key: str) -> str:
    return (
        f"{data}.{key}"
        if key.isascii() and key.isidentifier()
        else f"{data}[{yaml_writer.string_literal(key)}]"
    )


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}


def _listed(names: list[str]) -> str:
    words = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    return f"The {words}"
