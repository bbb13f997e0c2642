"""The tools that the MCP server offers: each site command, and the tab and content actions."""

import re
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from mcp import types

from otto_dsl.actions.action import Action
from otto_dsl.actions.registry import ACTIONS
from otto_dsl.core.messages import Payload
from otto_dsl.core.run_options import RunOptions
from otto_dsl.language.model.descriptor import Descriptor, describe_input
from otto_dsl.language.model.grammar import Schema
from otto_dsl.mcp.results import READ
from otto_dsl.runtime.inputs import input_schema

# MCP allows dots and 128 characters, but the models' own interfaces do not.
MAX_NAME_LENGTH = 64
_ACTIONS_OFFERED = "primitive."
# What models take as one image.
MAX_PICTURE_BYTES = 3_500_000


@dataclass
class Tool:
    declaration: types.Tool
    action: str
    payload_for: Callable[[Payload], Payload]


def tools_of(descriptors: list[Descriptor], allow_writes: bool) -> dict[str, Tool]:
    """Commands that do not load are left out."""
    tools = [_action_tool(ACTIONS[name]) for name in ACTIONS if name.startswith(_ACTIONS_OFFERED)]
    tools.append(_action_tool(READ))
    uses = Counter(map(_plain_name, descriptors))
    for descriptor in descriptors:
        name = _plain_name(descriptor)
        if uses[name] > 1 or len(name) > MAX_NAME_LENGTH:
            checksum = zlib.crc32(f"{descriptor['site']}/{descriptor['id']}".encode(errors="replace"))
            name = f"{name[: MAX_NAME_LENGTH - 9]}_{checksum:08x}"
        if "error" not in descriptor:
            tools.append(_command_tool(name, descriptor, allow_writes))
    return {tool.declaration.name: tool for tool in tools}


def _plain_name(descriptor: Descriptor) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", f"{descriptor['site']}__{descriptor['id']}")


def _action_tool(action: Action) -> Tool:
    declaration = types.Tool(
        name=action.name.removeprefix(_ACTIONS_OFFERED).replace(".", "_"),
        description=action.summary,
        input_schema=action.payload_schema(),
        annotations=types.ToolAnnotations(read_only_hint=action.read_only, destructive_hint=False),
    )
    defaults = {"maxBytes": MAX_PICTURE_BYTES} if "maxBytes" in action.fields else {}
    return Tool(declaration, action.name, lambda arguments: {**defaults, **arguments})


def _command_tool(name: str, descriptor: Descriptor, allow_writes: bool) -> Tool:
    site, command, writes = descriptor["site"], descriptor["id"], descriptor["commits"]
    notes = [f"{descriptor['description'].strip()} (Site: {site}.)"]
    if names := descriptor.get("inputAtLeastOneOf"):
        notes.append(f"Give at least one of: {', '.join(names)}.")
    if writes and not allow_writes:
        notes.append("It stops before it changes anything, since the server runs without --allow-writes.")
    declaration = types.Tool(
        name=name,
        title=descriptor.get("displayName"),
        description=" ".join(notes),
        input_schema=_portable_schema(descriptor),
        annotations=types.ToolAnnotations(
            read_only_hint=not (writes or descriptor["savesFiles"]), destructive_hint=writes
        ),
    )
    # Every command is a dry run, because a file may gain a commit after it was listed.
    fixed = RunOptions(site=site, command=command, dry_run=not allow_writes).payload()
    return Tool(declaration, "command.run", lambda arguments: {**fixed, "input": arguments})


def _portable_schema(descriptor: Descriptor) -> Schema:
    """Clients read `pattern` as JavaScript does, and some refuse a server for a list without `items`."""
    schema = input_schema(descriptor)
    for field in descriptor.get("inputFields") or ():
        described = schema["properties"][field["name"]]
        described.pop("pattern", None)
        if field.get("secret"):
            described.pop("default", None)
        if field["type"] == "array":
            described.setdefault("items", {})
        if about := describe_input(field):
            described["description"] = about
    return schema
