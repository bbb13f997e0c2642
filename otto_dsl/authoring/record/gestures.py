"""What the page says that a person did. See page/record/gestures.js and picker.js."""

from __future__ import annotations

from typing import Any, TypedDict


class PickedField(TypedDict):
    pick: str
    plan: dict[str, Any]  # how the page reads it, as a command would write that
    values: list[Any]  # in the first rows


class Gesture(TypedDict, total=False):
    """A target here is CSS or a mapping, as in a command."""

    verb: str
    document: str
    url: str
    framed: bool
    target: Any
    ref: str
    name: str  # what a person would call the element
    bySignIn: bool  # it is part of a sign-in form
    # Of a click or a key.
    key: str
    double: bool
    onField: bool
    inPager: bool
    mayBeText: bool
    leadsTo: str | None
    hover: Gesture | None
    # Of a field that has changed.
    value: Any
    secret: bool
    hidden: bool
    # Of a list in which columns were picked.
    fields: list[PickedField]
    count: int
    language: str
    next: Any
    nextName: str | None
