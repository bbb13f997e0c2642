"""The mistakes in a watch's file, including those that only its command can show."""

from pathlib import Path

from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings
from otto_dsl.language.source.diagnostics import Problem
from otto_dsl.watch import definition, reading
from otto_dsl.watch.folder import WatchFolder


def problems_in(file: Path, settings: Settings) -> list[Problem]:
    watch, problems = definition.parse(file)
    if watch is None:
        return problems
    folder = WatchFolder(settings.home)
    try:
        reading.prepare(watch, folder.secrets(watch.name) if file.parent == folder.path else {}, settings)
    except CommandError as error:
        is_about_input = "input" in error.code
        source = watch.sources.get("input" if is_about_input else "watch", watch.sources["watch"])
        code = "unknown_command" if error.code.startswith("unknown_") else "invalid_value"
        problems.append(Problem(source, code, error.message.removesuffix("."), error.hint))
    return problems
