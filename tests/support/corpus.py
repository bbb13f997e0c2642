"""Captures of real sites, which are no part of the repository."""

import json
from pathlib import Path
from typing import Any

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"


def read_capture(path: Path) -> tuple[str, Any]:
    """A capture's text, and its model-labelled expected values."""
    return path.read_text("utf-8"), json.loads(path.with_suffix(".expected.json").read_bytes())
