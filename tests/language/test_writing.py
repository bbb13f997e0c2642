import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.codegen.yaml_writer import Comment, expression, joined
from otto_dsl.core.errors import CommandError
from otto_dsl.language.expressions import template
from otto_dsl.language.library.library import Library
from otto_dsl.steps.registry import VERBS

PIECES = [
    "${{",
    "}}",
    "{{ x }}",
    "${input.a}",
    "input.a",
    "$now",
    "$",
    "null",
    "007",
    "1.10",
    " #",
    ": ",
    "\u2028",
    "\x85",
    "\x1b",
    "“",
    "”",
]
texts = st.lists(st.sampled_from([*PIECES, *"ab1 \n\t\\'\"{}[],:#&*!|>%@`?-é🙂"]), max_size=6).map("".join)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(texts)
def test_any_text_comes_back_as_it_was(tmp_path_factory, text):
    result = {
        "text": text,
        "list": [text],
        "both": joined(text, expression(yaml_writer.string_literal(text)), ""),
    }
    command = {
        "description": text,
        "site": "shop.test",
        "inputFields": [{"name": "a", "type": "string", "default": text}],
        "steps": [Comment(text), {"fill": "input", "with": text}, {"return": result | {"keys": {text: 1}}}],
    }
    written = yaml_writer.to_yaml(command)
    assert YAML(typ="safe", pure=True).load(written)["description"] == text, "editors must be able to read it"
    file = tmp_path_factory.getbasetemp() / "written.yaml"
    file.write_text(written, "utf-8")
    loaded = Library([], VERBS).file(file)
    fill, returned = template.evaluate([loaded.steps[0].options["with"], loaded.steps[1].main], {}, None)
    assert loaded.metadata["description"] == loaded.input_fields[0]["default"] == fill == text
    assert returned == {"text": text, "list": [text], "both": text * 2, "keys": {text: 1}}


def test_a_command_reads_as_if_a_person_wrote_it():
    fields = {"title": yaml_writer.target({"css": "h2"}), "price": {"css": "#price", "type": "number"}}
    steps = [
        {"extract": yaml_writer.target("item"), "fields": fields, "as": "rows"},
        {"return": {"rows": expression("rows")}},
    ]
    assert yaml_writer.to_yaml({"description": "Prices.", "steps": steps}).splitlines() == [
        yaml_writer.SCHEMA_LINE,
        "description: Prices.",
        "",
        "steps:",
        "  - extract: {css: item}",
        "    fields:",
        "      title: h2",
        '      price: {css: "#price", type: number}',
        "    as: rows",
        "  - return:",
        "      rows: ${{ rows }}",
    ]


def test_nothing_is_overwritten(tmp_path):
    first, second = (yaml_writer.save(text, None, tmp_path, "../My flow") for text in "ab")
    assert (first, second.name) == (tmp_path / "My-flow.yaml", "My-flow-2.yaml")
    with pytest.raises(CommandError, match="exists already"):
        yaml_writer.save("c", first, tmp_path, "x")
    assert first.read_text() == "a"
