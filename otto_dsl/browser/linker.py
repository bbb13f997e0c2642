"""Links the ES modules of page/ into one script, since a sandbox realm cannot import."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

SANDBOX = "otto"
# The one global that the runtime has in the sandbox: a function from a module's name to its exports.
LOADER = "globalThis.ottoModule"

_FOLDER = Path(__file__).with_name("page")
_IMPORT = re.compile(r'^import \{([^}]*)\} from "\./([\w-]+)\.js";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?function\*?|class|const) (\w+)", re.MULTILINE)
# Comments on lines of their own are a third of the source, and the socket is slow.
_COMMENT = re.compile(r"^ *(?://.*|/\*\*(?:[^*]|\*(?!/))*\*/)\n", re.MULTILINE)


@cache
def installer() -> str:
    """A statement that puts every module in the sandbox. A module's code runs when it is first used."""
    names = sorted(path.stem for path in _FOLDER.glob("*.js"))
    return f'if (typeof {LOADER} !== "function") {LOADER} = {_loader(names)};'


@cache
def private_loader(module: str) -> str:
    """An expression that gives a loader for one module, and leaves no global behind."""
    return _loader(sorted(_with_imports("calling") | _with_imports(module)))


def _loader(names: list[str]) -> str:
    factories = ",\n".join(f'"{name}": {_factory(name)}' for name in names)
    return (
        f"((factories, made) => function load(name) {{ return made[name] ??= factories[name](load); }})"
        f"({{{factories}}}, Object.create(null))"
    )


def _factory(name: str) -> str:
    source = _source(name)
    exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
    body = _IMPORT.sub(
        lambda found: f'const {{{found[1].replace(" as ", ": ")}}} = $load("{found[2]}");', source
    )
    body = _EXPORT.sub(r"\1 \2", body)
    return f'($load) => {{ "use strict";\n{body}\nreturn {{{exports}}}; }}'


def _with_imports(name: str) -> set[str]:
    return {name}.union(*(_with_imports(imported) for _, imported in _IMPORT.findall(_source(name))))


@cache
def _source(name: str) -> str:
    return _COMMENT.sub("", (_FOLDER / f"{name}.js").read_text("utf-8"))
