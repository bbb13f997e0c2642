"""Editors have only the schema, so it must find the mistakes that a schema can find."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML, YAMLError

from otto_dsl.language.compiler.schema_check import SchemaCheck
from otto_dsl.language.library.lint import lint_text
from otto_dsl.language.model import schema
from otto_dsl.language.model.bundled import COMMANDS, SCHEMAS
from otto_dsl.language.source.diagnostics import errors_in
from otto_dsl.language.source.document import Document
from otto_dsl.steps.registry import VERBS
from tests.support.running import whole_file

BAD_FILES = sorted((Path(__file__).parent / "bad").rglob("*.yaml"))
# The other codes need a parser for CSS or expressions, or other files.
OF_STRUCTURE = "unknown_step|unknown_option|unknown_key|missing_key|conflicting_keys|invalid_value"
BEYOND_A_SCHEMA = {
    "no-site": "It depends on the name of the file's folder.",
    "value-in-host": "It depends on the text before and after an expression.",
}


def is_valid(text, name="command"):
    """As an editor sees it: a general YAML parser and the published schema."""
    try:
        data = YAML(typ="safe", pure=True).load(text)
    except YAMLError:
        return False
    return Draft7Validator(json.loads((SCHEMAS / f"{name}.schema.json").read_bytes())).is_valid(data)


def test_the_schema_alone_rejects_each_bad_file_whose_structure_is_wrong():
    wrong = [
        file
        for file in BAD_FILES
        if re.search(f" error ({OF_STRUCTURE}) ", file.with_suffix(".txt").read_text("utf-8"))
    ]
    assert len(wrong) > 20
    assert {file.stem for file in wrong if is_valid(file.read_text("utf-8"))} == BEYOND_A_SCHEMA.keys()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- fill: input\n  with: 123\n  optional: yes", True),
        ("- extract: li\n  scroll: true\n  limit: ${{ input.n }}", True),
        ("- click: {css: a, nth: -1}\n- navigate: HTTPS://shop.test/\n- script: 5", True),
        ("- extract: li\n  fields: {a: {value: 1, fields: {b: 2}}}", True),
        ("- fill: input", False),
        ("- clik: a", False),
        ("- click: {txt: a}", False),
        ("- click: {}", False),
        ("- click: {css: a, nth: 0}", False),
        ("- click: a\n  navigate: /", False),
        ("- click: a\n  commit: true\n  readOnly: true", False),
        ("- repeat: 2\n  do: [{wait: 1s, state: gone}]", False),
        ("- fetch: /a\n  maxPages: 3", False),
        ("- extract: li\n  fields: {}", False),
        ("- extract: li\n  fields: {a: {attr: href, html: true}}", False),
        ("- extract: li\n  fields: {a: {value: 1, css: b}}", False),
        ("- fetch: /a\n  json: {a: 1}\n  form: {a: 1}", False),
        ("- navigate: htps://shop.test/", False),
        ("- script: return ${{ now }}", False),
        ("steps: []", False),
    ],
)
def test_the_schema_and_lint_agree(text, expected):
    assert is_valid(whole_file(text)) is expected
    assert (not errors_in(lint_text(whole_file(text), Path("shop.test/a.yaml"), VERBS))) is expected
    # otto's validator takes a short cut through the verbs, which must change no answer.
    document = Document(whole_file(text), "a.yaml")
    SchemaCheck(schema.command_schema(VERBS)).validate(document)
    assert (not document.problems) is expected


def test_the_schemas_accept_the_bundled_site_files():
    files = list(COMMANDS.glob("*/site.yaml"))
    assert files
    assert [file for file in files if not is_valid(file.read_text("utf-8"), "site")] == []


def test_a_result_for_one_schema_does_not_count_for_another():
    for kind, problems in (("integer", []), ("string", [(2, 4, "This value is not valid for `b`")])):
        document = Document("a: 1\nb: 2", "a.yaml")
        SchemaCheck({"properties": {"b": {"type": kind}}}).validate(document)
        assert [
            (each.source.line, each.source.column, each.message) for each in document.problems
        ] == problems


def test_only_a_new_or_changed_file_is_validated(own_otto):
    def lint_imports_jsonschema():
        code = "import sys; from otto_dsl.cli.entry import perform; perform(sys.argv[1:])"
        line = [
            sys.executable,
            "-c",
            f"{code}; print('jsonschema' in sys.modules)",
            "lint",
            own_otto.commands,
        ]
        output = subprocess.check_output(line, env=own_otto.env, text=True)
        assert output.startswith("No problems")
        return output.endswith("True\n")

    own_otto.write("a.yaml", whole_file("- return: 1"))
    assert [lint_imports_jsonschema(), lint_imports_jsonschema()] == [True, False]
    own_otto.write("a.yaml", whole_file("- return: 2"))
    assert lint_imports_jsonschema()
