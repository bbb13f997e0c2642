"""Gitea as a real application to time work on: 230 issues to export, and a repository to add issues to."""

from __future__ import annotations

import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode

from scripts.suites import apps
from tests.apps import servers
from tests.apps.records import PASSWORD, SEEDED, USERS

ISSUES = 230
FORMS = 50

_STORED = """select issue.name, content from issue join repository on repository.id = repo_id
    where repository.name = ? order by issue.id"""


@dataclass
class Gitea:
    app: servers.App
    cookie: str  # of a session that is signed in, as NAME=VALUE

    @property
    def list_url(self) -> str:
        return f"{self.app.url}/{USERS[0]}/office/issues?sort=oldest"

    @property
    def issue_urls(self) -> list[str]:
        return [f"{self.app.url}/{USERS[0]}/office/issues/{number + 1}" for number in range(ISSUES)]

    @property
    def form_url(self) -> str:
        return f"{self.app.url}/{USERS[0]}/inbox/issues/new"

    def stored(self, repository: str) -> list[dict[str, str]]:
        """From the database, the oldest first."""
        return [{"title": title, "note": note} for title, note in self.app.query(_STORED, repository)]


def issues(first: int, count: int) -> list[dict[str, str]]:
    return [
        {"title": f"Order {n} for Zoë & Co", "note": f"Call the supplier about R-{n * 7919}."}
        for n in range(first, first + count)
    ]


@contextmanager
def running() -> Iterator[Gitea]:
    apps.install()
    # Not in the benchmark's folder, which is closed to the user that Gitea runs as.
    with tempfile.TemporaryDirectory(prefix="otto-") as folder, servers.gitea(Path(folder)) as app:
        for each in issues(len(SEEDED) + 1, ISSUES - len(SEEDED)):
            app.api(f"/api/v1/repos/{USERS[0]}/office/issues", {"title": each["title"], "body": each["note"]})
        app.api("/api/v1/user/repos", {"name": "inbox", "auto_init": True})
        yield Gitea(app, _sign_in(app))


def _sign_in(app: servers.App) -> str:
    jar = CookieJar()
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(jar)
    )
    opener.open(
        f"{app.url}/user/login", urlencode({"user_name": USERS[0], "password": PASSWORD}).encode()
    ).close()
    return next(f"{each.name}={each.value}" for each in jar if each.name == "i_like_gitea")
