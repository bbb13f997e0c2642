import pytest

from otto_dsl.formats.flatten import table_of


@pytest.mark.parametrize(
    ("result", "columns", "rows"),
    [
        ({"posts": [{"a": 1}, {"b": 2}]}, ["a", "b"], [[1, None], [None, 2]]),
        ([{"a": 1}], ["a"], [[1]]),
        ({"title": "x", "tags": ["é", "b"]}, ["title", "tags"], [["x", '["é", "b"]']]),
        ({"names": ["a", "b"]}, ["names"], [["a"], ["b"]]),
        ("text", ["value"], [["text"]]),
        ([1, {"a": 2}], ["value", "a"], [[1, None], [None, 2]]),
        ({"posts": []}, [], []),
        (None, [], []),
        ({"query": "q", "posts": []}, ["query"], [["q"]]),
    ],
)
def test_each_kind_of_result_has_its_rows(result, columns, rows):
    assert table_of(result) == (columns, rows)


def test_nested_keys_stay_together_under_dotted_names():
    rows = [{"by": None, "n": 1}, {"by": {"name": "Ada"}, "n": 2}, {"n": 3, "by": {"id": 7}}]
    assert table_of(rows) == (["by.name", "by.id", "n"], [[None, None, 1], ["Ada", None, 2], [None, 7, 3]])


def test_values_next_to_the_rows_are_repeated_on_each():
    result = {"id": "page", "posts": [{"id": 1}, {"id": 2}], "more": True}
    assert table_of(result) == (["id", "id (2)", "more"], [[1, "page", True], [2, "page", True]])


def test_several_lists_are_stacked_and_labelled():
    result = {"results": [{"title": "a"}], "ads": [{"title": "b"}]}
    assert table_of(result) == (["list", "title"], [["results", "a"], ["ads", "b"]])


def test_a_key_with_a_dot_does_not_overwrite_a_nested_one():
    assert table_of([{"a.b": 1, "a": {"b": 2}}]) == (["a.b", "a.b (2)"], [[1, 2]])


def test_a_key_that_is_text_in_one_row_and_an_object_in_another_keeps_both():
    assert table_of([{"a": "x"}, {"a": {"b": 1}}]) == (["a", "a.b"], [["x", None], [None, 1]])
