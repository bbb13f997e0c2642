"""One recorded step, while it can still be changed."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Container
from dataclasses import asdict, dataclass, field
from typing import Any

_ids = itertools.count(1)


@dataclass
class Column:
    name: str
    document: str
    pick: str
    plan: dict[str, Any]  # how the page reads it
    values: list[Any]  # in the first rows


@dataclass(eq=False)
class Entry:
    verb: str
    main: Any
    options: dict[str, Any] = field(default_factory=dict)
    # What the page said of the gesture: `ref`, `name`, `document`, `url` and so on.
    gesture: dict[str, Any] = field(default_factory=dict)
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

    def is_on(self, gesture: dict[str, Any]) -> bool:
        """Whether the gesture is on this step's element, or on the twin that the page drew in its place."""
        own = self.gesture
        same_target = own.get("document") == gesture["document"] and own.get("target") == gesture.get(
            "target"
        )
        return "ref" in own and (own["ref"] == gesture.get("ref") or same_target)

    def draft(self) -> dict[str, Any]:
        return {
            "verb": self.verb,
            "main": self.main,
            "options": self.options,
            "words": self.words,
            "input": self.input_name,
            "secret": self.gesture.get("secret", False),
            "acts": self.acts,
            "commit": self.commit,
            "onlyReads": self.only_reads,
            "columns": list(map(asdict, self.columns)),
            "count": self.gesture.get("count"),
            "next": self.gesture.get("next"),
            "language": self.gesture.get("language"),
            "wholeList": self.whole_list,
        }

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
                return f"Read {', '.join(column.name for column in self.columns)}"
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
