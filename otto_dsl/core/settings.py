"""Settings. A flag wins over its environment variable, and that over its key in the config file.

A warm `otto run` passes through here, so paths are text until someone asks for a `Path`.
"""

from __future__ import annotations

import os
import sys

from otto_dsl.core.envelope import new_error
from otto_dsl.core.options import Option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from pathlib import Path
    from typing import Any

OUTPUTS = ("pretty", "json", "ndjson", "csv", "yaml", "markdown", "xlsx")
CONFIG_FILE = "config.toml"
_BOOLEANS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("0", "false", "no", "off"), False
)


class Setting(Option):
    """`key` is its name in the config file. `default` says in words what happens without it."""

    def __init__(self, key: str, metavar: str, description: str, default: str) -> None:
        super().__init__(key, f"--{key.replace('_', '-')} {metavar}", description, default)
        self.variable = f"OTTO_{key.upper()}"


SETTINGS = (
    Setting("output", "FORMAT", f"How results are printed: {', '.join(OUTPUTS)}.", "pretty"),
    Setting("home", "DIR", "The folder of profiles, state and your own commands.", "your data folder"),
    Setting("commands", "DIR", "An extra folder of commands, searched first. May be repeated.", "none"),
    Setting("profile", "NAME", "A browser profile, with logins of its own: a name or a folder.", "default"),
    Setting("browser", "BROWSER", "chromium, chrome, or the path of a browser.", "the first one found"),
    Setting("browser_args", "FLAGS", "Extra flags for the browser, written as in a shell.", "none"),
    Setting("headless", "", "Hide the browser's windows.", "only without a display"),
    Setting("remote", "URL", "Use the browsers of this Selenium Grid.", "none"),
    Setting("service", "", "Keep the browser open in a background service.", "yes"),
)


class Settings:
    def __init__(self, values: Mapping[str, Any]) -> None:
        """`values` are those that someone chose, checked and with absolute paths. See `load`."""
        self.values = dict(values)
        self.output: str = values.get("output", "pretty")
        self.home: str = values.get("home") or default_home()
        self.commands: list[str] = values.get("commands", [])
        self.profile: str = values.get("profile", "default")
        self.remote: str | None = values.get("remote")
        self.service: bool = values.get("service", True)
        # What a browser that is already running cannot change.
        self.launch = {
            key: values[key] for key in ("browser", "browser_args", "headless", "remote") if key in values
        }
        self.state = os.path.join(self.home, "state", _state_name(self.profile))

    @property
    def state_folder(self) -> Path:
        return _path(self.state)

    @property
    def runs_folder(self) -> Path:
        """Where failure reports are kept."""
        return _path(self.state, "runs")

    @property
    def eval_token_file(self) -> Path:
        return _path(self.state, "eval.token")

    @property
    def own_commands(self) -> Path:
        return _path(self.home, "commands")

    @property
    def user_command_folders(self) -> list[Path]:
        """In the order in which they are searched."""
        return [*map(_path, self.commands), self.own_commands]

    @property
    def profile_folder(self) -> Path:
        return _path(self.home, "profiles", self.profile)

    @property
    def browser_args(self) -> tuple[str, ...]:
        import shlex

        flags = self.values.get("browser_args", [])
        if isinstance(flags, list):
            return tuple(flags)
        try:
            return tuple(shlex.split(flags.replace("\\", "\\\\") if sys.platform == "win32" else flags))
        except ValueError as error:
            raise new_error("invalid_setting", f"--browser-args cannot be split: {error}.") from None


def load(flags: Mapping[str, object] | None = None) -> Settings:
    """`flags` has the config file's keys. A None is a flag that was not given."""
    given = {key: value for key, value in (flags or {}).items() if value is not None}
    chosen: dict[str, object] = {}
    _add(chosen, given, lambda setting: setting.flag)
    variables = {each.key: os.environ[each.variable] for each in SETTINGS if os.environ.get(each.variable)}
    _add(chosen, variables, lambda setting: setting.variable)
    config = os.path.join(str(chosen.get("home") or default_home()), CONFIG_FILE)
    _add(
        chosen, _read_config(config), lambda setting: f"`{setting.key}` in {config}", os.path.dirname(config)
    )
    return Settings(chosen)


