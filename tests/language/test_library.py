import os
import subprocess
import sys

import pytest

from otto_dsl.language.library.descriptor_cache import descriptors
from otto_dsl.language.library.library import Library
from otto_dsl.steps.registry import VERBS
from tests.support.failing import failure_of

NEEDS_THE_SITE = "requiresAuth: true\nsteps:\n- each: []\n  shape: row\n- hook: helper"


@pytest.fixture
def library(tmp_path, write):
    write("bundled/shop.test/site.yaml", "locale: de\npace: 1s\nshapes: {row: {}}\naliases: {old.name: list}")
    write("bundled/shop.test/hooks.py", "raise SystemExit\ndef helper(ctx): ...")
    for name in ("checkLogin", "gotoLogin", "list", "_private", "checks/list"):
        write(f"bundled/shop.test/{name}.yaml", "- return: bundled")
    return Library([tmp_path / "own", tmp_path / "bundled"], VERBS)


@pytest.mark.parametrize(
    ("file", "site_line"),
    [
        ("own/shop.test/new.yaml", ""),
        ("elsewhere/shop.test/new.yml", ""),
        ("jo.doe/new.yaml", "site: shop.test\n"),
    ],
)
def test_a_file_of_a_bundled_site_gets_its_settings_auth_pair_and_hooks(library, write, file, site_line):
    command = library.file(write(file, site_line + NEEDS_THE_SITE))
    assert (command.site.name, command.id, command.site.locale) == ("shop.test", "new", "de")
    assert list(command.callees) == ["checkLogin", "gotoLogin"]
    assert command.hooks_file.parent.parent.name == "bundled"


def test_the_first_folder_wins_and_its_site_file_wins_key_by_key(library, write):
    write("own/shop.test/list.yaml", "- return: own")
    write("own/shop.test/site.yaml", "pace: 5s")
    command = library.command("Shop.test", "list")
    assert (command.steps[0].main, command.site.pace, command.site.locale) == ("own", 5, "de")


def test_a_single_file_does_not_use_the_files_next_to_it(library, write):
    write("lone/other.yaml", "site: shop.test\nsteps: [{return: 1}]")
    file = write("lone/a.yaml", "site: shop.test\nsteps: [{call: other}]")
    assert failure_of(library.file, file).details["problems"][0]["code"] == "unknown_command"


def test_a_command_is_compiled_once_and_again_as_soon_as_anything_it_uses_changes(library, write):
    write("own/shop.test/a.yaml", "- call: list")
    assert library.command("shop.test", "a") is Library(library.folders, VERBS).command("shop.test", "a")
    callee = write("own/shop.test/list.yaml", "- return: one")
    assert library.command("shop.test", "a").callees["list"].steps[0].main == "one"
    before = callee.stat()
    write("own/shop.test/list.yaml", "- return: two")
    os.utime(callee, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert library.command("shop.test", "a").callees["list"].steps[0].main == "two"


def test_names_that_are_not_commands_are_refused_with_the_nearest(library):
    assert failure_of(library.command, "shop.tset", "list").hint == 'Did you mean "shop.test"?'
    assert failure_of(library.command, "shop.test", "lsit").hint == 'Did you mean "list"?'
    for name in ("_private", "site", "checks/list", "../shop.test/list"):
        assert failure_of(library.command, "shop.test", name).code == "unknown_command"
    assert library.command("shop.test", "_private", private=True).id == "_private"


def test_a_broken_file_is_listed_with_its_error_and_breaks_no_other(library, write):
    write("own/shop.test/broken.yaml", "- clik: a")
    listed = {each["id"]: each for each in library.descriptors()}
    assert list(listed) == ["broken", "checkLogin", "gotoLogin", "list"]
    assert listed["broken"]["error"]["source"]["line"] == 2
    assert listed["list"]["description"] == "A command under test."


def test_a_mistake_in_a_called_command_is_shown_where_it_is(library, write):
    write("own/shop.test/a.yaml", "- call: b")
    write("own/shop.test/b.yaml", "- call: c")
    write("own/shop.test/c.yaml", "- call: a")
    error = failure_of(library.command, "shop.test", "a")
    assert (error.code, error.source.file[-6:]) == ("invalid_command", "c.yaml")
    assert "a → b → c → a" in error.message


def test_aliases_come_from_the_site_file(library):
    assert (library.alias("old.name"), library.alias("other")) == (("shop.test", "list"), None)


@pytest.mark.parametrize("site", ["localhost", "127.0.0.1"])
def test_this_machine_is_a_site(library, write, site):
    write(f"own/{site}/a.yaml", "- return: 1")
    assert library.command(site, "a").site.home == f"http://{site}/"


def test_the_cached_list_follows_the_files_and_survives_damage(library, write, tmp_path):
    cache = tmp_path / "cache.json"
    assert descriptors(library.folders, cache, lambda: VERBS) == library.descriptors()
    write("own/shop.test/new.yaml", "- return: 1")
    assert descriptors(library.folders, cache, lambda: VERBS, "shop.test")[-1]["id"] == "new"
    cache.write_text("[")
    assert descriptors(library.folders, cache, lambda: VERBS) == library.descriptors()


def test_the_cached_list_needs_no_yaml_parser(library, tmp_path):
    descriptors(library.folders, tmp_path / "cache.json", lambda: VERBS)
    code = (
        "import sys, pathlib; from otto_dsl.language.library.descriptor_cache import descriptors;"
        "cache, *roots = map(pathlib.Path, sys.argv[1:]);"
        "print(len(descriptors(roots, cache, None)), {'ruamel', 'yaml', 'jinja2'} & set(sys.modules))"
    )
    arguments = [sys.executable, "-c", code, tmp_path / "cache.json", *library.folders]
    assert subprocess.run(arguments, capture_output=True, text=True, check=True).stdout == "3 set()\n"
