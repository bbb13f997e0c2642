import os
import re
import shlex
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from ruamel.yaml import YAML

from otto_dsl.cli import options
from otto_dsl.cli.group import root
from otto_dsl.core.settings import SETTINGS
from otto_dsl.steps import registry
from otto_dsl.steps.verbs import elements
from tests.support.cli import ROOT

DOCS = sorted(ROOT.glob("docs/**/*.md"))


def read(name):
    return (ROOT / name).read_text("utf-8")


def test_each_example_of_the_agents_page_is_a_line_that_otto_takes(tmp_path, monkeypatch):
    (tmp_path / "commands").mkdir()
    monkeypatch.chdir(tmp_path)
    examples = "".join(re.findall(r"```sh\n(.*?)```", read("docs/reference/agents.md"), re.DOTALL))
    lines = re.findall(r"^otto (.*?)(?: &)? *(?: #.*)?$", examples, re.MULTILINE)
    assert len(lines) > 10
    for line in lines:
        command, words = root(), options.take_global(shlex.split(line))[1]
        while hasattr(command, "get_command"):
            command = command.get_command(None, words.pop(0))
        command.make_context("otto", words)


def test_the_settings_page_names_each_setting_in_all_its_forms():
    page = read("docs/reference/settings.md")
    for setting in SETTINGS:
        assert re.search(rf"\| `{setting.flag}`.*\| `{setting.variable}` \| `{setting.key}` \|", page)


def links_in(page):
    """Each link and picture inside the repository, as a file and an anchor."""
    inline = [child for token in MarkdownIt("js-default").parse(read(page)) for child in token.children or ()]
    addresses = [each.attrs.get("href") or each.attrs.get("src") for each in inline]
    parts = [each.partition("#") for each in addresses if each and "://" not in each]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


@cache
def anchors_in(page):
    """As GitHub makes them from the headings."""
    tokens = MarkdownIt().parse(read(page))
    headings = [text.content for opening, text in pairwise(tokens) if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_each_link_leads_to_a_file_and_a_heading():
    links = [
        (page, *link) for page in (ROOT / "llms.txt", *ROOT.glob("*.md"), *DOCS) for link in links_in(page)
    ]
    assert len(links) > 100
    broken = [
        f"{page.name}: {file}#{anchor}"
        for page, file, anchor in links
        if not file.exists() or (anchor and anchor not in anchors_in(file))
    ]
    assert broken == []


def test_each_page_that_the_code_names_exists():
    files = [*ROOT.glob("otto_dsl/**/*.py"), *ROOT.glob("schemas/*.json")]
    named = {path for file in files for path in re.findall(r"docs/[\w/]+\.md", read(file))}
    assert named
    assert {path for path in named if not (ROOT / path).exists()} == set()


def test_each_source_file_that_the_developers_pages_name_exists():
    pages = [ROOT / "CONTRIBUTING.md", ROOT / "docs/development/architecture.md"]
    named = {path for page in pages for path in re.findall(r"`(\w+/[\w/]+\.(?:py|js))`", read(page))}
    named.remove("tests/steps/test_count.py")  # The reader writes it.
    assert {
        path for path in named if not any((top / path).exists() for top in (ROOT, ROOT / "otto_dsl"))
    } == set()


def test_the_readme_links_to_every_page():
    assert set(DOCS) - {file for file, _ in links_in(ROOT / "README.md")} == set()


def test_the_verb_that_contributing_adds_passes_its_test(run, web, monkeypatch):
    names = dict(vars(elements))
    exec("".join(re.findall(r"```python\n(.*?)```", read("CONTRIBUTING.md"), re.DOTALL)), names)
    monkeypatch.setattr(registry, "VERBS", {**registry.VERBS, "count": names["VERBS"][0]})
    names["test_count_gives_the_number_of_matches"](run, web)


def test_the_workflow_passes_on_good_commands_and_fails_on_a_broken_one(otto, web):
    workflow = YAML(typ="safe").load(re.search(r"name: otto\n[^`]*", read("docs/guide/checks.md"))[0])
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
