"""`otto learn` without the command line."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from otto_dsl.authoring.codegen import yaml_writer
from tests.support.asking import ask
from tests.support.running import CommandRunner


@dataclass
class Learnt:
    file: Path
    answer: dict[str, Any]
    runner: CommandRunner

    @property
    def shown(self) -> list[dict[str, Any]]:
        """The table that the person is shown."""
        return self.answer["rows"]

    @property
    def text(self) -> str:
        return self.file.read_text("utf-8")

    def run(self, **inputs: Any) -> list[dict[str, Any]]:
        return self.runner.request(file=self.file, input=inputs)["rows"]


def learn(run: CommandRunner, url: str, *examples: dict[str, str], **options: Any) -> Learnt:
    payload = {"url": url, "examples": list(examples), **options}
    answer = ask(run.session, run.folder, "learn.command", payload)
    return Learnt(yaml_writer.save(answer["text"], None, run.folder, "learnt"), answer, run)