def default_home() -> str:
    if sys.platform == "win32":
        data = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        data = "~/Library/Application Support"
    else:
        data = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    return _absolute(os.path.join(data, "otto"), "")


def _add(
    chosen: dict[str, Any], values: Mapping[str, object], name_of: Callable[[Setting], str], folder: str = ""
) -> None:
    """Add the values that no stronger source has set. Relative paths start from `folder`."""
    known = {setting.key: setting for setting in SETTINGS}
    for key, value in values.items():
        if key not in known:
            from otto_dsl.core.errors import did_you_mean

            place = f" in {os.path.join(folder, CONFIG_FILE)}" if folder else ""
            hint = did_you_mean(key, known) or f"The settings are {', '.join(known)}."
            raise new_error("invalid_setting", f'"{key}"{place} is not a setting.', hint)
        try:
            if key == "commands":
                chosen[key] = [*chosen.get(key, ()), *_folders(value, folder)]
            elif key not in chosen:
                chosen[key] = _checked(known[key], value, folder)
        except ValueError as error:
            raise new_error(
                "invalid_setting", f"{name_of(known[key])} {error}.", "`otto --help` lists the settings."
            ) from None


def _checked(setting: Setting, value: Any, folder: str) -> Any:
    if setting.metavar is None:
        if (word := str(value).strip().lower()) not in _BOOLEANS:
            raise ValueError(f'must be true or false, but is "{value}"')
        return _BOOLEANS[word]
    if setting.key == "browser_args" and isinstance(value, list | tuple):
        return list(map(_text, value))
    text = _text(value)
    is_path = "/" in text or os.sep in text
    match setting.key:
        case "output" if "." in text:
            raise ValueError(f"names a format, such as csv. To save to a file, write --out {text}")
        case "output" if text.lower() not in OUTPUTS:
            raise ValueError(f'must be one of {", ".join(OUTPUTS)}, but is "{text}"')
        case "output":
            return text.lower()
        case "home":
            return _absolute(text, folder)
        case "browser" | "profile" if is_path:
            return _absolute(text, folder)
        case "profile" if not (text[0].isalnum() and all(c.isalnum() or c in "-_.@ " for c in text)):
            raise ValueError(f'must be a folder, or a name made of letters and digits, but is "{text}"')
        case "remote" if not text.startswith(("http://", "https://")):
            raise ValueError("must be an address that starts with http:// or https://")
    return text


def _text(value: Any) -> str:
    if not isinstance(value, str | os.PathLike) or not str(value).strip():
        raise ValueError("must be text that is not empty")
    return str(value)


def _folders(value: Any, folder: str) -> list[str]:
    names = value if isinstance(value, list | tuple) else filter(None, _text(value).split(os.pathsep))
    folders = [_absolute(_text(name), folder) for name in names]
    for each in folders:
        if not os.path.isdir(each):
            raise ValueError(f"names {each}, which is not a folder")
    return folders


def _read_config(path: str) -> Mapping[str, object]:
    if not os.path.exists(path):
        return {}
    import json
    import tomllib

    try:
        content = _path(path).read_bytes()
        # Notepad writes a byte order mark, and PowerShell writes UTF-16.
        return tomllib.loads(content.decode(json.detect_encoding(content)))
    except (OSError, ValueError) as error:
        hint = "Each line is key = value, with text in single quotes: profile = 'work'"
        raise new_error(
            "invalid_setting", f"{path} cannot be read: {getattr(error, 'strerror', error)}.", hint
        ) from None


def _state_name(profile: str) -> str:
    if not os.path.isabs(profile):
        return profile
    import zlib

    return f"{os.path.basename(profile)}-{zlib.crc32(os.fsencode(profile)):08x}"


def _absolute(path: str, folder: str) -> str:
    return os.path.abspath(os.path.join(folder, os.path.expanduser(path)))


def _path(*parts: str) -> Path:
    from pathlib import Path

    return Path(*parts)
