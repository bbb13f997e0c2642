import re

import pytest

from otto_dsl.authoring.codegen import text_edits as edits
from otto_dsl.authoring.editing import outline
from otto_dsl.language.model.bundled import COMMANDS
from otto_dsl.ui.model.sentences import sentence

BUNDLED = [file.read_text("utf-8") for file in sorted(COMMANDS.glob("*/*.yaml")) if file.stem != "site"]


def comments(text):
    return sorted(line.strip() for line in text.splitlines() if line.strip().startswith("#"))


def test_every_step_of_the_bundled_commands_can_be_edited_and_described():
    for text in BUNDLED:
        for step in outline.all_steps(text, edits.parse(text)):
            assert sentence(step)
            value = edits.written(text, step.node.value[step.verb.name])
            if not re.search(r"(?<!\S)[&*]\w", value):  # an anchor or an alias
                assert comments(edits.set_entry(text, step.path, step.verb.name, value)) == comments(text)
            added = edits.insert_items(text, *step.after, "- warn: a\n  name: b")
            assert edits.remove_item(added, *step.after) == text
            assert comments(edits.swap_items(added, *step.place)) == comments(text)
            if "retry" not in step.node.keys:
                assert (
                    edits.remove_entry(edits.set_entry(text, step.path, "retry", "2"), step.path, "retry")
                    == text
                )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("steps:", "steps:\n  - warn: a"),
        ("steps: []  # none\n", "steps:\n  - warn: a  # none\n"),
        ("steps: [{wait: 1s}]\n", "steps:\n  - warn: a\n  - {wait: 1s}\n"),
        ("steps:\n- wait: 1s", "steps:\n- warn: a\n- wait: 1s\n"),
        ("description: b\n", "description: b\nsteps:\n  - warn: a\n"),
    ],
)
def test_a_step_is_added_to_a_list_in_any_layout(before, after):
    assert edits.insert_items(before, ("steps",), 0, "- warn: a") == after


def test_keys_are_changed_inside_braces():
    text = "fields: {a: x, b: y}  # two\n"
    assert (
        edits.rename_keys(text, ("fields",), {"a": "b", "b": "c, d"}).replace('"', "'")
        == "fields: {b: x, 'c, d': y}  # two\n"
    )
    assert edits.remove_entry(text, ("fields",), "a") == "fields: {b: y}  # two\n"
    assert edits.set_entry(text, ("fields",), "c", "z") == "fields: {a: x, b: y, c: z}  # two\n"


def test_an_edit_that_would_also_change_an_alias_is_refused(fails):
    with fails("edit_not_possible"):
        edits.set_entry("steps:\n  - &first {wait: 1s}\n  - *first\n", ("steps", 0), "wait", "2s")
