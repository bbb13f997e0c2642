import json

import jinja2
import pytest

from otto_dsl.core.errors import CommandError, Source
from otto_dsl.language.expressions import template
from otto_dsl.language.expressions.parser import BadExpression
from otto_dsl.language.expressions.template import Template

PEOPLE = [{"name": "bo", "age": 40}, {"name": "Al", "age": None}, {"name": "Cy", "age": 7}]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("a.items", [1]),
        ("a.b.c[3].d", None),
        ("a.items[-1]", 1),
        ("missing | upper | number | round", None),
        ("missing + 1", None),
        ("missing | default(2) * 3", 6),
        ("0 | default(2)", 0),
        ("'' | default('x', true)", "x"),
        ("missing == null and missing is none and missing is not defined", True),
        ("1 if false", None),
        ("'x' ~ missing ~ true ~ 6 / 2", "xtrue3"),
        ("'a' in missing or missing in 'abc'", False),
        ("1 < 2 < 3 and not 3 < 2 < 5", True),
        ("{'a': {'b': '}}'}}", {"a": {"b": "}}"}}),
        ("range(1, 4) | map('string') | join('-')", "1-2-3"),
        ("'abcdef'[1:-1:2]", "bd"),
        (r"'a word' | match('\bw\w+')", "word"),
        ("'b' | match('(a)|(b)')", "b"),
        ("people | sort(attribute='age') | map(attribute='name')", ["Cy", "bo", "Al"]),
        ("people | sort(attribute='name') | map(attribute='name') | first", "Al"),
        ("people | sum(attribute='age')", 47),
        ("people | mapping('name', 'age')", {"bo": 40, "Al": None, "Cy": 7}),
        ("[1, 'b', 1] | zip([2, 3, 2]) | mapping", {"1": 2, "b": 3}),
        ("(people | max(attribute='age')).name", "bo"),
        ("people | selectattr('age') | selectattr('age', 'gt', 10) | length", 1),
        ("people | rejectattr('name', 'in', ['Al']) | join(', ', 'name')", "bo, Cy"),
        ("['a', 'A', none, [1], [1]] | unique", ["a", None, [1]]),
        ("[{'k': 'a'}, {'k': 'A'}] | groupby('k') | map(attribute='list') | map('length')", [2]),
        ("['a', none] | map('upper')", ["A", None]),
        ("[] | first", None),
        ("[1, 2, 3] | batch(2)", [[1, 2], [3]]),
        ("[2.5 | round, 2.675 | round(2), 2.1 | round(0, 'ceil')]", [3, 2.68, 3]),
        ("'12 apples' | int", 12),
        ("'<b>' | escape ~ '<'", "&lt;b&gt;<"),
        ("'%05.1f' | format(2.25 + 1)", "003.2"),
        ("'one two three' | truncate(9)", "one..."),
        ("'c?x=1' | absolute", "https://shop.test/a/c?x=1"),
        ("('{\"id\": 9007199254740993}' | parseJson).id", 9007199254740993),
    ],
)
def test_an_expression_gives(value, code, expected):
    result = value(f"${{{{ {code} }}}}", a={"items": [1]}, people=PEOPLE)
    assert (result, type(result)) == (expected, type(expected))


def test_text_shows_values_as_json_does_and_null_as_nothing(value):
    assert (
        value("${{ a }}|${{ b }}|${{ c }}|${{ d }}", a=None, b=True, c=2.0, d=["é", None])
        == '|true|2|["é", null]'
    )


def test_data_is_not_evaluated_again(value):
    assert value("${{ a }} ${{ [a] | first }}", a="${{ 1 + 1 }}") == "${{ 1 + 1 }} ${{ 1 + 1 }}"


@pytest.mark.parametrize(
    "code",
    [
        "'5' > 3",
        "none > 3",
        "'5' + 1",
        "'5' * 2",
        "[1, 'a'] | sort",
        "1 / 0",
        "[1] | upper",
        "[1].length",
        "[1, 1] | zip([2, 3]) | mapping",
        "['ab'] | mapping",
        "[[none, 1]] | mapping",
    ],
)
def test_what_would_be_a_silent_mistake_fails_at_its_line(code):
    source = Source("a.yaml", 3, 7)
    with pytest.raises(CommandError) as failure:
        Template(f"${{{{ {code} }}}}", source=source).evaluate({}, None)
    assert (failure.value.code, failure.value.source) == ("expression_failed", source)


def test_only_the_names_that_are_reached_are_looked_up():
    class Names(dict):
        def __missing__(self, name):
            pytest.fail(f"{name} was looked up")

    assert Template("${{ a or page.url }}").evaluate(Names(a=1), None) == 1


def test_a_saved_element_stays_itself(value):
    class Element(dict):
        pass

    element = Element(text="x")
    assert value("${{ all | selectattr('text') | reverse | first }}", all=[element]) is element
    assert template.evaluate({"in": element}, {}, None)["in"] is element


def test_a_shape_builds_a_tree_and_sees_the_names_around_it(value):
    shapes = {
        "node": {"id": Template("${{ tag }}${{ index }}"), "kids": Template("${{ item.c | shape('node') }}")}
    }
    tree = value("${{ roots | shape('node') }}", shapes=shapes, tag="n", roots=[{"c": [{}, {}]}, {}])
    leaves = [{"id": "n1", "kids": None}, {"id": "n2", "kids": None}]
    assert tree == [{"id": "n1", "kids": leaves}, {"id": "n2", "kids": None}]


@pytest.mark.parametrize(
    "code",
    [
        "''.__class__",
        "a.__class__.__mro__",
        "a['__init__']['__globals__']",
        "range.__self__",
        "self",
        "[a] | map(attribute='__class__') | first",
        "(a | string | e).__html__",
        "host.secret",
    ],
)
def test_python_attributes_are_only_missing_keys(value, code):
    class Host:
        secret = "x"

    assert value(f"${{{{ {code} }}}}", a={}, host=Host()) is None


@pytest.mark.parametrize(
    "code", ["a.keys()", "'{0.__class__}'.format(a)", "a | attr('keys')", "lipsum()", "range(*a)"]
)
def test_nothing_can_be_called(code):
    with pytest.raises(BadExpression):
        Template(f"${{{{ {code} }}}}")


@pytest.mark.parametrize(
    "code",
    [
        *(
            f"text | {each}"
            for each in ("trim", "title", "capitalize", "striptags", "wordcount", "urlencode")
        ),
        *(
            f"text | {each}"
            for each in ("e", "wordwrap(5)", "indent('> ', true)", "center(40)", "truncate(9)")
        ),
        *(
            f"numbers | {each}"
            for each in ("batch(3, 0)", "slice(3)", "sort(true)", "unique", "select('odd')")
        ),
        "rows | selectattr('a', 'gt', 0) | map(attribute='b') | join('-')",
        "rows | min(attribute='a')",
        "rows[0] | dictsort(reverse=true)",
        "[7 // 2, -7 % 3, 2 ** 3 ** 2, 1 < 2 < 3, rows.1.b, '%s-%03d' | format('a', 4)]",
    ],
)
def test_what_comes_from_jinja_gives_what_jinja_does(value, code):
    names = {"text": " Hello big <b>world</b>\n\nx ", "numbers": [3, 1, 2, 1]}
    names["rows"] = [{"a": 1, "b": "x"}, {"a": 0, "b": "y"}]
    expected = jinja2.Environment().compile_expression(code)(**names)
    assert value(f"${{{{ {code} }}}}", **names) == json.loads(json.dumps(expected, default=list))
