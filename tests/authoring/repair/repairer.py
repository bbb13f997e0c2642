"""`otto repair` without the command line."""

from __future__ import annotations

from functools import partial
from typing import Any

from otto_dsl.authoring.checks.loader import Check
from otto_dsl.authoring.repair import proposal as proposing
from tests.support.asking import ask
from tests.support.running import CommandRunner, whole_file


class Repairer:
    """Records a command on the site as it is now, to fix it once the site has changed."""

    def __init__(self, run: CommandRunner, text: str, site: str = "shop.test") -> None:
        self._run = run
        self._ask = partial(ask, run.session, run.folder)
        self.text = whole_file(text)
        self.file = run.write("example.yaml", self.text, site)
        self._check = Check(self.file, self.file, run.folder / "example.har")
        self.recorded = run.request(file=self.file, record=self._check.recording, dry_run=True)
        self._snapshots = proposing.remember(self._ask, self._check)

    def propose(self, **example: str) -> proposing.Proposal:
        return proposing.propose(self._ask, self._check.payload(), self._snapshots, example)

    def result(self, proposal: proposing.Proposal | None = None, **options: Any) -> Any:
        """What the command gives now, with the proposal's changes."""
        try:
            if proposal:
                proposing.write(proposal)
            return self._run.request(file=self.file, **options)
        finally:
            self.file.write_text(self.text, "utf-8")
