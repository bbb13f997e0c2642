import io
import json
import zipfile

import pytest

from otto_dsl.actions.call import library_of
from otto_dsl.authoring.sharing import archive, exporting, importing
from otto_dsl.core.settings import Settings
from otto_dsl.language.model.bundled import command_folders
from tests.support.running import write_text

MAIN = """# yaml-language-server: $schema=file:///home/ann/otto/command.schema.json
description: Order.
inputFields:
  - {name: token, type: string, secret: true, default: hunter2}
steps:
  - call: _helper  # shared steps
"""
HELPER = "description: Help.\nsteps:\n  - hook: greet\n  - navigate: https://cdn.other.test/a\n"
READS = "description: Read.\nsteps:\n  - navigate: /\n"
FILES = {
    "order.yaml": MAIN,
    "_helper.yaml": HELPER,
    "site.yaml": "hosts: [other.test]\n",
    "hooks.py": "def greet(ctx):\n    return 1\n",
    "unrelated.yaml": READS,
    "checks/order.har": "private",
}


def home_with(folder, files, site="shop.test"):
    for name, text in files.items():
        write_text(folder / "commands" / site / name, text)
    return Settings({"home": str(folder)})


def exported(settings, name="order"):
    roots = command_folders(settings)
    return exporting.export(library_of(roots).command("shop.test", name), roots, print)


def zipped(files, **manifest):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("otto.json", json.dumps({"version": 1, "site": "shop.test", "command": "a"} | manifest))
        for name, text in files.items():
            file.writestr(name, text)
    return content.getvalue()


def test_a_command_travels_with_what_it_needs_and_is_added_only_on_request(own_otto, tmp_path):
    home_with(tmp_path, FILES)
    file = own_otto("export", "shop.test", "order").value["file"]
    assert own_otto("export", "shop.test", "order").error["code"] == "file_exists"
    texts = {entry.name: text for entry, text in archive.read((tmp_path / file).read_bytes()).files.items()}
    assert texts.keys() == {"order.yaml", "_helper.yaml", "site.yaml", "hooks.py"}
    assert not any(private in texts["order.yaml"] for private in ("hunter2", "/home/ann"))

    elsewhere = {"OTTO_COMMANDS": ""}
    asked = own_otto("import", file, env=elsewhere).error
    assert asked["code"] == "confirmation_required"
    assert asked["details"]["sites"] == ["shop.test", "cdn.other.test", "other.test"]
    assert (asked["details"]["writes"], asked["details"]["code"]) == (True, ["Python"])
    assert not (own_otto.home / "commands").exists()
    assert len(own_otto("import", file, "--yes", env=elsewhere).value["files"]) == 4
    assert "# shared steps" in (own_otto.home / "commands/shop.test/order.yaml").read_text()
    assert own_otto("import", file, env=elsewhere).value["files"] == []


@pytest.mark.parametrize(
    "change",
    [
        {"site.yaml": "headers: {Authorization: Bearer abc}\n"},
        {"order.yaml": READS.replace("/\n", "https://ann:hunter2@shop.test/\n")},
    ],
)
def test_a_written_login_is_not_exported(tmp_path, fails, change):
    with fails("invalid_command") as caught:
        exported(home_with(tmp_path, FILES | change))
    assert "password or a token" in caught.value.message


def test_several_site_files_become_one(tmp_path):
    home_with(tmp_path / "team", {"site.yaml": "locale: de\n"})
    home_with(tmp_path, {"order.yaml": READS, "site.yaml": "locale: fr\npace: 3s\n"})
    packed = exported(Settings({"home": str(tmp_path), "commands": [str(tmp_path / "team/commands")]}))
    assert packed.files["shop.test", "site.yaml"] == "locale: de\npace: 3s\n"


@pytest.mark.parametrize(
    "name",
    [
        "../a.yaml",
        "/tmp/a.yaml",
        "shop.test/../../a.yaml",
        "shop.test\\..\\a.yaml",
        "C:/a.yaml",
        "shop.test/a.sh",
        "shop.test/nul.yaml",
        "shop.test/A.yaml",
    ],
)
def test_an_archive_cannot_name_another_place(fails, name):
    with fails("invalid_archive"):
        archive.read(zipped({"shop.test/a.yaml": READS, name: READS}))


def test_a_damaged_newer_or_huge_archive_is_refused(fails):
    good = {"shop.test/a.yaml": READS}
    for content in (b"", zipped(good)[:-30], zipped(good, version=2), zipped(good, site=None), zipped({})):
        with fails("invalid_archive"):
            archive.read(content)
    with fails("limit_exceeded"):
        archive.read(zipped({"shop.test/a.yaml": " " * 11_000_000}))


def test_an_import_replaces_nothing(tmp_path, fails):
    packed = exported(home_with(tmp_path / "sender", FILES))
    with fails("file_exists"):
        importing.prepare(packed, home_with(tmp_path / "a", {"hooks.py": "mine = 1\n"}))
    receiver = home_with(tmp_path / "b", {"Order.yaml": READS, "site.yaml": "locale: de\n"})
    with fails("file_exists"):
        importing.prepare(packed, receiver)
    prepared = importing.prepare(packed, receiver, "theirs")
    assert {file.name for file in prepared.install(receiver)} == {"theirs.yaml", "_helper.yaml", "hooks.py"}
    assert "site.yaml" in prepared.summary["notes"][0]


def test_a_file_that_the_command_does_not_use_is_not_added(tmp_path):
    content = zipped(
        {"shop.test/a.yaml": READS, "shop.test/hooks.py": "x = 1", "reddit.com/site.yaml": "pace: 1s"}
    )
    summary = importing.prepare(archive.read(content), Settings({"home": str(tmp_path)})).summary
    assert (summary["files"], summary["writes"], summary["code"]) == (["shop.test/a.yaml"], False, [])
