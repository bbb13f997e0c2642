"""The folders that ship with otto: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

from otto_dsl.core.settings import Settings

_PACKAGE = Path(__file__).parents[2]
_ROOT = _PACKAGE if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent

COMMANDS = _ROOT / "commands"
SCHEMAS = _ROOT / "schemas"


def command_folders(settings: Settings) -> list[Path]:
    """In the order in which they are searched."""
    return [*settings.user_command_folders, COMMANDS]
