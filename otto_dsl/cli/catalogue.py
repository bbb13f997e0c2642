"""The commands that there are, found without starting the service."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from otto_dsl import envelope
from otto_dsl.service import address, client
from otto_dsl.settings import Settings

if TYPE_CHECKING:
    from otto_dsl.language.program import Command


def descriptors(settings: Settings, site: str | None = None) -> list[dict[str, Any]]:
    # A running service may be `otto dev`, with a folder of its own.
    if settings.service and (channel := address.connect(settings.state)):
        channel.close()
        answer = client.call("command.list", {"site": site}, settings, starts=False)
        if answer["ok"] or answer["error"]["code"] != "service_busy":
            return list(envelope.value_of(answer)["commands"])
    from otto_dsl.actions import listing

    return listing.descriptors(settings, settings.command_folders, site)


def load(settings: Settings, which: dict[str, str]) -> Command:
    """`which` is what `running.which_command` made of the line."""
    from pathlib import Path

    from otto_dsl.actions.call import library_of

    library = library_of(settings.command_folders)
    if "file" in which:
        return library.file(Path(which["file"]))
    return library.command(which["site"], which["command"])
