"""Python names the page's functions in strings, which no linter follows."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import otto_dsl
from otto_dsl.actions.registry import ACTIONS
from otto_dsl.authoring.actions import AUTHORING_ACTIONS
from otto_dsl.browser.bidi import bundler

SOURCE = Path(otto_dsl.__file__).parent
MODULES = list((SOURCE / "browser/page").glob("*/*.js"))
PACKAGES = ("browser", "steps", "runtime", "actions", "authoring")
NAME = re.compile(r"[a-z_]+\.[a-z][A-Za-z]*")


def page_functions_in(trees):
    """Each name that starts with a page module's, or that is given to a def with a parameter `function`."""
    nodes = [node for tree in trees for node in ast.walk(tree)]
    takers = {
        node.name
        for node in nodes
        if isinstance(node, ast.FunctionDef) and "function" in [each.arg for each in node.args.args]
    }
    given = {
        argument
        for node in nodes
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in takers
        for argument in node.args
    }
    modules = {file.stem for file in MODULES}
    return {
        node.value
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and NAME.fullmatch(node.value)
        if node in given or node.value.partition(".")[0] in modules
    } - {*ACTIONS, *AUTHORING_ACTIONS}


def unknown(names):
    def is_known(name):
        try:
            return bundler.needed_by(name)
        except LookupError:
            return False

    return {name for name in names if not is_known(name)}


def test_every_page_function_that_python_names_exists():
    files = [file for package in PACKAGES for file in (SOURCE / package).rglob("*.py")]
    names = page_functions_in([ast.parse(file.read_text("utf-8")) for file in files])
    assert {"rows.read", "guard.outcome", "tracker.install", "repair_list.relearn"} <= names
    assert unknown(names) == set()


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("ask = ('rows.gone', 1)", "rows.gone"),
        ("def call(function): ...\ntab.call('gone.read')", "gone.read"),
    ],
)
def test_a_renamed_function_or_module_is_noticed(code, name):
    assert unknown(page_functions_in([ast.parse(code)])) == {name}


def test_page_modules_have_names_of_their_own_and_no_import_cycle():
    imports = {
        file.stem: re.findall(r'from "[./\w]*/(\w+)\.js"', file.read_text("utf-8")) for file in MODULES
    }
    assert len(list(TopologicalSorter(imports).static_order())) == len(MODULES)
