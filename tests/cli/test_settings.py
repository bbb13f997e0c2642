import os

import pytest

from otto_dsl import CommandError
from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.core import settings
from otto_dsl.language.model.bundled import command_folders


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("OTTO_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("OTTO_HOME", str(tmp_path))
    return tmp_path


def test_a_flag_wins_over_the_environment_and_that_over_the_config_file(home, monkeypatch):
    (home / "config.toml").write_text("profile = 'file'\nbrowser = 'chrome'\nheadless = true\n")
    assert settings.load().profile == "file"
    monkeypatch.setenv("OTTO_PROFILE", "variable")
    assert settings.load().profile == "variable"
    loaded = settings.load({"profile": "flag", "headless": False})
    assert (loaded.profile, loaded.launch) == ("flag", {"browser": "chrome", "headless": False})


def test_a_config_file_from_notepad_is_read_and_its_paths_start_beside_it(home):
    (home / "mine").mkdir()
    (home / "config.toml").write_bytes(b"\xef\xbb\xbfcommands = ['mine']\r\nbrowser_args = ['--a b']\r\n")
    loaded = settings.load()
    assert loaded.commands == [str(home / "mine")]
    assert LaunchOptions.of(loaded).args == ("--a b",)


def test_a_config_file_from_powershell_is_read_and_so_is_each_edit(home):
    for name in ("café", "work", "work"):
        (home / "config.toml").write_text(f"profile = '{name}'\r\n", "utf-16")
        assert settings.load().profile == name


def test_command_folders_add_up_in_order_of_strength(home, monkeypatch):
    for name in "abc":
        (home / name).mkdir()
    monkeypatch.setenv("OTTO_COMMANDS", os.pathsep.join([str(home / "b"), str(home / "c")]))
    folders = command_folders(settings.load({"commands": [home / "a"]}))
    assert folders[:4] == [home / "a", home / "b", home / "c", home / "commands"]
    assert (folders[4] / "google.com").is_dir()


def test_browser_flags_are_split_as_a_shell_would(monkeypatch):
    monkeypatch.setenv("OTTO_BROWSER_ARGS", "--lang=de '--user-agent=two words'")
    assert LaunchOptions.of(settings.load()).args == ("--lang=de", "--user-agent=two words")


def test_each_profile_has_its_own_browser_folder_and_state(home):
    profiles = [settings.load({"profile": name}) for name in (None, "work", home / "a/work", home / "b/work")]
    assert len({each.state for each in profiles}) == 4
    assert [LaunchOptions.of(each).profile for each in profiles] == [
        home / "profiles/default",
        home / "profiles/work",
        home / "a/work",
        home / "b/work",
    ]


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ("headles = true", 'Did you mean "headless"?'),
        ("headless = 'maybe'", "must be true or false"),
        ("profile = work", "cannot be read"),
        ("profile = '..'", "a name made of letters"),
        ("commands = 'nowhere'", "is not a folder"),
        ("output = 'xml'", "must be one of pretty, json"),
        ("remote = 4444", "must be text"),
    ],
)
def test_a_wrong_setting_names_its_file_and_the_cause(home, config, said):
    (home / "config.toml").write_text(config)
    with pytest.raises(CommandError) as caught:
        settings.load()
    assert caught.value.code == "invalid_setting"
    assert "config.toml" in caught.value.message
    assert said in f"{caught.value.message} {caught.value.hint}"
