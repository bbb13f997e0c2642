"""Turning a value that a step types or chooses into an input."""

from otto_dsl.authoring.codegen import text_edits, yaml_writer
from otto_dsl.authoring.editing import outline
from otto_dsl.authoring.editing.outline import WrittenStep
from otto_dsl.authoring.record.entries import as_name

_INPUTS = ("inputFields",)


def steps_with_fixed_values(text: str) -> list[WrittenStep]:
    steps = outline.steps_at(text, text_edits.parse(text), ("steps",))
    typing = [each for each in steps if each.verb and each.verb.name in ("fill", "select")]
    return [
        each
        for each in typing
        if (value := each.node.at("with")) and isinstance(value.value, str) and "${{" not in value.value
    ]


def as_input(text: str, step: WrittenStep) -> tuple[str, str]:
    """The new text, and the input's name, which comes from the field's label."""
    assert step.verb
    target = step.node.value[step.verb.name]
    label = next((found.value for key in ("label", "name", "placeholder") if (found := target.at(key))), "")
    taken = [each.node.data()["name"] for each in outline.steps_at(text, text_edits.parse(text), _INPUTS)]
    name = as_name(str(label), "text", taken)
    text = text_edits.set_entry(text, step.path, "with", yaml_writer.expression(f"input.{name}"))
    return text_edits.insert_items(text, _INPUTS, len(taken), f"- {{name: {name}, type: string}}"), name
