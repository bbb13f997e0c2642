"""The schemas and the docs say what the code does."""

import json
import re
from pathlib import Path

import pytest

from otto_dsl.language.compiler.dispatch import FORMS
from otto_dsl.language.expressions.filters import all_filters
from otto_dsl.language.library.lint import lint_text
from otto_dsl.language.model import schema
from otto_dsl.language.model.verb import Kind
from otto_dsl.language.source import diagnostics
from otto_dsl.steps.registry import VERBS
from scripts import generate
from tests.support.running import whole_file

MANUAL = (generate.REFERENCE / "language.md").read_text("utf-8")


def test_no_generated_file_has_drifted():
    assert list(generate.stale()) == [], "run: python -m scripts.generate"


def test_every_kind_has_a_compiler_and_a_schema():
    assert {kind.name.lower() for kind in Kind} <= FORMS.keys() <= {*schema.FORMS, "entities"}


@pytest.mark.parametrize("verb", VERBS)
def test_the_example_of_a_verb_lints(verb, write):
    write("shop.test/checkLogin.yaml", "- return: 1")
    folder = write("shop.test/hooks.py", "def history(ctx, limit): ...").parent
    assert lint_text(whole_file(VERBS[verb].example), folder / "a.yaml", VERBS) == []


@pytest.mark.parametrize("example", re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL))
def test_the_examples_of_the_manual_lint(example):
    assert lint_text(whole_file(example), Path("shop.test/a.yaml"), VERBS) == []


def test_the_manual_names_every_filter_and_its_examples_hold(value):
    assert [name for name in all_filters() if f"`{name}`" not in MANUAL] == []
    examples = re.findall(r"\| `([^`]*\\\|[^`]*)` \| `([^`]*)` \|", MANUAL)
    assert len(examples) > 10
    for code, result in examples:
        assert value("${{ " + code.replace("\\|", "|") + " }}") == json.loads(result)


def test_every_code_that_the_bad_files_give_is_explained():
    expected = "".join(file.read_text("utf-8") for file in Path(__file__).parent.glob("bad/**/*.txt"))
    assert set(re.findall(r"(?m)^\d+:\d+ \w+ (\w+)", expected)) <= diagnostics.CODES.keys()
