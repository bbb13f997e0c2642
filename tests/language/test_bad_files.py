"""Each file under bad/ has its problems beside it. OTTO_UPDATE_EXPECTED=1 writes them again."""

import os
from pathlib import Path

import pytest

from otto_dsl.language.library.lint import lint
from otto_dsl.steps.registry import VERBS

FILES = sorted((Path(__file__).parent / "bad").rglob("*.yaml"))


def shown(problem):
    source = problem.source
    marked = source.text[source.column - 1 :][: source.length]
    # Lists of every verb, option or filter would change with each new one.
    hint = problem.hint.split(",")[0] + "..." if problem.hint.count(",") > 6 else problem.hint
    place = f"{source.line}:{source.column} {problem.severity} {problem.code} «{marked}»"
    return f"{place}\n{problem.message}\n{hint}\n"


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_bad_file_gets_its_messages(file):
    found = "\n".join(map(shown, lint([file], VERBS)))
    if os.environ.get("OTTO_UPDATE_EXPECTED"):
        file.with_suffix(".txt").write_text(found, "utf-8")
    assert " error " in found
    assert found == file.with_suffix(".txt").read_text("utf-8")
