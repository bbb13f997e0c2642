"""Mappings that remember where their values stand in a file."""

from typing import Any

from otto_dsl.core.errors import Source


class Located(dict[str, Any]):
    """A mapping from a file, which knows where each of its values stands."""

    sources: dict[str, Source]
