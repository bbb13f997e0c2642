"""Fixing a command a step at a time, in memory. Each fix is run before the steps after it are looked at."""

from __future__ import annotations

import codecs
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from otto_dsl.authoring.checks.loader import Check
from otto_dsl.authoring.checks.runner import Ask
from otto_dsl.authoring.repair import yaml_edits
from otto_dsl.authoring.repair.findings import Report
from otto_dsl.core import atomic_write
from otto_dsl.core.errors import CommandError
from otto_dsl.language.source.document import Document


@dataclass
class Proposal:
    # Each has `file`, `line`, `key` and `old`; a fixed one has `new`, `evidence` and perhaps `preview`.
    targets: list[dict[str, Any]] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)  # by file, with the fixes made
    failure: CommandError | None = None  # of the last run, with those texts

    @property
    def unmended(self) -> list[dict[str, Any]]:
        return [each for each in self.targets if each["new"] is None]


def save_baseline(ask: Ask, file: Path, inputs: dict[str, str] | None = None) -> bool:
    """Note what the command's targets match now. Writing a command does not fail for want of that."""
    try:
        return bool(ask("repair.saveBaseline", {"file": str(file.absolute()), "textInput": inputs or {}}))
    except CommandError as error:
        if error.code == "cancelled":
            raise
        return False


def remember(ask: Ask, check: Check) -> dict[str, object]:
    """What the command's targets matched in the check's recording."""
    return dict(ask("repair.remember", check.payload() | {"recording": str(check.recording)}))


def propose(ask: Ask, check: Check, memories: dict[str, object]) -> Proposal:
    proposal, left = Proposal(), dict(memories)
    while not proposal.unmended:
        try:
            report: Report | None = ask(
                "repair.inspect", check.payload() | {"memories": dict(left), "edits": proposal.texts}
            )
        except CommandError as error:
            if error.code == "cancelled" or not proposal.targets:
                raise
            proposal.failure = error
            break
        if not report:
            break
        del left[report["step"]]
        _fix_step(proposal, report)
    return proposal


def write(proposal: Proposal) -> None:
    """Each file keeps its line endings and its byte order mark."""
    for name, text in proposal.texts.items():
        file = Path(name)
        before = file.read_bytes()
        encoding = "utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8"
        try:
            with atomic_write.replacing(file) as stream:
                stream.write(text.replace("\n", "\r\n" if b"\r\n" in before else "\n").encode(encoding))
        except CommandError as error:
            error.hint = "Copy the site's folder to your own commands folder, and repair it there."
            raise


def _fix_step(proposal: Proposal, report: Report) -> None:
    file = report["file"]
    before = Document(proposal.texts.get(file) or Path(file).read_bytes(), file)
    place = (report["line"], report["column"])
    nodes = [yaml_edits.node_at(before, *place, finding["path"]) for finding in report["findings"]]
    edits = [
        yaml_edits.edits_for(before.text, node, finding) if "evidence" in finding else None
        for node, finding in zip(nodes, report["findings"], strict=True)
    ]
    after = Document(yaml_edits.applied(before.text, [edit for some in edits for edit in some or ()]), file)
    if after.text != before.text:
        proposal.texts[file] = after.text
    for node, finding, made in zip(nodes, report["findings"], edits, strict=True):
        fix: dict[str, object] = {"new": None}
        if made:
            new = yaml_edits.written(after.text, yaml_edits.node_at(after, *place, finding["path"]))
            fix = {"new": new, "evidence": finding["evidence"], "preview": finding.get("preview")}
        where = {"file": file, "line": before.source(node).line, "key": finding["path"][-1]}
        proposal.targets.append(where | {"old": yaml_edits.written(before.text, node)} | fix)
