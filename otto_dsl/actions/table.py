"""The table of actions. A module exports `ACTIONS: list[Action]`, and is imported when one is first used."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from importlib import import_module

from otto_dsl.actions.action import Action

# By the start of the actions' names.
_MODULES = {
    "primitive.tab": "tabs",
    "primitive.dom": "content",
    "primitive.page": "screenshots",
    "command": "commands",
    "listener": "listeners",
    "control": "control",
}
# The service's half of an authoring tool, which is no contract and so is not listed.
_UNLISTED = {"learn": "learn", "record": "record", "repair": "repair"}


class _Table(Mapping[str, Action]):
    def __getitem__(self, name: str) -> Action:
        for family, module in (_MODULES | _UNLISTED).items():
            if f"{name}.".startswith(f"{family}."):
                return _actions_of(module)[name]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for module in _MODULES.values() for name in _actions_of(module))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _actions_of(module: str) -> dict[str, Action]:
    return {action.name: action for action in import_module(f"otto_dsl.actions.{module}").ACTIONS}


ACTIONS: Mapping[str, Action] = _Table()
