"""The folders that ship with otto: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_ROOT = _PACKAGE if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent

COMMANDS = _ROOT / "commands"
SCHEMAS = _ROOT / "schemas"
