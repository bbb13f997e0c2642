from pathlib import Path

from otto_dsl.language.library.lint import commands_in, lint
from otto_dsl.language.model.verb import Kind, Option, Verb
from otto_dsl.steps.registry import VERBS


def found(*paths, verbs=VERBS):
    return [(Path(each.source.file).name, each.source.line, each.code) for each in lint(paths, verbs)]


def test_a_folder_gives_each_problem_once_and_skips_other_yaml(write, tmp_path):
    write("shop.test/site.yaml", "pace: fast\naliases: {x: gone}")
    write("shop.test/a.yaml", "- call: b\n- clik: a")
    write("shop.test/b.yaml", "- return: ${{ x }}")
    write("shop.test/checks/a.yaml", "input: {}")
    write("config/other.yaml", "jobs: []")
    assert sorted(found(tmp_path)) == [
        ("a.yaml", 3, "unknown_step"),
        ("b.yaml", 2, "unknown_name"),
        ("site.yaml", 1, "invalid_value"),
        ("site.yaml", 2, "unknown_command"),
    ]


def test_hooks_are_checked_without_being_run(write, tmp_path):
    write(
        "shop.test/hooks.py", f"open({str(tmp_path / 'ran')!r}, 'w')\ndef history(ctx, room_id, limit=1): ..."
    )
    steps = "- hook: history\n  with: {roomId: 1}\n- hook: histroy\n"
    steps += "- hook: history\n- hook: history\n  with: {x: 1}"
    problems = found(write("shop.test/a.yaml", steps))
    assert [each[1:] for each in problems] == [(4, "unknown_hook"), (5, "missing_key"), (7, "unknown_input")]
    assert not (tmp_path / "ran").exists()


def test_a_syntax_error_in_hooks_is_shown_there(write):
    hooks = write("shop.test/hooks.py", "def a(ctx): ...\ndef b(:\n")
    write("shop.test/a.yaml", "- hook: a")
    assert found(hooks) == [("hooks.py", 2, "invalid_hook")]


def test_a_file_that_is_not_there_is_a_problem(tmp_path):
    assert found(tmp_path / "gone.yaml") == [("gone.yaml", 1, "unreadable_file")]


def test_a_new_verb_is_checked_from_its_declaration_alone(write):
    options = {"by": Option(Kind.NUMBER, "How far.", required=True)}
    verbs = {"drag": Verb("drag", "Drag.", "", Option(Kind.TARGET, "What.", True), print, options)}
    file = write("shop.test/a.yaml", "- drag: .a\n  by: 3")
    assert found(file, verbs=verbs) == []
    file = write("shop.test/a.yaml", "- drag: Some words")
    assert [each[2] for each in found(file, verbs=verbs)] == ["missing_key", "words_as_selector"]


def test_in_the_current_folder_only_what_looks_like_a_command_is_taken(write, tmp_path):
    mine = write("mine.yaml", "- clik: a")
    (tmp_path / "pipeline.yaml").write_text("steps: [{bash: make}]")
    assert commands_in(tmp_path) == [mine]


def test_the_command_line_shows_the_line_and_the_fix(otto, write):
    file = write("shop.test/order.yaml", "- clik: {text: Add to basket}")
    shown = otto.plain("lint", str(file))
    assert shown.code == 1
    assert '2 │ - clik: {text: Add to basket}\n  │   ^^^^\n  = Did you mean "click"?' in shown.stdout
    annotation = otto.plain("lint", "--format", "github", str(file)).stdout.splitlines()[0]
    assert annotation.startswith("::error file=")
    assert annotation.endswith(
        'line=2,col=3,endColumn=6,title=unknown_step::"clik" is not a step%0ADid you mean "click"?'
    )
    (problem,) = otto("lint", str(file)).envelope["value"]["problems"]
    assert problem.items() >= {"file": str(file), "line": 2, "column": 3, "severity": "error"}.items()
