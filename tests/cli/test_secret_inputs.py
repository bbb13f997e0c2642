import os
import subprocess
import sys

import pytest

from otto_dsl.cli.payloads import split_input

CARD = "4000 1234=é"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_input_comes_from_a_file_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "card.txt").write_bytes(f"{CARD}\r\n".encode(encoding))
    assert split_input(f"card:file={tmp_path / 'card.txt'}") == ("card", True, CARD)


def test_an_input_comes_from_a_variable_and_a_value_stays_text(monkeypatch):
    monkeypatch.setenv("CARD", CARD)
    assert split_input("card:env=CARD") == ("card", True, CARD)
    assert split_input("note=card:env=CARD") == ("note", True, "card:env=CARD")
    assert split_input("file=card.txt") == ("file", True, "card.txt")
    assert split_input("ask") == ("ask", False, "")


@pytest.mark.parametrize(
    ("word", "cause"),
    [("card:env=NO_SUCH_VARIABLE", "not set"), ("card:file=no-such-file", "cannot be read")],
)
def test_a_source_without_a_value_is_refused(fails, word, cause):
    with fails("invalid_payload") as caught:
        split_input(word)
    assert cause in caught.value.message


def test_asking_needs_a_terminal_and_does_not_show_what_is_typed():
    pty = pytest.importorskip("pty")
    ask = [sys.executable, "-c", "from otto_dsl.cli.payloads import *; print(split_input('card:ask')[2])"]
    assert b"no terminal" in subprocess.run(ask, input=b"", capture_output=True).stderr

    ours, theirs = pty.openpty()
    with subprocess.Popen(
        ask, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, start_new_session=True
    ) as asking:
        shown = os.read(ours, 1000)
        os.write(ours, b"4000\n")
        assert asking.communicate()[0] == b"4000\n"
        shown += os.read(ours, 1000)
    os.close(ours)
    os.close(theirs)
    assert shown.strip() == b"card (hidden as you type):"


def test_a_run_takes_its_secrets_from_a_variable_and_from_stdin(otto):
    command = """
        inputFields: [{name: card, type: string, secret: true}, {name: code, type: number, secret: true}]
        steps: [return: "${{ [input.card | length, input.code + 1] }}"]
    """
    assert "card:ask" in otto.run(command).error["hint"]
    assert otto.run(command, "card:env=CARD", "code:file=-", env={"CARD": CARD}, stdin="41\n").value == [
        11,
        42,
    ]
