"""Running a command in this process, in the shared browser."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from textwrap import dedent
from typing import Any

SITE = "shop.test"
COMMAND = "example"


class CommandRunner:
    """The `run` fixture. Every form gives the result, or raises CommandError.

        run("- navigate: /\\n- return: ${{ input.n }}", n=1)    # a whole file, or its steps alone
        run.write("site.yaml", "locale: de")                    # beside shop.test/example.yaml
        run.options(dry_run=True)(text)                         # any field of RunRequest
        run.command("reddit.com", "getPosts", source="home")    # bundled, or put there with `write`

    `warnings`, `events` and `caller` are those of the latest run. `on_event` sees each event as it comes.
    """

    def __init__(self, session, folder: Path) -> None:
        from otto_dsl.runtime.request import Caller

        self.session = session
        self.folder = folder  # the caller's folder
        self.commands = folder / "commands"
        self.runs_folder: Path | None = None  # set it to keep failure reports
        self.caller = Caller()
        self.events: list[dict[str, Any]] = []
        self.on_event: Callable[[dict[str, Any]], object] = lambda event: None
        self.commands.mkdir(exist_ok=True)

    def __call__(self, text: str, /, **inputs: Any) -> Any:
        return self.options()(text, **inputs)

    def command(self, site: str, command: str, /, **inputs: Any) -> Any:
        return self.options().command(site, command, **inputs)

    def options(self, **options: Any) -> _WithOptions:
        return _WithOptions(self, options)

    def write(self, name: str, text: str, site: str = SITE) -> Path:
        return write_text(self.commands / site / name, text)

    @property
    def warnings(self) -> list[str]:
        return self.caller.warnings

    @property
    def streamed(self) -> list[Any]:
        return [event["event"] for event in self.events if event["type"] == "stream"]

    @property
    def library(self):
        from otto_dsl.language.library.library import Library
        from otto_dsl.language.model.bundled import COMMANDS
        from otto_dsl.steps.registry import VERBS

        return Library([self.commands, COMMANDS], VERBS)

    def request(self, **fields: Any) -> Any:
        """Run the RunRequest that has these fields."""
        from otto_dsl.runtime.request import Caller, RunRequest
        from otto_dsl.runtime.runner import Runner

        self.events = []
        self.caller = Caller(notify=self._notice)
        request = RunRequest(**{"folder": self.folder, **fields})
        return Runner(self.session, self.runs_folder).run(request, self.library, self.caller)

    def _notice(self, event: dict[str, Any]) -> None:
        self.events.append(event)
        self.on_event(event)


class _WithOptions:
    def __init__(self, runner: CommandRunner, options: dict[str, Any]) -> None:
        self._runner = runner
        self._options = options

    def __call__(self, text: str, /, **inputs: Any) -> Any:
        self._runner.write(f"{COMMAND}.yaml", whole_file(text))
        return self.command(SITE, COMMAND, **inputs)

    def command(self, site: str, command: str, /, **inputs: Any) -> Any:
        return self._runner.request(**{"site": site, "command": command, "input": inputs, **self._options})


def whole_file(text: str) -> str:
    """Add what a test left out. The description goes last, so that the other lines keep their numbers."""
    text = dedent(text).strip("\n")
    if text.startswith("- "):
        text = f"steps:\n{text}"
    if "\ndescription:" not in f"\n{text}":
        text += "\ndescription: A command under test."
    return f"{text}\n"


def write_text(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return path
