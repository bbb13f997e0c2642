"""The steps of a command's text, as they are written. The text need not lint."""

from collections.abc import Iterator
from typing import NamedTuple

from otto_dsl.authoring.codegen.text_edits import DataPath, end_of
from otto_dsl.language.model.verb import Kind, Option, Verb
from otto_dsl.language.source.nodes import Node
from otto_dsl.steps.registry import VERBS


class Place(NamedTuple):
    """Before the step with this index, in a list of steps."""

    steps: DataPath
    position: int


class WrittenStep(NamedTuple):
    place: Place
    node: Node
    verb: Verb | None  # None if it has no known verb
    lines: range

    @property
    def path(self) -> DataPath:
        return (*self.place.steps, self.place.position)

    @property
    def after(self) -> Place:
        return self.place._replace(position=self.place.position + 1)


class InnerSteps(NamedTuple):
    path: DataPath
    key: str
    condition: Node | None = None  # of a branch


def steps_at(text: str, root: Node, path: DataPath) -> list[WrittenStep]:
    node: Node | None = root
    for part in path:
        is_there = node and (isinstance(node.value, list) if isinstance(part, int) else part in node.keys)
        node = node.value[part] if node and is_there else None
    items = node.value if node and isinstance(node.value, list) else []
    return [
        WrittenStep(
            Place(path, index),
            item,
            next((VERBS[key] for key in item.keys if key in VERBS), None),
            range(text.count("\n", 0, item.start) + 1, text.count("\n", 0, end_of(text, item)) + 2),
        )
        for index, item in enumerate(items)
    ]


def options_of(verb: Verb) -> dict[str, Option]:
    """The verb's own keys, with the main one first."""
    return {verb.name: verb.main, **verb.options}


def inner_steps(step: WrittenStep) -> Iterator[InnerSteps]:
    for key, option in options_of(step.verb).items() if step.verb else ():
        value = step.node.at(key)
        if option.kind is Kind.STEPS and (value or option.required):
            yield InnerSteps((*step.path, key), key)
        elif option.kind is Kind.BRANCHES and value and isinstance(value.value, list):
            for index, branch in enumerate(value.value):
                if branch.keys:
                    yield InnerSteps((*step.path, key, index, "do"), "when", branch.at("when"))
        elif option.kind in (Kind.PAGE_FIELDS, Kind.DATA_FIELDS) and value:
            for name in value.keys:
                if value.at(name, "do"):
                    yield InnerSteps((*step.path, key, name, "do"), name)


def all_steps(text: str, root: Node, path: DataPath = ("steps",)) -> Iterator[WrittenStep]:
    """In file order, inner ones too."""
    for step in steps_at(text, root, path):
        yield step
        for inner in inner_steps(step):
            yield from all_steps(text, root, inner.path)
