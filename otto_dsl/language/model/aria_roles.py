"""The roles that a target can name: those that the page runtime can match."""

import json
from pathlib import Path

_TABLE = (Path(__file__).parents[2] / "browser" / "page" / "locate" / "role_table.js").read_text("utf-8")
ROLES = tuple(sorted(json.loads(_TABLE[_TABLE.index("{") : _TABLE.rindex("}") + 1])))
