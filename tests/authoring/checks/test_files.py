import pytest

from otto_dsl.authoring.checks.loader import checks_of, find_checks, load_check
from otto_dsl.core.errors import CommandError
from tests.support.running import write_text

HEAD = "version: 1\ncommand: search\nrecording: a.har\n"


@pytest.fixture
def write(tmp_path):
    return lambda name, text=HEAD: write_text(tmp_path / "shop.test" / name, text)


def test_inputs_keep_their_text_also_with_a_bom_and_crlf(write):
    path = write("checks/a.yaml")
    path.write_bytes(f"\ufeff{HEAD}input:\n  code: 007\n  tags: [a, 1]\n".replace("\n", "\r\n").encode())

    check = load_check(path)

    assert (check.text_input, check.input) == ({"code": "007"}, {"tags": ["a", 1]})


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (f"{HEAD}rules:\n  rows: {{minrows: 1}}", 5, "minRows"),
        (f"{HEAD}rules:\n  rows:\n    patterns: {{name: '('}}", 6, "pattern"),
        (f"{HEAD}rules:\n  rows: {{minRows: many}}", 5, "number"),
        (f"{HEAD}result: ../../settings.json", 4, "in this folder"),
        (f"{HEAD}result: a.json\nerror: http_error", 5, "no result"),
        (HEAD.replace("1", "2"), 1, "version 1 only"),
        ("version: 1\ncommand: search", 1, "recording"),
        ("- search", 1, ""),
        ("", 1, ""),
    ],
)
def test_a_mistake_is_named_with_its_line(write, text, line, words):
    with pytest.raises(CommandError) as caught:
        load_check(write("checks/a.yaml", text))

    error = caught.value
    assert (error.code, error.source.line) == ("invalid_check", line)
    assert words in f"{error.message} {error.hint}"


def test_a_path_is_a_folder_a_command_or_a_check(write, tmp_path):
    command = write("search.yaml", "")
    own, other = write("checks/a.yaml"), write("checks/b.yaml", HEAD.replace("search", "order"))

    assert find_checks([tmp_path, other]) == [own, other]
    assert find_checks([command]) == [own]
    assert [check.command_file for check in checks_of(command)] == [command]
