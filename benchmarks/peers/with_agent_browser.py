"""agent-browser's native program, without its Node.js launcher, in `batch` mode on a warm daemon."""

from __future__ import annotations

import json
import os
import platform
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks import pages
from benchmarks.peers import BROWSER_ARGS, READ_ROWS

PACKAGE = Path(__file__).parent / "node_modules" / "agent-browser"


class AgentBrowser:
    def __init__(self, chromium: str, folder: Path) -> None:
        processor = "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "x64"
        self._program = next(PACKAGE.glob(f"bin/agent-browser-{sys.platform}-{processor}*"))
        # Its install script does this, but npm is told to run none.
        self._program.chmod(0o755)
        self._environment = os.environ | {
            "AGENT_BROWSER_EXECUTABLE_PATH": chromium,
            "AGENT_BROWSER_ARGS": ",".join(["--no-sandbox", *BROWSER_ARGS]),
            "AGENT_BROWSER_SOCKET_DIR": str(folder),
        }

    def read_rows(self, url: str) -> list[dict]:
        return self._batch([["open", url], ["eval", READ_ROWS]])["result"]

    def fill_form(self, url: str) -> str:
        fills = [["fill", f"#field{field}", pages.typed(field)] for field in range(pages.FIELDS)]
        clicks = [["click", f"#button{button}"] for button in range(pages.BUTTONS)]
        return self._batch([["open", url], *fills, *clicks, ["get", "text", "#receipt"]])["text"]

    def close(self) -> None:
        self._run("close")

    def _batch(self, commands: list[list[str]]) -> Any:
        return json.loads(self._run("batch", "--bail", "--json", stdin=json.dumps(commands)))[-1]["result"]

    def _run(self, *arguments: str, stdin: str = "") -> str:
        return subprocess.check_output(
            [self._program, *arguments], input=stdin, env=self._environment, text=True
        )
