import shutil
import subprocess

import pytest

from tests.support.cli import program

SEARCH = """
description: Search the shop.
inputFields:
  - {name: query, type: string}
  - {name: sort, type: string, enum: [price, date]}
steps:
  - return: 1
"""


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("otto --json run sho", ["shop.test"]),
        ("otto commands show shop.test ", ["search"]),
        ("otto run shop.test search query=a ", ["sort="]),
        ("otto test shop.test search sort=p", ["price"]),
        ("otto run shop.test search --output c", ["csv"]),
        ("otto status --js", ["--json"]),
    ],
)
def test_bash_completes_sites_commands_inputs_and_their_choices(otto, line, offered):
    otto.write("search.yaml", SEARCH)
    script = (
        'eval "$("$0" completion bash)"; COMP_LINE=$1; COMP_POINT=${#1}; _otto_completion "$0"; '
        'echo "${COMPREPLY[@]}"'
    )
    printed = subprocess.check_output(["bash", "-c", script, program(), line], env=otto.env, text=True)
    assert printed.split() == offered
