"""What `otto repair` finds in a step whose targets no longer match."""

from __future__ import annotations

from typing import Any, Required, TypedDict


class Finding(TypedDict, total=False):
    """One that can be fixed has `evidence`, and either `renames` or `parts`."""

    path: Required[list[str]]  # from the step to the value that is wrong
    evidence: str
    preview: list[Any]  # the first rows, as the fixed step reads them
    renames: dict[str, str]  # to make in that value
    parts: dict[str, object]  # the YAML that replaces its target


class Report(TypedDict):
    step: str
    file: str
    line: int
    column: int
    findings: list[Finding]
