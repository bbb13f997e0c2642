"""The names that expressions see."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

# The command's own data, by name.
Names = Mapping[str, Any]


@dataclass
class Scope:
    """Saved values. Saving under a name that an outer scope has changes it there, so a loop can count."""

    fixed: Names
    outer: Scope | None = None
    # A private scope changes nothing outside it, so rows can run at once.
    is_private: bool = False
    saved: dict[str, object] = field(default_factory=dict)

    def beside(self, names: Names) -> Scope:
        """The same saved values, with more names in view."""
        return replace(self, fixed={**self.fixed, **names})

    def save(self, name: str, value: Any) -> None:
        scope: Scope | None = self
        while scope and name not in scope.saved and name not in scope.fixed:
            scope = None if scope.is_private else scope.outer
        (scope or self).saved[name] = value

    def lookup(self, name: str) -> Any:
        scope: Scope | None = self
        while scope:
            if name in scope.saved:
                return scope.saved[name]
            if name in scope.fixed:
                return scope.fixed[name]
            scope = scope.outer
        raise KeyError(name)


class VisibleNames(Names):
    """What one expression sees: a row's names, then the scope's, then `page`, which costs a round trip."""

    def __init__(self, row: Names, scope: Scope, page: Callable[[], Any]) -> None:
        self._row = row
        self._scope = scope
        self._page = page

    def __getitem__(self, name: str) -> Any:
        if name in self._row:
            return self._row[name]
        try:
            return self._scope.lookup(name)
        except KeyError:
            if name == "page":
                return self._page()
            raise

    def __iter__(self) -> Iterator[str]:
        return iter(self._row)

    def __len__(self) -> int:
        return len(self._row)

    def __bool__(self) -> bool:
        return True
