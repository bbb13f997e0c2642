"""The commands' descriptors, for listing, completion and MCP. None of them starts the service."""

from __future__ import annotations

from typing import Any

from otto_dsl import envelope
from otto_dsl.service import address, client
from otto_dsl.settings import Settings


def descriptors(settings: Settings, site: str | None = None) -> list[dict[str, Any]]:
    # A running service may be `otto dev`, with a folder of its own.
    if settings.service and (channel := address.connect(settings.state)):
        channel.close()
        answer = client.call("command.list", {"site": site}, settings, starts=False)
        if answer["ok"] or answer["error"]["code"] != "service_busy":
            return list(envelope.value_of(answer)["commands"])
    from otto_dsl.actions import listing

    return listing.descriptors(settings, settings.command_folders, site)
