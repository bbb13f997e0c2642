from pathlib import Path

import pytest

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.create import scaffold
from otto_dsl.authoring.create.templates import TEMPLATES
from otto_dsl.authoring.practice import shop
from otto_dsl.core.errors import CommandError


@pytest.fixture
def from_template(run, practice_site):
    def from_template(template, /, **inputs):
        scaffold.create(practice_site.write_commands(run.commands) / "localhost", "mine", template, None)
        return run.command("localhost", "mine", **inputs)

    return from_template


@pytest.mark.parametrize(
    ("template", "inputs", "column", "expected"),
    [
        ("list", {"limit": 10}, "price", [plant.price for plant in shop.PLANTS[:10]]),
        ("table", {}, "Code", [plant.code for plant in shop.PLANTS]),
        ("search", {"query": "cactus"}, "title", [plant.name for plant in shop.search("cactus")]),
        ("api", {}, "title", [note["title"] for note in shop.NOTES]),
    ],
    ids=["list", "table", "search", "api"],
)
def test_a_template_reads_the_practice_site_as_it_stands(from_template, template, inputs, column, expected):
    assert [row[column] for row in from_template(template, **inputs)["rows"]] == expected


def test_the_form_template_sends_once(from_template, practice_site):
    assert from_template("form", name="Me", message="Hello") == {"sent": True}
    assert [each["message"] for each in practice_site.pages.messages] == ["Hello"]


def test_the_hook_template_runs_its_function(from_template):
    assert from_template("hook") == {"texts": ["A shop to practise on"]}


def test_every_template_lints_for_any_site_and_names_the_schema(otto):
    for template in TEMPLATES:
        file, _ = scaffold.create(otto.commands / "shop.test", template, template, None)
        assert file.read_text("utf-8").startswith(yaml_writer.SCHEMA_LINE)
    assert otto("lint", otto.commands).value["problems"] == []


def test_a_command_goes_to_the_users_own_folder_and_is_listed(own_otto):
    file = Path(own_otto("create", "Shop.test", "getShoes.yaml").value["file"])
    assert file == own_otto.home / "commands/shop.test/getShoes.yaml"
    assert own_otto("commands", "show", "shop.test", "getShoes").value["file"] == str(file)


def test_an_address_names_the_site_and_the_first_page(otto):
    url = "https://www.shop.test/shoes?size=9#top"
    outcome = otto.plain("create", url, "shoes", "--template", "table", "--dir", "my files")
    assert f"- navigate: {url}\n" in (otto.folder / "my files/shop.test/shoes.yaml").read_text("utf-8")
    assert "run 'my files/shop.test/shoes.yaml'" in outcome.stdout


def test_hiding_a_bundled_command_is_said(own_otto):
    assert "in place of" in own_otto("create", "localhost", "getStock").envelope["warnings"][0]


@pytest.mark.parametrize(
    ("site", "name", "hint"),
    [
        ("reddit", "posts", "reddit.com"),
        ("../shop.test", "posts", "shop.example"),
        ("shop.test", "my shoes", "my-shoes"),
        ("shop.test", "../up", '"up"'),
        ("shop.test", "site", "site-command"),
    ],
)
def test_a_name_that_cannot_be_used_is_refused_with_one_that_can(otto, site, name, hint):
    error = otto("create", site, name, "--dir", "made").error
    assert error["code"] == "invalid_usage"
    assert hint in error["hint"]
    assert not (otto.folder / "made").exists()


@pytest.mark.parametrize("existing", ["shoes.yaml", "shoes.yml", "Shoes.yaml"])
def test_nothing_is_overwritten(tmp_path, existing):
    (tmp_path / existing).write_text("mine")
    with pytest.raises(CommandError, match="exists already"):
        scaffold.create(tmp_path, "shoes", "hook", None)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {existing: "mine"}


def test_a_hook_is_added_after_the_users_own_under_a_free_name(tmp_path):
    own = b"def get_texts_hook(ctx):\r\n    return 1"
    (tmp_path / "hooks.py").write_bytes(own)
    file, hooks = scaffold.create(tmp_path, "getTexts", "hook", None)
    assert hooks.read_bytes().startswith(own + b"\r\n")
    assert b"def get_texts_hook_2(" in hooks.read_bytes()
    assert "hook: get_texts_hook_2\n" in file.read_text("utf-8")


def test_a_broken_hooks_file_is_left_alone(tmp_path):
    (tmp_path / "hooks.py").write_text("def (")
    with pytest.raises(CommandError, match="not valid Python"):
        scaffold.create(tmp_path, "texts", "hook", None)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"hooks.py": "def ("}
