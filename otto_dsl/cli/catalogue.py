"""The available commands, found without starting the service."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, cast

from otto_dsl.actions import command_list
from otto_dsl.core import envelope
from otto_dsl.core.settings import Settings
from otto_dsl.language.model.bundled import command_folders
from otto_dsl.language.model.descriptor import Descriptor
from otto_dsl.service import address, client

if TYPE_CHECKING:
    from otto_dsl.language.model.program import Command


def descriptors(settings: Settings, site: str | None = None) -> list[Descriptor]:
    # A running service may be `otto dev`, with a folder of its own.
    if settings.service and (channel := address.connect(settings.state)):
        channel.close()
        answer = client.call("command.list", {"site": site}, settings, starts=False)
        if not answer["error"] or answer["error"]["code"] != "service_busy":
            return list(envelope.value_of(answer)["commands"])
    return cast(list[Descriptor], command_list.descriptors(settings, command_folders(settings), site))


def load(settings: Settings, which: dict[str, str]) -> Command:
    """`which` is what `fast_path.which_command` returned."""
    from otto_dsl.actions.call import library_of

    library = library_of(command_folders(settings))
    if "file" in which:
        return library.file(Path(which["file"]))
    return library.command(which["site"], which["command"])
