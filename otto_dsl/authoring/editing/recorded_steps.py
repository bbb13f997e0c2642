"""Putting the steps of a new recording into an existing command."""

from otto_dsl.authoring.codegen import text_edits
from otto_dsl.authoring.editing import outline
from otto_dsl.authoring.editing.outline import Place

_INPUTS = ("inputFields",)


def with_recorded_steps(text: str, place: Place, recorded: str, *, replaces: bool) -> str:
    """`recorded` is a whole command. Its first step opens the page, and its last gives the result."""
    root = text_edits.parse(recorded)
    steps = outline.steps_at(recorded, root, ("steps",))[1:-1]
    items = "\n".join(text_edits.as_item(recorded, step.node) for step in steps)
    if replaces:
        saved_as = text_edits.node_at(text_edits.parse(text), (*place.steps, place.position)).at("as")
        text = text_edits.remove_item(text, *place)
        # Later steps go on using the name.
        if saved_as:
            items = text_edits.set_entry(items, (len(steps) - 1,), "as", saved_as.value)
    text = text_edits.insert_items(text, *place, items)
    for field in outline.steps_at(recorded, root, _INPUTS):
        declared = [each.node.data() for each in outline.steps_at(text, text_edits.parse(text), _INPUTS)]
        if field.node.data()["name"] not in [each["name"] for each in declared]:
            text = text_edits.insert_items(
                text, _INPUTS, len(declared), text_edits.as_item(recorded, field.node)
            )
    if "readOnly" in text_edits.parse(text).keys and "readOnly" not in root.keys:
        text = text_edits.remove_entry(text, (), "readOnly")
    return text
