"""The parts of docs/reference/sites.md that are made from the commands' own metadata."""

import json
import re
from typing import Any

from otto_dsl.language.library.library import Library
from otto_dsl.language.model.bundled import COMMANDS, SCHEMAS
from otto_dsl.steps.registry import VERBS
from scripts.markdown import table

_GENERATED = re.compile(r"(<!-- generated: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def filled_in(page: str) -> str:
    """The page with its generated parts up to date. Each marker names a site, or `entities`."""
    return _GENERATED.sub(_section, page)


def _section(marked: re.Match[str]) -> str:
    if marked[2] == "entities":
        parts = [
            _entity(json.loads(file.read_bytes())) for file in sorted(SCHEMAS.glob("entities/*.schema.json"))
        ]
    else:
        parts = [_command(descriptor) for descriptor in Library([COMMANDS], VERBS).descriptors(marked[2])]
    return marked[1] + "\n".join(parts) + marked[3]


def _command(descriptor: dict[str, Any]) -> str:
    facts = [descriptor["description"]]
    if descriptor.get("requiresAuth"):
        facts.append("You must be signed in.")
    if names := descriptor.get("inputAtLeastOneOf"):
        facts.append(f"Give {' or '.join(f'`{name}`' for name in names)}.")
    for key, kind in (descriptor.get("returns") or {}).items():
        facts.append(f"`{key}` holds [{kind}](#{kind.replace('.', '')}).")
    if policy := descriptor.get("timeoutPolicy"):
        facts.append(f"Time limit: {_time_limit(policy)}.")
    lines = [f"#### {descriptor['site']} {descriptor['id']}", "", " ".join(facts)]
    if fields := descriptor.get("inputFields"):
        lines += ["", table(("input", "values", "default", "meaning"), map(_input, fields))]
    return "\n".join(lines) + "\n"


def _time_limit(policy: dict[str, Any]) -> str:
    if not (scaling := policy.get("scaling")):
        return f"{policy['defaultMs'] / 1000:g} s"
    base, each, most = (scaling[key] / 1000 for key in ("baseMs", "perUnitMs", "maxMs"))
    return f"{base:g} s and {each:g} s for each of `{scaling['inputField']}`, {most:g} s at most"


def _input(field: dict[str, Any]) -> tuple[str, ...]:
    values = ", ".join(field.get("enum", ())) or field["type"]
    if "clamp" in field:
        values = "{} to {}".format(*field["clamp"])
    if "default" in field:
        default = json.dumps(field["default"]).strip('"')
    elif "requiredWhen" in field:
        default = f"required if `{field['requiredWhen'].strip('${} ').removeprefix('input.')}`"
    else:
        default = "optional" if field.get("optional") else "required"
    return f"`{field['name']}`", values, default, field["description"]


def _entity(schema: dict[str, Any]) -> str:
    described = {name: field for name, field in schema["properties"].items() if "description" in field}
    fields = table(
        ("field", "meaning"), ((f"`{name}`", each["description"]) for name, each in described.items())
    )
    return f"### {schema['title']}\n\n{schema['description']}\n\n{fields}\n"
