import io
import json

import pytest
from ruamel.yaml import YAML

from otto_dsl.core.errors import CommandError
from otto_dsl.language.expressions import template

CLEAN = "description: Café.\nsteps:\n  - fill: {label: Name}  # who\n    with: |\n      a\n      b\n"


def evaluated(compiled, **names):
    return template.evaluate(compiled, names, None)


@pytest.mark.parametrize(
    "text", ["0123456", "1.10", "No", "12:30", "2026-01-05", "1e3", "0x1F", "True", "+44", "?"]
)
def test_text_stays_as_it_was_written(load, text):
    fill, go = load(f"- fill: {{text: {text}}}\n  with: {text}\n- navigate: /\n  query: {{q: {text}}}").steps
    assert fill.main["text"] == fill.options["with"] == go.options["query"]["q"] == text


def test_in_data_only_what_json_has_is_not_text(load):
    (step,) = load("- return: [1, -1.5, true, null, ~, 007, No, 12:30, 2026-01-05, '1', .inf]").steps
    assert step.main == [1, -1.5, True, None, None, "007", "No", "12:30", "2026-01-05", "1", ".inf"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("{a: ${{ 1 }}, b: [${{ 2 }}, x${{ 3 }}]}", {"a": 1, "b": [2, "x3"]}),
        ("${{ {'a': {'b': 1}} }}", {"a": {"b": 1}}),
        ("${{ 'a: b # c' }}  # a comment", "a: b # c"),
        ('"${{ "a" ~ \'b\' }}"', "ab"),
        ('"${{ \\"a\\" }}\\n"', "a\n"),
        ("'${{ ''a'' }}'", "a"),
        ("'${{ 'a' ~ '' }}'", "a"),
        ("'<${{ none | default('') }}>'", "<>"),
        ("${{ {'a': 1,\n      'b': 2} }}", {"a": 1, "b": 2}),
        (">\n    ${{ [1,\n    2] }}", [1, 2]),
        ("${{ '${{' }} x }}", "${{ x }}"),
        (
            "{url: https://shop.test/a?b=c, css: a:hover, text: Sure?}",
            {"url": "https://shop.test/a?b=c", "css": "a:hover", "text": "Sure?"},
        ),
    ],
)
def test_an_expression_needs_no_quotes_and_works_in_either_kind(load, written, expected):
    (step,) = load(f"- return: {written}\n# ${{{{ in a comment").steps
    assert evaluated(step.main) == expected


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        f"\n\n---\n{CLEAN}...\n".encode(),
        CLEAN.replace("description: ", "description:\t").replace("steps:", "steps:  ").encode(),
    ],
)
def test_a_file_works_however_it_was_saved(load, content):
    command = load(content)
    assert (command.metadata["description"], command.steps[0].options["with"]) == ("Café.", "a\nb\n")


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused_with_the_fix(load, encoding):
    with pytest.raises(CommandError, match="not UTF-8"):
        load(CLEAN.encode(encoding))


@pytest.mark.parametrize("style", [None, "'", '"', "json"])
@pytest.mark.parametrize("width", [20, 37, 1000])
def test_a_file_that_a_program_wrote_means_the_same(load, style, width):
    meant = {
        "${{ 'é🙂 and a text long enough to be folded' | upper }}": "É🙂 AND A TEXT LONG ENOUGH TO BE FOLDED",
        "🙂 ${{ 'Order 66' | match('(\\d+)\\b') }} \\u00e9": "🙂 66 \\u00e9",
        "${{ {'a': \"b: #c\",\n'd': 'e\\nf'} }}": {"a": "b: #c", "d": "e\nf"},
        "${{ none | default('') ~ 'a/b' }}": "a/b",
    }
    command, written = {"description": "x", "steps": [{"return": list(meant)}]}, io.StringIO()
    if style == "json":
        json.dump(command, written, indent=None if width > 100 else "\t")
    else:
        yaml = YAML(typ="safe", pure=True)
        yaml.default_style, yaml.width, yaml.allow_unicode = style, width, width > 20
        yaml.dump(command, written)
    assert evaluated(load(written.getvalue().encode()).steps[0].main) == list(meant.values())


def test_positions_count_characters_whatever_comes_before(load):
    with pytest.raises(CommandError) as failure:
        load(
            "\ufeffdescription: a\u2028b\r\nsteps:\r\n"
            "  - return: {é🙂: ${{ now }}, b: ${{ nwo }}}\r\n".encode()
        )
    source = failure.value.source
    assert (source.line, source.text[source.column - 1 :][: source.length]) == (3, "nwo")


def test_a_word_of_the_language_may_have_any_letter_case(load):
    command = load(
        "inputFields: [{name: v, type: String}]\nsteps:\n- wait: a\n  state: HIDDEN\n- scroll: Bottom"
    )
    wait, scroll = command.steps
    assert (command.input_fields[0]["type"], wait.options["state"], scroll.main) == (
        "string",
        "hidden",
        "bottom",
    )


def test_anchors_and_merges_work(load):
    first, second = load("- click: &box {css: .a, nth: 1}\n- click: {<<: *box, nth: 2}").steps
    assert (first.main, second.main) == ({"css": ".a", "nth": 1}, {"css": ".a", "nth": 2})


def test_a_default_and_a_called_input_keep_their_text(load, write):
    write("shop.test/_other.yaml", "inputFields: [{name: v, type: string}]\nsteps: [{return: 1}]")
    command = load(
        "inputFields: [{name: v, type: string, default: 1.10}]\nsteps:\n- call: _other\n  with: {v: 1.10}"
    )
    assert command.input_fields[0]["default"] == command.steps[0].options["with"]["v"] == "1.10"


@pytest.mark.parametrize(
    "steps",
    [
        "- extract: li\n  scroll: yes\n  limit: 5 #enough",
        "- scroll: true-list\n- wait: page-header\n- wait: input.search\n- screenshot:\n- return:",
        "- repeat: 3\n  do:\n  - fetch: /a\n    query: {after: ${{ reply.next }}}\n    as: reply\n"
        "  until: ${{ not reply.next }}\n- return: ${{ reply }}",
        "- choose:\n  - when: .a\n    do: [{set: {x: 1}}]\n- wait: ${{ x }}s",
        "- fill: input\n  with: !!str 123\n- wait: 3 secs\n- return: {page: 'page', price: $5}",
        "- each: [{a: 1}]\n  fields: {b: 2}\n  keep: true\n  sortBy: -a",
        "- fetch: /a\n  errors: {404: gone}\n  json: {a: {b: {c: 1}}}",
    ],
)
def test_correct_files_load(load, steps):
    assert len(load(steps).steps) == ("\n" + steps).count("\n- ")
