"""otto installed outside the checkout. Its libraries are borrowed from the tests' own environment."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from otto_dsl.authoring.practice import shop

ROOT = Path(__file__).parents[1]
SOURCES = ("otto_dsl", "commands", "schemas")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The sources as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    for name in SOURCES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=otto", "-c", "user.email=otto@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "The sources"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True, capture_output=True)
    return folder


def pip(*arguments):
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run([sys.executable, "-m", "pip", *arguments, *offline], check=True)


def wheel(repository, folder):
    pip("wheel", repository, "--wheel-dir", folder)
    return next(folder.glob("*.whl"))


def git_url(repository, folder):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_otto_finds_its_commands_and_schemas_and_runs(source, repository, own_otto, tmp_path):
    target = tmp_path / "installed"
    pip("install", source(repository, tmp_path), "--target", target, "--no-compile")
    # With -S, the link to the checkout that an editable install leaves is not followed.
    paths = os.pathsep.join([str(target), sysconfig.get_path("purelib")])

    def installed(*arguments):
        command = [sys.executable, "-S", "-m", "otto_dsl", "--json", "--no-service", *arguments]
        environment = own_otto.env | {"PYTHONPATH": paths}
        answer = json.loads(
            subprocess.run(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE).stdout
        )
        assert answer["ok"], answer["error"]
        return answer["value"]

    commands = installed("commands", "list")["commands"]
    assert {each["site"] for each in commands} == {folder.name for folder in (ROOT / "commands").iterdir()}
    assert all(Path(each["file"]).is_relative_to(target) and not each.get("error") for each in commands)

    created = Path(installed("create", "shop.test", "first")["file"])
    assert (target / "otto_dsl/schemas/command.schema.json").as_uri() in created.read_text("utf-8")
    assert len(installed("demo", "--port", "0")["plants"]) == len(shop.search("fern"))
