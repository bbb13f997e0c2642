"""The functions of a hooks.py, read without running it."""

import ast
import re
import warnings
from functools import lru_cache
from typing import NamedTuple

from otto_dsl.core.errors import Source
from otto_dsl.language.source.diagnostics import Problem


class Signature(NamedTuple):
    names: list[str] | None  # what it takes after `ctx`; None if that could be anything
    required: list[str]


class HookFile(NamedTuple):
    functions: dict[str, Signature]
    problem: Problem | None = None


def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name).replace("-", "_")


@lru_cache(maxsize=64)
def read_hooks(code: bytes, file: str) -> HookFile:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(code, file)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line, column = getattr(error, "lineno", None) or 1, getattr(error, "offset", None) or 1
        source = Source(file, line, max(column, 1), 1, (getattr(error, "text", None) or "").rstrip())
        message = f"This is not valid Python: {getattr(error, 'msg', error)}"
        return HookFile({}, Problem(source, "invalid_hook", message, "Fix the line."))
    functions = {}
    for statement in module.body:
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            functions[statement.name] = _signature(statement)
        elif isinstance(statement, ast.Assign):
            names = [target.id for target in statement.targets if isinstance(target, ast.Name)]
            functions |= dict.fromkeys(names, Signature(None, []))
        elif isinstance(statement, ast.ImportFrom):
            functions |= {alias.asname or alias.name: Signature(None, []) for alias in statement.names}
    return HookFile(functions)


def _signature(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Signature:
    if function.decorator_list:
        return Signature(None, [])
    arguments = function.args
    positional = [argument.arg for argument in (*arguments.posonlyargs, *arguments.args)]
    required = positional[1 : len(positional) - len(arguments.defaults)]
    keywords = dict(
        zip((argument.arg for argument in arguments.kwonlyargs), arguments.kw_defaults, strict=True)
    )
    required += [name for name, default in keywords.items() if default is None]
    return Signature(None if arguments.kwarg else [*positional[1:], *keywords], required)
