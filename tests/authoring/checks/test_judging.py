import pytest

from otto_dsl.authoring.checks.diff import differences
from otto_dsl.authoring.checks.rules import broken_rules, rules_for

ROWS = [{"name": name, "price": price} for price, name in enumerate("abcde", 1)]


@pytest.mark.parametrize(
    ("expected", "actual", "said"),
    [
        ({"a": 1, "b": [1.0]}, {"b": [1], "a": 1}, []),
        ({"a": 1}, {"b": None}, ["a is missing; it was 1", "b is new: null"]),
        ({"ok": True}, {"ok": 1}, ["ok is 1, not true"]),
        ("a", ["a"], ['The result is ["a"], not "a"']),
        ({"rows": ROWS}, {"rows": [*ROWS[:4], {"name": "e", "price": 6}]}, ["rows[5].price is 6, not 5"]),
        (
            {"rows": ROWS},
            {"rows": ROWS[1:]},
            ["rows has 4 rows, not 5", 'rows[1] is missing; it was {"name": "a", "price": 1}'],
        ),
    ],
)
def test_each_difference_is_one_sentence(expected, actual, said):
    assert list(differences(expected, actual)) == said


def test_long_texts_are_shown_from_where_they_part():
    (said,) = differences("x" * 500 + "old", "x" * 500 + "new")

    assert 'xnew", not "…' in said
    assert said.endswith('xold"')


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (
            {"rows": {"minRows": 3, "maxRows": 3, "required": ["by.name"], "patterns": {"price": r"^\d$"}}},
            None,
        ),
        ({"rows": {"minRows": 4}}, "rows has 3 rows, and must have at least 4"),
        ({"rows": {"maxRows": 2}}, "rows has 3 rows, and must have at most 2"),
        ({"rows": {"required": ["title"]}}, 'rows has no "title" in row 2 and 1 more'),
        (
            {"rows": {"patterns": {"price": "[01]"}}},
            'rows has a "price" that does not match [01] in row 2: 2',
        ),
        ({"total": {"minRows": 1}}, "total is not a list of rows, but 0"),
        ({".": {"required": ["total", "page"]}}, 'The result has no "page"'),
        ({"stories": {}}, "stories is missing"),
    ],
)
def test_a_broken_rule_says_where(rules, said):
    rows = [{"title": "A", "price": 0}, {"title": " ", "price": 2}, {"price": None}]
    result = {"total": 0, "rows": [{**row, "by": {"name": "Ada"}} for row in rows]}

    assert list(broken_rules(rules, result)) == ([said] if said else [])


def test_the_rules_made_for_a_result_require_only_what_every_row_has():
    result = {"query": "tea", "rows": [{"name": "a", "note": "x"}, {"name": "b", "note": None}], "ads": []}

    assert rules_for(result) == {".": {"required": ["query"]}, "rows": {"minRows": 1, "required": ["name"]}}
