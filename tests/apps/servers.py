"""The applications: each is seeded in an empty folder, and runs on loopback."""

import base64
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import time
import urllib.request
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from scripts.suites.apps import program
from tests.apps.records import DEPARTMENTS, PASSWORD, SEEDED, USERS

START_SECONDS = 600

WAGTAIL_SETTINGS = """
INSTALLED_APPS.append("expenses")
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
"""

GITEA_SETTINGS = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[service]
REQUIRE_SIGNIN_VIEW = true
[cron.update_checker]
ENABLED = false
"""


@dataclass
class App:
    url: str
    database: Path

    def query(self, sql, *values):
        with closing(sqlite3.connect(f"file:{self.database}?mode=ro", uri=True)) as connection:
            return connection.execute(sql, values).fetchall()

    def api(self, path, body, method="POST"):
        login = base64.b64encode(f"{USERS[0]}:{PASSWORD}".encode()).decode()
        headers = {"Content-Type": "application/json", "Authorization": f"Basic {login}"}
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.loads(reply.read() or "null")


@contextmanager
def wagtail(folder):
    """Wagtail's admin at /admin/ and Django's at /django-admin/, over the same table."""
    python, port = program("wagtail", "python"), _free_port()
    subprocess.run([program("wagtail", "wagtail"), "start", "office", folder], check=True)
    shutil.copytree(Path(__file__).parent / "wagtail_site", folder / "expenses")
    (folder / "expenses" / "__init__.py").touch()
    with (folder / "office" / "settings" / "base.py").open("a") as settings:
        settings.write(WAGTAIL_SETTINGS)
    options = {"cwd": folder, "env": os.environ | {"DJANGO_SETTINGS_MODULE": "office.settings.dev"}}
    seed = {"password": PASSWORD, "users": USERS, "records": [each._asdict() for each in SEEDED]}
    subprocess.run([python, "-m", "expenses.seed"], input=json.dumps(seed).encode(), check=True, **options)
    with _serving(
        [python, "manage.py", "runserver", "--noreload", f"127.0.0.1:{port}"], port, **options
    ) as url:
        yield App(url, folder / "db.sqlite3")


@contextmanager
def mlflow(folder):
    """An experiment for each record. The first has a run for each record, and each run has a file."""
    port = _free_port()
    command = [
        program("mlflow", "mlflow"),
        "server",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--workers",
        "1",
    ]
    env = os.environ | {
        "MLFLOW_BACKEND_STORE_URI": "sqlite:///mlflow.sqlite",
        "MLFLOW_DISABLE_TELEMETRY": "true",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        "PATH": f"{command[0].parent}{os.pathsep}{os.environ['PATH']}",
    }
    with _serving(command, port, cwd=folder, env=env) as url:
        app = App(url, folder / "mlflow.sqlite")
        for each in SEEDED:
            tags = [{"key": "department", "value": each.department}]
            app.api(
                "/api/2.0/mlflow/registered-models/create", {"name": each.title, "description": each.note}
            )
            app.api("/api/2.0/mlflow/experiments/create", {"name": each.title, "tags": tags})
        for number, each in enumerate(SEEDED[:12]):
            run = {"experiment_id": "1", "run_name": each.title, "start_time": 1767225600000 + number * 60000}
            run_id = app.api("/api/2.0/mlflow/runs/create", run)["run"]["info"]["run_id"]
            app.api(
                "/api/2.0/mlflow/runs/log-parameter", {"run_id": run_id, "key": "owner", "value": each.owner}
            )
        yield app


@contextmanager
def gitea(folder):
    """The repository alice/office, with an issue for each record."""
    port = _free_port()
    (folder / "app.ini").write_text(GITEA_SETTINGS.format(port=port))
    command = [program("gitea", "gitea"), "--work-path", folder, "--config", folder / "app.ini"]
    options = {
        "cwd": folder,
        "env": {"HOME": str(folder), "PATH": f"{command[0].parent}:{os.environ['PATH']}"},
    }
    if os.geteuid() == 0:
        # Gitea does not run as root.
        options["user"] = "nobody"
        for path in (folder, folder / "app.ini"):
            shutil.chown(path, "nobody")
    subprocess.run([*command, "migrate"], check=True, stdout=subprocess.DEVNULL, **options)
    for name in USERS:
        user = ["--username", name, "--password", PASSWORD, "--email", f"{name}@example.test"]
        subprocess.run(
            [*command, "admin", "user", "create", *user, "--must-change-password=false"],
            check=True,
            **options,
        )
    with _serving([*command, "web"], port, **options) as url:
        app, repository = App(url, folder / "data" / "gitea.db"), "/api/v1/repos/alice/office"
        app.api("/api/v1/user/repos", {"name": "office", "auto_init": True})
        for name in USERS[1:]:
            app.api(f"{repository}/collaborators/{name}", {"permission": "write"}, "PUT")
        labels = {
            name: app.api(f"{repository}/labels", {"name": name, "color": "#3366aa"})["id"]
            for name in DEPARTMENTS
        }
        for each in SEEDED:
            issue = {"title": each.title, "body": each.note, "labels": [labels[each.department]]}
            app.api(f"{repository}/issues", issue | {"assignees": [each.owner]})
        yield app


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def _serving(command, port, **options):
    log = options["cwd"] / "server.log"
    with log.open("wb") as output, psutil.Popen(command, stdout=output, stderr=output, **options) as server:
        try:
            give_up_at = time.monotonic() + START_SECONDS
            while not _is_listening(port):
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < give_up_at, log.read_text()
                time.sleep(0.3)
            yield f"http://127.0.0.1:{port}"
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*server.children(recursive=True), server]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
