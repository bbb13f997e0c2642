"""The files that `otto create` writes."""

import itertools
import re
from pathlib import Path
from typing import NamedTuple

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.create import templates
from otto_dsl.core import atomic_write
from otto_dsl.core.errors import CommandError
from otto_dsl.language.compiler.hook_signatures import read_hooks, snake_case
from otto_dsl.language.model import folders

_PRACTICE_SITE = "localhost"
_FIRST_ADDRESS = re.compile(r"(?<=- navigate: ).*|(?<=- fetch: ).*")
_HOOK_IMPORTS = "from otto_dsl import CommandError, Context\n"


class Created(NamedTuple):
    file: Path
    hooks: Path | None


def create(site_folder: Path, name: str, template: str, url: str | None) -> Created:
    """Write the command `name`, which starts at `url` if there is one."""
    for file in folders.yaml_files(site_folder):
        if file.stem.lower() == name.lower():
            raise yaml_writer.exists_already(file, "Choose another name")
    text = templates.read(f"{template}.yaml")
    hooks = site_folder / folders.HOOKS_FILE if template == "hook" else None
    if hooks:
        text = text.replace("FUNCTION", _add_hook(hooks, name))
    if url or site_folder.name != _PRACTICE_SITE:
        text = _FIRST_ADDRESS.sub(
            lambda _: yaml_writer.inline(url or f"https://{site_folder.name}/"), text, 1
        )
        text = f"# The words and selectors below are examples: replace them with your page's.\n{text}"
    text = f"{yaml_writer.SCHEMA_LINE}\n{text}"
    return Created(yaml_writer.save(text, site_folder / f"{name}.yaml", site_folder, name), hooks)


def _add_hook(file: Path, command: str) -> str:
    """Add a function after what the file holds, and give its name."""
    code = folders.read_file(file) or b""
    if isinstance(code, str):
        raise CommandError("file_not_written", f"Could not add to {file}: {code}.")
    if problem := read_hooks(code, str(file)).problem:
        raise CommandError("invalid_command", problem.message, hint=problem.hint, source=problem.source)
    # The ending keeps the name clear of Python's own, such as `import` and `list`.
    stem = f"{snake_case(command).strip('_')}_hook"
    names = (f"{stem}_{n}" if n > 1 else stem for n in itertools.count(1))
    function = next(name for name in names if name.encode() not in code)
    has_imports = {"CommandError", "Context"} <= read_hooks(code, str(file)).functions.keys()
    parts = [_HOOK_IMPORTS] * (not has_imports) + [
        templates.read("hook.py.txt").replace("FUNCTION", function)
    ]
    added = "\n\n\n" * bool(code.strip()) + "\n\n".join(parts)
    newline = "\r\n" if b"\r\n" in code else "\n"
    with atomic_write.replacing(file) as stream:
        stream.write(code.rstrip() + added.replace("\n", newline).encode())
    return function
