import os
import re
import shlex

from ruamel.yaml import YAML

from otto_dsl.cli import options
from otto_dsl.cli.group import root
from otto_dsl.core.settings import SETTINGS
from tests.support.cli import ROOT


def read(name):
    return (ROOT / name).read_text("utf-8")


def test_each_example_of_the_agents_page_is_a_line_that_otto_takes(tmp_path, monkeypatch):
    (tmp_path / "commands").mkdir()
    monkeypatch.chdir(tmp_path)
    lines = re.findall(r"^otto (.*?)(?: &)? *(?:#.*)?$", read("docs/agents.md"), re.MULTILINE)
    assert len(lines) > 10
    for line in lines:
        command, words = root(), options.take_global(shlex.split(line))[1]
        while hasattr(command, "get_command"):
            command = command.get_command(None, words.pop(0))
        command.make_context("otto", words)


def test_the_settings_page_names_each_setting_in_all_its_forms():
    page = read("docs/settings.md")
    for setting in SETTINGS:
        assert re.search(rf"\| `{setting.flag}`.*\| `{setting.variable}` \| `{setting.key}` \|", page)


def test_links_lead_somewhere():
    pages = [ROOT / "llms.txt", ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(r"\]\(([\w./-]+\.(?:md|json|txt))[)#]", page.read_text("utf-8"))
    ]
    assert links
    assert {str(link) for link in links if not link.exists()} == set()


def test_the_workflow_passes_on_good_commands_and_fails_on_a_broken_one(otto, web):
    workflow = YAML(typ="safe").load(re.search(r"```yaml\n(.*?)```", read("docs/ci.md"), re.DOTALL)[1])
    runs = [step.get("run", "") for step in workflow["jobs"]["commands"]["steps"]]
    lint, *others = [shlex.split(line)[1:] for line in runs if line.startswith("otto ")]
    web.page("https://shop.test/", "<title>Shop</title>")
    otto.write("title.yaml", "description: A.\nsteps:\n  - navigate: /\n  - return: ${{ page.title }}")
    assert otto("check", "--add", "shop.test", "title").code == 0
    assert [otto.plain(*line).code for line in (lint, *others)] == [0, 0, 0]

    otto.write("title.yaml", "description: A.\nsteps:\n  - clik: a")
    outcome = otto.plain(*lint)
    assert outcome.code == 1
    assert outcome.stdout.replace(os.sep, "/").startswith("::error file=commands/shop.test/title.yaml,line=3")
