"""The real `otto` program, with a home folder of its own."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from shutil import which
from typing import Any

from tests.support.running import COMMAND, SITE, whole_file, write_text

ROOT = Path(__file__).parents[2]
# Under Wine, the browser is that of a Linux driver. See scripts/suites/windows.py.
REMOTE = os.environ.get("TEST_REMOTE")
EXTRA_BROWSER_ARGS = shlex.split(os.environ.get("TEST_BROWSER_ARGS", ""))


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @property
    def envelopes(self) -> list[dict[str, Any]]:
        """Standard output as one envelope, or as one a line, each checked against the schema."""
        try:
            documents = [json.loads(self.stdout)]
        except ValueError:
            documents = [json.loads(line) for line in self.stdout.splitlines()]
        for document in documents:
            _envelope_validator().validate(document)
        return documents

    @property
    def envelope(self) -> dict[str, Any]:
        assert self.stdout, f"otto printed no envelope: {self.stderr}"
        return self.envelopes[-1]

    @property
    def value(self) -> Any:
        assert self.envelope["ok"], self.envelope["error"]
        return self.envelope["value"]

    @property
    def error(self) -> dict[str, Any]:
        assert not self.envelope["ok"], self.envelope["value"]
        return self.envelope["error"]


class Otto:
    """The `otto` fixture.

        otto("run", "shop.test", "example", "n=1").value    # JSON output: .value, .error, .envelope, .code
        otto.plain("commands", "list").stdout               # as a person sees it
        otto.start("dev")                                   # a Popen, for signals and streams
        otto.write("example.yaml", text)                    # a command of shop.test

    All take `env` and `cwd`; the first two take `stdin`. A traceback in the output fails the test.
    """

    def __init__(self, home: Path, folder: Path, browser_args: tuple[str, ...]) -> None:
        self.home = home
        self.folder = folder  # the current folder
        self.commands = folder / "commands"
        self.commands.mkdir(parents=True, exist_ok=True)
        self.env = {
            **{name: value for name, value in os.environ.items() if not name.startswith("OTTO_")},
            "OTTO_HOME": str(home),
            "OTTO_COMMANDS": str(self.commands),
            "OTTO_HEADLESS": "1",
            "OTTO_SCHEDULER": "none",  # never the user's own crontab
            "OTTO_BROWSER_ARGS": shlex.join([*browser_args, *EXTRA_BROWSER_ARGS]),
            "OTTO_REMOTE": REMOTE or "",
        }
        if "OTTO_BROWSER" in os.environ:
            self.env["OTTO_BROWSER"] = os.environ["OTTO_BROWSER"]

    def __call__(self, *arguments: object, env: dict[str, str] | None = None, **options: Any) -> Outcome:
        outcome = self.plain(*arguments, env={"OTTO_OUTPUT": "json", **(env or {})}, **options)
        assert outcome.envelope
        return outcome

    def plain(self, *arguments: object, stdin: str = "", timeout: float = 120, **options: Any) -> Outcome:
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(stdin, timeout)
            finally:
                process.kill()
        assert "Traceback (most recent call last)" not in stdout + stderr, stdout + stderr
        return Outcome(process.returncode, stdout, stderr)

    def start(
        self, *arguments: object, env: dict[str, str] | None = None, cwd: Path | None = None
    ) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [program(), *map(str, arguments)],
            cwd=cwd or self.folder,
            env={**self.env, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def write(self, name: str, text: str, site: str = SITE) -> Path:
        return write_text(self.commands / site / name, text)

    def run(self, text: str, *arguments: object, site: str = SITE, **options: Any) -> Outcome:
        """Run a whole file, or its steps alone, as shop.test/example."""
        self.write(f"{COMMAND}.yaml", whole_file(text), site)
        return self("run", site, COMMAND, *arguments, **options)

    def stop(self) -> None:
        self.plain("stop")


def program() -> str:
    found = which("otto", path=str(Path(sys.executable).parent))
    assert found, "otto is not installed beside this Python"
    return found


@cache
def _envelope_validator():
    from jsonschema import Draft202012Validator

    return Draft202012Validator(json.loads((ROOT / "schemas/envelope.schema.json").read_text("utf-8")))
