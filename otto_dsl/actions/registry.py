"""The table of actions. A module exports `ACTIONS: list[Action]`, and is imported when one is first used."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from otto_dsl.actions.action import Action


class ActionTable(Mapping[str, Action]):
    """`modules` gives the module for each start of an action's name."""

    def __init__(self, modules: Mapping[str, str]) -> None:
        self._modules = modules

    def __getitem__(self, name: str) -> Action:
        for family, module in self._modules.items():
            if f"{name}.".startswith(f"{family}."):
                return _actions_of(module)[name]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for module in self._modules.values() for name in _actions_of(module))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _actions_of(module: str) -> dict[str, Action]:
    return {action.name: action for action in import_module(f"otto_dsl.{module}").ACTIONS}


ACTIONS = ActionTable(
    {
        "primitive.tab": "actions.tabs",
        "primitive.dom": "actions.content",
        "primitive.page": "actions.screenshots",
        "command": "actions.commands",
        "listener": "actions.listeners",
        "login": "actions.basic_sign_in",
        "control": "actions.control",
    }
)
