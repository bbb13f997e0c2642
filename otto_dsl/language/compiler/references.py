"""Checks what a command names outside itself: hooks, the inputs of other commands, and addresses."""

import re
from collections.abc import Callable, Collection

from otto_dsl.language.compiler.context import Reader, Reference
from otto_dsl.language.compiler.hook_signatures import HookFile, snake_case
from otto_dsl.language.model.program import Command, Site


def check_hook(reader: Reader, reference: Reference, hooks: HookFile | None) -> None:
    name = reference.step.main
    if hooks is None:
        hint = f"Put a hooks.py in the site's folder, with: def {name}(ctx): ..."
        reader.report(reference.place, "unknown_hook", f'The hook "{name}" needs a hooks.py', hint)
    elif name in hooks.functions:
        signature = hooks.functions[name]

        def spelled(key: str) -> str:
            return key if key in (signature.names or signature.required) else snake_case(key)

        _check_arguments(reader, reference, signature.names, signature.required, spelled)
    elif not hooks.problem:
        own = [each for each, signature in hooks.functions.items() if signature.names is not None]
        hint = reader.suggest(name, own, "It has")
        reader.report(reference.place, "unknown_hook", f'hooks.py has no function "{name}"', hint)


def check_call(reader: Reader, reference: Reference, callee: Command) -> None:
    if callee.input_fields is None:
        return
    types = {name: field["type"] for name, field in callee.inputs.items()}
    required = [
        field["name"]
        for field in callee.input_fields
        if not field.get("optional") and field.keys().isdisjoint(("default", "requiredWhen"))
    ]
    _check_arguments(reader, reference, types, required, str)
    # Only now is it known where text is wanted, and so where 1.10 stays "1.10".
    for key, node in (reference.arguments.value if reference.values and reference.arguments else {}).items():
        if types.get(key) == "string" and isinstance(reference.values[key], int | float):
            reference.values[key] = node.value


def _check_arguments(
    reader: Reader,
    reference: Reference,
    takes: Collection[str] | None,
    required: Collection[str],
    spelled: Callable[[str], str],
) -> None:
    arguments, name = reference.arguments, reference.step.main
    if arguments and not isinstance(arguments.value, dict):
        return
    keys = arguments.keys if arguments else {}
    unknown = [key for key in keys if takes is not None and spelled(key) not in takes]
    for key in unknown:
        hint = reader.suggest(key, takes or (), "It takes")
        reader.report(keys[key], "unknown_input", f'{name} has no input called "{key}"', hint)
    for key in [] if unknown else [key for key in required if key not in map(spelled, keys)]:
        hint = f"Give it under `with`, as {key}: ..."
        reader.report(reference.place, "missing_key", f'{name} needs the input "{key}"', hint)


def check_addresses(reader: Reader, site: Site) -> None:
    """Only a warning: the run itself refuses the address, and the step may never be reached."""
    for address, node in reader.addresses:
        found = re.match(r"https?://([\w.-]+)(?:[:/?#]|$)", address, re.IGNORECASE)
        if found and not site.has_host(found[1]):
            hint = f"A command stays on its site. If this host belongs to it, add `hosts: [{found[1]}]`."
            message = f"{found[1]} is not part of {site.name}"
            reader.warn(node, "site_mismatch", message, hint)
        elif re.match(r"(?i)(file|ftp|data|javascript|about|chrome|mailto):", address):
            hint = "Give an address that starts with https://, or a path of the site."
            reader.warn(node, "site_mismatch", "A command opens web pages only", hint)
