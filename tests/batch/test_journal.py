import sys

import pytest

from otto_dsl.batch.journal import opened
from otto_dsl.errors import CommandError


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "state/batches/command/a.jsonl"
    with opened(path, {}, afresh=False) as journal:
        journal.write("a", {"status": "unconfirmed"}, durably=True)
        journal.write("a", {"status": "done", "result": "é"})
    return path


def test_a_journal_cut_at_any_byte_of_an_entry_goes_on_from_the_entry_before(path):
    whole = path.read_bytes()
    for end in range(whole.rindex(b'{"key"'), len(whole)):
        path.write_bytes(whole[:end])
        with opened(path, {}, afresh=False) as journal:
            journal.write("b", {"status": "failed"})
        with opened(path, {}, afresh=False) as journal:
            assert [each["status"] for each in journal.entries(["a", "b", "c"])] == [
                "unconfirmed",
                "failed",
                "pending",
            ]


@pytest.mark.parametrize(
    ("old", "new", "message"), [(b'"journal": 1', b'"journal": 2', "format 2"), (b'"unc', b"", "damaged")]
)
def test_a_journal_that_cannot_be_trusted_is_refused(path, old, new, message):
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(CommandError, match=message), opened(path, {}, afresh=False):
        pass


def test_a_batch_cannot_run_twice_at_once(path):
    with (
        opened(path, {}, afresh=False),
        pytest.raises(CommandError, match="running already"),
        opened(path, {}, True),
    ):
        pass


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_journal_is_private(path):
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
