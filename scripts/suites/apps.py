"""Do everyday jobs in Wagtail, Django's admin, MLflow and Gitea, installed on this computer."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from scripts import machine
from scripts.suites import Suite, pytest

FOLDER = Path(os.environ.get("APPS_FOLDER", machine.ROOT / "build" / "apps"))
# Each application has a Python environment of its own, so that its libraries cannot affect otto's.
PYTHON_APPS = {"wagtail": ["wagtail==8.1.1", "django==5.2.20"], "mlflow": ["mlflow==3.18.0"]}
GITEA = "gitea=1.25.5"
GITEA_FOLDER = FOLDER / "gitea" / "env"


def program(app: str, name: str) -> Path:
    return (GITEA_FOLDER if app == "gitea" else FOLDER / app) / "bin" / name


def install() -> None:
    for app, packages in PYTHON_APPS.items():
        if not program(app, app).exists():
            machine.say(f"Installing {app} in {FOLDER}. This is done once.")
            machine.must(sys.executable, "-m", "venv", FOLDER / app)
            machine.must(program(app, "pip"), "install", "--quiet", *packages)
    if not program("gitea", "gitea").exists():
        conda = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
        if not conda:
            sys.exit("Gitea comes from conda-forge, so this needs micromamba, mamba or conda.")
        machine.say(f"Installing gitea in {FOLDER}. This is done once.")
        machine.must(
            conda, "create", "-qy", "-p", GITEA_FOLDER, "--override-channels", "-c", "conda-forge", GITEA
        )


def run(arguments: Sequence[str]) -> int:
    install()
    # An application's tests share its server, its browser and its login.
    return pytest("-m", "apps", "--numprocesses=0", *arguments)


SUITE = Suite(run, tests=["tests/apps/*"], tools={"Xvfb": "xvfb", "git": "git"})
