"""Calling the page runtime's functions: arguments in, results and failures out."""

from __future__ import annotations

import base64
import json
import re
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from otto_dsl.browser import linker
from otto_dsl.browser.connection import Json, Refused
from otto_dsl.browser.window import CLOSED, Window
from otto_dsl.deadline import Deadline
from otto_dsl.errors import CommandError

_DOCUMENT_GONE = re.compile(
    "navigated or closed|context was destroyed|Cannot find context|Promise was collected|Internal assertion"
    "|No frame for given id|no such (frame|node|handle)|Session with given id not found"
)
_ESCAPE = re.compile(r"(\\\\)|\\ud[89a-f][0-9a-f]{2}")
_WITH_SHADOW_ROOTS = {"includeShadowTree": "all", "maxDomDepth": 0}


class DocumentChanged(CommandError):
    """A navigation cut a call off. The call may or may not have had its effect."""

    def __init__(self) -> None:
        super().__init__("page_changed", "The page was replaced by another in the middle of a step.")


class Handle(NamedTuple):
    """A node, as an argument."""

    shared_id: str


class Channel(NamedTuple):
    """As an argument: a function whose calls arrive as `script.message` events."""

    name: str


def call(window: Window, context: str, function: str, arguments: Sequence[Any], deadline: Deadline) -> Any:
    return _decoded(_in_sandbox(window, context, "answer", function, arguments, deadline)["value"])


def call_for_handle(
    window: Window, context: str, function: str, arguments: Sequence[Any], deadline: Deadline
) -> Json:
    """The function's value as BiDi gives it."""
    answer = _in_sandbox(window, context, "answerRaw", function, arguments, deadline)
    if answer["type"] == "string":
        _decoded(answer["value"])
    return dict(answer["value"][0])


def call_in_page_world(
    window: Window, context: str, function: str, arguments: Sequence[Any], deadline: Deadline, more: str = ""
) -> Any:
    """`more` is the source of one last argument."""
    declaration = declaration_of(function, in_page_world=True, more=more)
    return _decoded(_run(window, {"context": context}, declaration, arguments, deadline)["value"])


def declaration_of(function: str, *, in_page_world: bool, more: str = "") -> str:
    """A function that carries the modules with it, for a realm that has no runtime yet."""
    if in_page_world:
        return _declaration("answer", function, linker.private_loader(function.partition(".")[0]), more=more)
    return _declaration("answer", function, linker.LOADER, first=linker.installer())


def _declaration(entry: str, function: str, loader: str, first: str = "", more: str = "") -> str:
    return (
        f"(...given) => {{ {first} const $load = {loader}; if (typeof $load === 'function') "
        f"return $load('calling').{entry}($load, {json.dumps(function)}, [...given, {more}]); }}"
    )


def _in_sandbox(
    window: Window, context: str, entry: str, function: str, arguments: Sequence[Any], deadline: Deadline
) -> Json:
    target = {"context": context, "sandbox": linker.SANDBOX}
    answer = _run(window, target, _declaration(entry, function, linker.LOADER), arguments, deadline)
    if answer["type"] != "undefined":
        return answer
    installing = _declaration(entry, function, linker.LOADER, first=linker.installer())
    return _run(window, target, installing, arguments, deadline)


def _run(
    window: Window, target: Json, declaration: str, arguments: Sequence[Any], deadline: Deadline
) -> Json:
    command = {
        "functionDeclaration": declaration,
        "arguments": list(map(encoded, arguments)),
        "target": target,
        "awaitPromise": True,
        "serializationOptions": _WITH_SHADOW_ROOTS,
    }
    try:
        outcome = window.send("script.callFunction", command, deadline, "waiting for the page to answer")
    except Refused as refusal:
        if refusal.kind == "no such frame" and target["context"] == window.context:
            raise CommandError(*CLOSED) from refusal
        if _DOCUMENT_GONE.search(f"{refusal.kind} {refusal.text}"):
            raise DocumentChanged from refusal
        raise
    if outcome["type"] == "exception":
        raise CommandError("script_failed", f"The script failed: {outcome['exceptionDetails']['text']}")
    return dict(outcome["result"])


def encoded(argument: Any) -> Json:
    if isinstance(argument, Handle):
        return {"sharedId": argument.shared_id}
    if isinstance(argument, Channel):
        return {"type": "channel", "value": {"channel": argument.name}}
    return {"type": "string", "value": json.dumps(argument, separators=(",", ":"))}


def parse(text: str) -> Any:
    """JSON from the page. Half of a surrogate pair, which no file or terminal takes, becomes U+FFFD."""
    if "\\ud" in text:
        text = _ESCAPE.sub(lambda found: found[1] or "\ufffd", text)
    return json.loads(text)


def _decoded(text: str) -> Any:
    answer = parse(text if text.startswith("{") else zlib.decompress(base64.b64decode(text)).decode())
    if failure := answer.get("failure"):
        raise CommandError(failure["code"], failure["message"], details=failure.get("details"))
    return answer.get("value")
