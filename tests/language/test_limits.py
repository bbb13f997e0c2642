import pytest

from otto_dsl import limits
from otto_dsl.errors import CommandError
from otto_dsl.language.expressions import Template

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


def test_a_tree_as_deep_as_the_limit_works(value):
    tree = {}
    for _ in range(limits.SHAPE_DEPTH - 1):
        tree = {"kids": [tree]}
    shapes = {"node": {"kids": Template("${{ item.kids | shape('node') }}")}}
    assert (
        str(value("${{ tree | shape('node') }}", shapes=shapes, tree=tree)).count("kids")
        == limits.SHAPE_DEPTH
    )
