"""The contestants, each started when a row first needs it, and all on the same Chromium."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from benchmarks import catalogue, gitea, pages
from benchmarks.harness import Bench, Timed, timed
from benchmarks.peers import with_playwright, with_selenium
from benchmarks.peers.bare_browser import BareBrowser, BareDriver
from benchmarks.peers.with_agent_browser import AgentBrowser
from otto_dsl import Otto
from otto_dsl.browser.process.discovery import find_programs

ROOT = Path(__file__).parents[1]
SITE = "localhost"
GITEA_SITE = "127.0.0.1"
BROWSER_FLOOR = "Floor: browser"
FLOORS = {BROWSER_FLOOR: BareBrowser, "Floor: driver": BareDriver}


class Field:
    def __init__(self, bench: Bench, runs: int) -> None:
        self.bench = bench
        self.runs = runs
        self.url = bench.url
        self.chromium, self.chromedriver = map(str, find_programs(bench.otto.env.get("OTTO_BROWSER"), print))
        shutil.copytree(ROOT / "benchmarks" / "commands", bench.otto.commands, dirs_exist_ok=True)
        pages.serve(bench.web)
        catalogue.serve(bench.web)

    def cli(self, *arguments: object) -> Timed:
        """The whole `otto` process, and its value."""
        seconds, outcome = timed(lambda: self.bench.otto.plain(*arguments, "--json", timeout=600))
        return Timed(seconds, outcome.value)

    def cli_run(self, command: str, site: str = SITE, **inputs: Any) -> Timed:
        return self.cli("run", site, command, "--payload", json.dumps(inputs))

    def api_run(self, command: str, **inputs: Any) -> Any:
        return self.api.run(SITE, command, **inputs)

    def python(self, *arguments: object) -> str:
        command = [sys.executable, *map(str, arguments)]
        return subprocess.check_output(command, cwd=ROOT, env=self.bench.otto.env, text=True)

    def playwright_script(self, name: str, *arguments: object) -> Any:
        return json.loads(self.python("-m", f"benchmarks.peers.{name}", self.chromium, *arguments))

    @cached_property
    def api(self) -> Otto:
        variables = self.bench.otto.env.items()
        settings = {
            name[5:].lower(): value for name, value in variables if name.startswith("OTTO_") and value
        }
        del settings["scheduler"]  # for the tests of watches, and no argument of Otto
        return self.bench.ending.enter_context(Otto(**settings))

    @cached_property
    def gitea(self) -> gitea.Gitea:
        """A running Gitea, to which otto's browser is signed in. A host's cookies go to all of its ports."""
        running = self.bench.ending.enter_context(gitea.running())
        url = f"http://{GITEA_SITE}:{self.bench.web.port}/sign-in"
        self.bench.web.page(url, "Signed in", headers={"set-cookie": f"{running.cookie}; Max-Age=86400"})
        self.cli("extract-content", url)
        return running

    @cached_property
    def playwright(self):
        return self.bench.ending.enter_context(with_playwright.open_page(self.chromium))

    @cached_property
    def bare(self) -> dict[str, BareBrowser | BareDriver]:
        return {
            name: self.bench.ending.enter_context(closing(kind(self.chromium, self.bench.folder)))
            for name, kind in FLOORS.items()
        }

    @cached_property
    def bare_in_gitea(self) -> BareBrowser | BareDriver:
        name, _, value = self.gitea.cookie.partition("=")
        bare = self.bare[BROWSER_FLOOR]
        bare.page.post("Network.setCookie", name=name, value=value, url=self.gitea.app.url)()
        return bare

    def floors(self, work: Callable[[Any], Any], *, whole_process: bool = False) -> dict[str, Callable]:
        """Contestants that do `work` in a bare browser. A whole process has to start Python first."""

        def timed_work(browser: BareBrowser | BareDriver) -> Any:
            if whole_process:
                self.python("-c", "pass")
            return work(browser)

        return {name: partial(timed_work, browser) for name, browser in self.bare.items()}

    @cached_property
    def selenium(self):
        return self.bench.ending.enter_context(with_selenium.open_browser(self.chromium, self.chromedriver))

    @cached_property
    def agent_browser(self) -> AgentBrowser:
        agent_browser = AgentBrowser(self.chromium, self.bench.folder)
        self.bench.ending.callback(agent_browser.close)
        return agent_browser
