"""One recorded step, while it can still be changed."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any, TypedDict

_ids = itertools.count(1)


class Column(TypedDict):
    name: str
    document: str
    pick: str
    plan: dict[str, Any]  # how the page reads it, as a command would write that
    values: list[Any]  # in the first rows


class Gesture(TypedDict, total=False):
    """What the page says that a person did. A target is CSS or a mapping, as in a command."""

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
    fields: list[Column]
    count: int
    language: str
    next: Any
    nextName: str | None


@dataclass(eq=False)
class RecordedStep:
    verb: str
    main: Any
    options: dict[str, Any] = field(default_factory=dict)
    gesture: Gesture = field(default_factory=Gesture)
    input_name: str | None = None
    commit: bool = False
    # Known to have changed nothing: it followed a link, or sent a form as a GET.
    only_reads: bool = False
    columns: list[Column] = field(default_factory=list)
    # For extract: follow the next link or, without one, scroll.
    whole_list: bool = False
    id: int = field(default_factory=lambda: next(_ids))

    @property
    def words(self) -> str:
        """What a person would call the element."""
        return str(self.gesture.get("name") or "")

    @property
    def acts(self) -> bool:
        return self.verb in ("click", "press", "upload")

    @property
    def takes_text(self) -> bool:
        return self.verb in ("fill", "select", "upload") and not isinstance(self.options["with"], list)

    def is_on(self, gesture: Gesture) -> bool:
        """Whether the gesture is on this step's element, or on the copy that the page drew in its place."""
        own = self.gesture
        same_target = own.get("document") == gesture["document"] and own.get("target") == gesture.get(
            "target"
        )
        return "ref" in own and (own["ref"] == gesture.get("ref") or same_target)

    def describe(self) -> str:
        words = f"“{self.words}”" if self.words else "the element"
        value = self.options.get("with")
        match self.verb:
            case "navigate":
                return {"back": "Go back", "reload": "Reload"}.get(self.main, f"Open {self.main}")
            case "fill" | "select" if value is not None:
                return f"{'Type' if self.verb == 'fill' else 'Choose'} “{value}” in {words}"
            case "check" if value is False:
                return f"Clear {words}"
            case "press":
                return f"Press {self.main}"
            case "extract":
                return f"Read {', '.join(column['name'] for column in self.columns)}"
        return f"{self.verb.capitalize()} {words}"


def as_name(words: str, fallback: str, taken: Container[str] = ()) -> str:
    """A free name that an expression can use: "First name" gives firstName."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", words) if not unicodedata.combining(each))
    first, *rest = re.findall(r"[A-Za-z][A-Za-z0-9_]*", plain)[:3] or [fallback]
    name = (first.lower() if first.isupper() else first[0].lower() + first[1:]) + "".join(
        map(str.title, rest)
    )
    numbered = (f"{name}{number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)
