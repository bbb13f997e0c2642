"""Links the ES modules of page/ into one script, since a sandbox realm cannot import.

A module is known by its file's name alone, so no two folders may hold the same name.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

SANDBOX = "otto"
# Where a sandbox keeps its modules. Under a symbol, no element's id can stand in for it.
_STORE = '(globalThis[Symbol.for("otto")] ??= {})'
_LOADER = "const $load = (name) => ($modules[name].exports ??= $modules[name]($load));"

_FOLDER = Path(__file__).parents[1] / "page"
_IMPORT = re.compile(r'^import \{([^}]*)\} from "[./\w]*/(\w+)\.js";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?function\*?|class|const) (\w+)", re.MULTILINE)
# Comments on lines of their own are a third of the source, and the socket is slow.
_COMMENT = re.compile(r"^ *(?://.*|/\*\*(?:[^*]|\*(?!/))*\*/)\n", re.MULTILINE)


@cache
def needed_by(function: str) -> frozenset[str]:
    """The modules that a call of "module.function" needs."""
    return _with_imports("rpc") | _with_imports(function.partition(".")[0])


def installer(modules: Iterable[str]) -> str:
    """A script that puts modules in the sandbox. A module's code runs when it is first used."""
    return f"{{ const $modules = {_STORE}; {_definitions(modules)} }}"


def caller(function: str, entry: str, *, carrying: bool, in_page_world: bool = False, more: str = "") -> str:
    """A function that calls `function` through `entry` of rpc.js, with `more` as its last argument.

    Unless it is carrying the modules, it gives undefined where one is missing. It leaves nothing in the
    page's own world.
    """
    needed = sorted(needed_by(function))
    return f"""(...$given) => {{
const $modules = {"{}" if in_page_world else _STORE};
{_definitions(needed) if carrying else f"if (!{needed}.every((name) => $modules[name])) return;"}
{_LOADER}
return $load("rpc").{entry}($load, {json.dumps(function)}, [...$given, {more}]);
}}"""


def starter(function: str, *arguments: object) -> str:
    """A function that calls `function` in the page's own world, and leaves none of the modules there."""
    module, _, name = function.partition(".")
    return f"""() => {{
const $modules = {{}};
{_definitions(_with_imports(module))}
{_LOADER}
$load("{module}").{name}(...{json.dumps(arguments)});
}}"""


def _definitions(modules: Iterable[str]) -> str:
    return "\n".join(f'$modules["{name}"] ??= {_factory(name)};' for name in sorted(modules))


@cache
def _factory(name: str) -> str:
    source = _source(name)
    exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
    body = _IMPORT.sub(
        lambda found: f'const {{{found[1].replace(" as ", ": ")}}} = $load("{found[2]}");', source
    )
    body = _EXPORT.sub(r"\1 \2", body)
    return f'($load) => {{ "use strict";\n{body}\nreturn {{{exports}}}; }}'


@cache
def _with_imports(name: str) -> frozenset[str]:
    return frozenset({name}).union(
        *(_with_imports(imported) for _, imported in _IMPORT.findall(_source(name)))
    )


@cache
def _source(name: str) -> str:
    return _COMMENT.sub("", next(_FOLDER.glob(f"*/{name}.js")).read_text("utf-8"))
