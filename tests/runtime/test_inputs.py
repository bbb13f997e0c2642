import pytest

from otto_dsl import CommandError

COMMAND = """
    inputFields:
      - {name: query, type: string, notBlank: true}
      - {name: limit, type: number, default: 10, min: 1}
      - {name: pages, type: number, default: 1, clamp: [1, 5]}
      - {name: exact, type: boolean, optional: true}
      - {name: source, type: string, enum: [home, user], default: home}
      - {name: user, type: string, requiredWhen: ${{ input.source == "user" }}}
      - {name: pin, type: string, secret: true, optional: true, pattern: '^\\d+$'}
      - {name: tags, type: array, optional: true}
    steps:
      - return: ${{ input }}
"""


def test_defaults_and_clamps_are_applied(run):
    assert run(COMMAND, query="a", pages=9) == {"query": "a", "limit": 10, "pages": 5, "source": "home"}


def test_text_is_read_as_the_declared_type(run):
    given = {"query": "007", "limit": "3", "exact": "Yes", "tags": '["a"]'}
    result = run.options(text_input=given)(COMMAND)
    assert [result[name] for name in given] == ["007", 3, True, ["a"]]


@pytest.mark.parametrize(
    ("inputs", "code", "field"),
    [
        ({}, "missing_command_input", "query"),
        ({"query": "a", "source": "user"}, "missing_command_input", "user"),
        ({"query": 5}, "invalid_command_input_type", "query"),
        ({"query": "a", "limit": "5"}, "invalid_command_input_type", "limit"),
        ({"query": "a", "limit": True}, "invalid_command_input_type", "limit"),
        ({"query": "a", "limit": float("nan")}, "invalid_command_input_type", "limit"),
        ({"query": "a", "limt": 5}, "unexpected_command_input", "limt"),
        ({"query": " "}, "invalid_command_input", "query"),
        ({"query": "a", "limit": 0}, "invalid_command_input", "limit"),
        ({"query": "a", "source": "hom"}, "invalid_command_input", "source"),
        ({"query": "a", "pin": "hunter2"}, "invalid_command_input", "pin"),
    ],
)
def test_bad_input_is_refused_by_name(run, inputs, code, field):
    with pytest.raises(CommandError) as caught:
        run(COMMAND, **inputs)
    assert (caught.value.code, caught.value.details["field"]) == (code, field)
    assert "hunter2" not in str(caught.value.to_json())


def test_one_of_a_group_is_needed(run):
    command = """
        inputFields: [{name: a, type: string, optional: true}, {name: b, type: string, optional: true}]
        inputAtLeastOneOf: [a, b]
        steps: [{return: ${{ input }}}]
    """
    assert run(command, b="x") == {"b": "x"}
    with pytest.raises(CommandError) as caught:
        run(command)
    assert caught.value.code == "missing_command_input_one_of"


def test_a_secret_input_is_not_in_an_error(run):
    command = """
        inputFields: [{name: pin, type: string, secret: true}]
        steps:
          - navigate: ${{ input.pin }}
    """
    with pytest.raises(CommandError) as caught:
        run(command, pin="https://other.test/open sesame")
    assert "sesame" not in str(caught.value.to_json())
