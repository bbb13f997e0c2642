from pathlib import Path

import pytest

from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError
from otto_dsl.language.expressions.template import Template
from otto_dsl.language.library.lint import lint_text
from otto_dsl.steps.registry import VERBS
from tests.support.running import whole_file

LAUGHS = "- set:\n    a0: &a0 [x]\n" + "".join(
    f"    a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)
)
FILES = {
    "size": "- return: " + "x" * limits.FILE_BYTES,
    "nesting": "- return: " + "[" * 50_000 + "]" * 50_000,
    "aliases": LAUGHS,
    "nesting by aliases": "- set:\n    a0: &a0 []\n"
    + "".join(f"    a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(60)),
    "aliases of a long text": f"- set: {{a: &a {'x' * 500_000}}}\n- return: [{'*a, ' * 1000}]",
    "expression length": "- return: ${{ " + "1 + " * 50_000 + "1 }}",
    "expression nesting": "- return: ${{ " + "(" * 2000 + "1" + ")" * 2000 + " }}",
    "chain of filters": "- return: ${{ now" + " | upper" * 1000 + " }}",
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit_is_refused(load, name):
    with pytest.raises(CommandError) as failure:
        load(FILES[name])
    assert failure.value.code == "limit_exceeded"


@pytest.mark.parametrize(
    "code",
    [
        "range(10 ** 20)",
        "'-' * 10 ** 10",
        "[1] * 10 ** 10",
        "'a' | center(10 ** 10)",
        "'%9999999999d' | format(1)",
        "('-' * 100000) | replace('-', '-' * 100000)",
        "([('-' * 10 ** 6)] * 10 ** 6) | join",
        "([('-' * 10 ** 6)] * 10 ** 6) | tojson",
        "([('-' * 10 ** 6)] * 10 ** 6) | map('upper')",
        "([range(10 ** 5)] * 10 ** 5) | flatten",
        "[1] | batch(10 ** 10, 0)",
        "'a' | match('(' ~ 'a{9999}){9999}')",
        "1 | shape('endless')",
        "[" + "range(10 ** 6), " * 100 + "]",
        "[" + "'-' * 10 ** 7, " * 100 + "]",
        "[range(10 ** 5)] * 10 ** 6 == [range(10 ** 5)] * 10 ** 6",
        "('-' * 10 ** 7) | wordwrap(1)",
        "('a ' * 10 ** 7) | title",
    ],
)
def test_an_expression_past_a_limit_is_refused(value, code):
    with pytest.raises(CommandError) as failure:
        value(f"${{{{ {code} }}}}", shapes={"endless": Template("${{ item | shape('endless') }}")})
    assert failure.value.code == "limit_exceeded"


@pytest.mark.parametrize("code", ["9 ** (9 ** 9)", "10 ** 300 * 10 ** 300", "1e308 * 10"])
def test_a_number_cannot_grow_without_end(value, code):
    with pytest.raises(CommandError, match="too large"):
        value(f"${{{{ {code} }}}}")


def test_a_pattern_that_backtracks_without_end_is_stopped(value, monkeypatch):
    monkeypatch.setattr(limits, "PATTERN_SECONDS", 0.05)
    with pytest.raises(CommandError, match="Matching the pattern"):
        value("${{ text | match('(a+a+)+b') }}", text="a" * 5000)


def test_repeats_side_by_side_do_not_multiply(value):
    pattern = "-".join(f"(?:[0-9a-f]){{{count}}}" for count in (8, 4, 4, 4, 12, 30))
    assert value("${{ 'a' | match(pattern) }}", pattern=pattern) is None


@pytest.mark.parametrize(
    "steps",
    [
        "- return: x{{ a" + " " * 500_000 + "b",
        "- return: a #b" + " " * 500_000 + "c",
        "- wait: a" + "${{ " * 100_000,
        "- wait: a" + "[" * 500_000,
    ],
    ids=range(4),
)
def test_a_very_long_line_ends_with_short_messages(steps):
    for problem in lint_text(whole_file(steps), Path("/shop.test/a.yaml"), VERBS):
        assert len(problem.message + problem.hint + problem.source.text) < 10_000


def test_a_tree_as_deep_as_the_limit_works(value):
    tree = {}
    for _ in range(limits.SHAPE_DEPTH - 1):
        tree = {"kids": [tree]}
    shapes = {"node": {"kids": Template("${{ item.kids | shape('node') }}")}}
    assert (
        str(value("${{ tree | shape('node') }}", shapes=shapes, tree=tree)).count("kids")
        == limits.SHAPE_DEPTH
    )
