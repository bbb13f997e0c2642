"""`otto learn` without the command line."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.learn import codegen
from tests.support.asking import ask
from tests.support.running import CommandRunner


@dataclass
class Learnt:
    file: Path
    shown: list[dict[str, Any]]  # the table that the person is shown
    runner: CommandRunner

    @property
    def text(self) -> str:
        return self.file.read_text("utf-8")

    def run(self, **inputs: Any) -> list[dict[str, Any]]:
        return self.runner.request(file=self.file, input=inputs)["rows"]


def learn(run: CommandRunner, url: str, examples: dict[str, str]) -> Learnt:
    """Without examples, the first list that is offered."""
    if examples:
        page = ask(run.session, run.folder, "learn.examples", {"url": url, "examples": examples})
    else:
        page = ask(run.session, run.folder, "learn.lists", {"url": url, "pick": 1})
    found = page["lists"][0]
    text = yaml_writer.to_yaml(codegen.command_for(url, page, found))
    return Learnt(yaml_writer.save(text, None, run.folder, "learnt"), found["rows"], run)
