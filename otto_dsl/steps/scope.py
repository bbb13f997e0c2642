"""The names that expressions see."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

# The command's own data, by name.
Names = Mapping[str, Any]


class Scope:
    """Saved values. Saving under a name that an outer scope has changes it there, so a loop can count."""

    def __init__(self, fixed: Names, outer: Scope | None = None, saved: dict[str, Any] | None = None) -> None:
        self._fixed = fixed
        self._outer = outer
        self._saved = {} if saved is None else saved
        self._private = False

    def inner(self, names: Names, *, private: bool) -> Scope:
        """A row's scope. A private one changes nothing outside, so rows can run at once."""
        scope = Scope(names, self)
        scope._private = private
        return scope

    def beside(self, names: Names) -> Scope:
        """The same saved values, with more names in view."""
        scope = Scope({**self._fixed, **names}, self._outer, self._saved)
        scope._private = self._private
        return scope

    def save(self, name: str, value: Any) -> None:
        scope: Scope | None = self
        while scope and name not in scope._saved and name not in scope._fixed:
            scope = None if scope._private else scope._outer
        (scope or self)._saved[name] = value

    def lookup(self, name: str) -> Any:
        scope: Scope | None = self
        while scope:
            if name in scope._saved:
                return scope._saved[name]
            if name in scope._fixed:
                return scope._fixed[name]
            scope = scope._outer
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
