import re
from pathlib import Path

import otto_dsl
from otto_dsl.core.error_codes import CATALOGUE

SOURCE = {
    file: file.read_text("utf-8")
    for file in Path(otto_dsl.__file__).parent.rglob("*")
    if file.suffix in (".py", ".js") and file.name != "error_catalogue.py"
}


def test_every_code_that_otto_raises_is_in_the_catalogue():
    raised = {
        (file.name, code)
        for file, text in SOURCE.items()
        for code in re.findall(r"""(?:CommandError|Failure)\(\s*["']([a-z]+_[a-z_]+)["']""", text)
    }
    assert len(raised) > 50
    assert {(file, code) for file, code in raised if code not in CATALOGUE} == set()


def test_every_code_in_the_catalogue_is_in_use():
    everything = "".join(SOURCE.values())
    assert [code for code in CATALOGUE if code.removeprefix("debugger_focus_") not in everything] == []
