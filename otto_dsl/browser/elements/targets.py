"""Targets and conditions as the page runtime takes them. See page/locate/targets.js."""

from __future__ import annotations

import json
import re
from typing import TypedDict

Texts = str | list[str]  # a list gives alternatives

Target = TypedDict(
    "Target",
    {
        "css": str,
        "xpath": str,
        "ref": str,  # a saved element
        "text": Texts,
        "contains": Texts,
        "matches": str,
        "role": str,
        "name": Texts,
        "label": Texts,
        "placeholder": Texts,
        "testId": Texts,
        "in": "Target",
        "has": "Target",
        "hasNot": "Target",
        "frame": "Target",
        "nth": int,
        "anyOf": "list[Target]",
    },
    total=False,
)


class Condition(TypedDict, total=False):
    """Either a `target` in a `state`, which is "visible" by default, or a pattern for the `url`."""

    target: Target
    state: str
    url: str


def in_frame(target: Target, frame: Target | None) -> Target:
    """The same target in another frame, or in none."""
    moved = target.copy()
    moved.pop("frame", None)
    return moved | {"frame": frame} if frame else moved


def show(target: object) -> str:
    """A target as a command would write it."""
    if isinstance(target, list):
        return f"[{', '.join(map(_show_part, target))}]"
    if not isinstance(target, dict):
        return str(target)
    if "ref" in target:
        return "the saved element"
    if target.keys() == {"css"}:
        return str(target["css"])
    return f"{{{', '.join(f'{key}: {_show_part(value)}' for key, value in target.items())}}}"


def _show_part(value: object) -> str:
    if isinstance(value, dict) and value.keys() == {"css"}:
        value = value["css"]
    if isinstance(value, str) and not re.fullmatch(r"[\w.][^,:#\[\]{}\n]*", value):
        return json.dumps(value, ensure_ascii=False)
    return show(value)
