"""Why a target cannot be used yet, and how to tell a person."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

from otto_dsl.errors import CommandError

Target = dict[str, Any]

_REASONS = {
    "hidden": "{target} is on the page, but hidden.",
    "visible": "{target} is still visible.",
    "disabled": "{target} is disabled.",
    "readonly": "{target} is read-only.",
    "moving": "{target} never stopped moving.",
    "outside": "{target} is outside the window, and scrolling does not bring it in.",
    "covered": "{target} is covered by {by}.",
    "unfocused": "{target} does not take the keyboard.",
    "unsuitable": "{target} is {what}, which is not the kind of field that this step works on.",
    "no option": '{target} has no option "{what}". It offers {by}.',
    "stopped": "{target} changed or was covered each time that otto reached for it.",
}

_HINTS = {
    "hidden": "Add the step that makes it show, such as opening its menu.",
    "visible": "Give the step a longer `timeout` if the page is just slow.",
    "disabled": "The page may need something else to be filled in first.",
    "covered": "Add a step that closes what covers it, with `optional: true` if it is not always there.",
    "no option": "Write the option as the list shows it.",
}


class NotYet(Exception):
    """Raised by an attempt that `Page.wait` should make again.

    `error` is what to report if time runs out first; a function is called only then. The next attempt
    comes when the page changes (the frame's page, given its `context`), or after `look_again_in` seconds.
    """

    def __init__(
        self,
        error: CommandError | Callable[[], CommandError],
        look_again_in: float | None = None,
        context: str | None = None,
    ) -> None:
        self._error = error
        self.look_again_in = look_again_in
        self.context = context

    def error(self) -> CommandError:
        return self._error() if callable(self._error) else self._error


def show(target: Any) -> str:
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


def _show_part(value: Any) -> str:
    if isinstance(value, dict) and value.keys() == {"css"}:
        value = value["css"]
    if isinstance(value, str) and not re.fullmatch(r"[\w.][^,:#\[\]{}\n]*", value):
        return json.dumps(value, ensure_ascii=False)
    return show(value)


def in_the_way(target: Target, obstacle: dict[str, str]) -> CommandError:
    problem = obstacle["problem"]
    subject = "The saved element" if "ref" in target else f"The target {show(target)}"
    details = {"reason": problem} | ({"coveredBy": obstacle["by"]} if problem == "covered" else {})
    message = _REASONS[problem].format(target=subject, **obstacle)
    return CommandError("target_not_found", message, hint=_HINTS.get(problem), details=details)


def nothing_matched(target: Target, nearest: dict[str, Any]) -> CommandError:
    part, candidates = nearest["part"], nearest["candidates"]
    details = {"reason": "missing", "candidates": candidates}
    if "ref" in part:
        return CommandError(
            "target_not_found",
            "The saved element is no longer on the page.",
            hint="The page has changed since it was saved. Name it by a target instead.",
            details=details,
        )
    message = f"Nothing on the page matches {show(part)}"
    if part != target:
        message += ", which the target's `in` names"
    if "without" in nearest:
        message += f", though {nearest['count']} would without `{nearest['without']}`"
    hint = f"Nearest: {_listing(candidates)}." if candidates else None
    return CommandError("target_not_found", f"{message}.", hint=hint, details=details)


def ambiguous(target: Target, listing: dict[str, Any]) -> CommandError:
    return CommandError(
        "ambiguous_target",
        f"{listing['count']} elements match {show(target)}, and otto will not guess which one you mean.",
        hint=f"Add `nth` or `in`, or write one of these: {_listing(listing['matches'])}.",
        details=listing,
    )


def _listing(candidates: list[dict[str, Any]]) -> str:
    return "; ".join(f"{show(each['target'])} for {each['element']}" for each in candidates)
