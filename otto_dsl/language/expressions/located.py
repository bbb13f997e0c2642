"""Mappings that remember where their values are in a file."""

from typing import Any

from otto_dsl.core.errors import Source


class Located(dict[str, Any]):
    """A mapping from a file, which knows the position of each value."""

    sources: dict[str, Source]
