"""A command as it is being imported, and the rules that both importers share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.codegen.yaml_writer import Comment
from otto_dsl.browser.elements.targets import Target, in_frame
from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError
from otto_dsl.core.url_passwords import hide_passwords
from otto_dsl.language.compiler import css
from otto_dsl.language.compiler.targets import xpath_fault
from otto_dsl.language.library.lint import lint_text
from otto_dsl.language.model.program import Site
from otto_dsl.language.source.diagnostics import errors_in
from otto_dsl.language.values.conversions import to_text
from otto_dsl.steps.registry import VERBS

# A step of the user's command, as YAML data.
Step = dict[str, Any]

_PASSWORD = re.compile(
    r"passw|passcode|passphrase|pwd|(?<![a-z])(pass|pw|pin)(?![a-z])|kennwort|wachtwoord|mot de passe"
    r"|contraseña|senha|hasło|lösenord|пароль|パスワード|密[码碼]|비밀번호",
    re.I,
)
_EDITING_KEY = re.compile(r"(\w+\+)*(Backspace|Delete|ArrowLeft|ArrowRight|Home|End|Space|.)")
_TABS, _LINE_BREAKS = ("Tab", "Shift+Tab"), ("Enter", "Shift+Enter")
_MAX_ALTERNATIVES = 3
_ADVICE = "If a step posts, sends or buys, give it `commit: true`. If none does, add `readOnly: true`."


class NotImported(Exception):
    """Why a step of the recording cannot be put in the command."""


class LeftOut(NamedTuple):
    place: str
    step: str
    reason: str

    @property
    def sentence(self) -> str:
        return f"Not carried over: {self.place}, {self.step}. {self.reason}"


class Flow:
    def __init__(self, name: str, tool: str) -> None:
        self.name = name
        self.steps: list[Step | Comment] = []  # the block that is being written
        self.body = self.steps
        self.inputs: list[str] = []
        self.home: str | None = None
        self.left_out: list[LeftOut] = []
        self._tool = tool
        self._urls: list[str] = []
        self.steps_read = 0
        self._typing_in: Any = None  # the field that was filled last, which may have left no step

    @contextmanager
    def importing(self, place: str, step: str) -> Iterator[None]:
        """What the block cannot import is reported, and marked at its place in the file."""
        self.steps_read += 1
        if self.steps_read > limits.IMPORT_STEPS:
            raise limits.exceeded(f'"{self.name}"', limits.IMPORT_STEPS, "steps")
        try:
            yield
        except NotImported as reason:
            self.left_out.append(LeftOut(place, step, hide_passwords(str(reason))))
            self.steps.append(Comment(self.left_out[-1].sentence))

    def visits(self, url: str) -> bool:
        """Note that the flow comes to this address. False if it is not on the web."""
        try:
            yaml_writer.site_of(url)
        except CommandError:
            return False
        is_web = url.startswith(("http://", "https://"))
        self._urls += [url] * is_web
        return is_web

    def navigate(self, url: str, address: str | None = None) -> None:
        """`address` is what to write, if it has expressions in it."""
        if hide_passwords(url) != url:
            raise NotImported(
                f"A command cannot hold a password, and {url} has one. Sign in with `otto login`."
            )
        if not self.visits(url):
            raise NotImported(f"otto opens web pages only, and {url or 'an empty address'} is not one.")
        self.steps.append({"navigate": address or url})

    def click(self, target: Any, **options: Any) -> None:
        # Recorders also write down the two clicks that make a double click.
        for _ in range(2 if options.get("double") else 0):
            self._remove_last({"click": target})
        self.steps.append({"click": target, **options})
        self._typing_in = None

    def fill(self, target: Any, text: str, locators: Any) -> None:
        """`locators` is all that the recording says of the field."""
        if chosen := re.fullmatch(r"C:\\fakepath\\(.+)", text):  # all that a browser says about a chosen file
            self._remove_last({"click": target})
            self.steps += [
                Comment("Put this file in the folder that you run otto in."),
                {"upload": target, "with": chosen[1]},
            ]
            return
        self._fold_into(target, has_lines="\n" in text)
        self._typing_in = target
        refuse_password(locators)
        self.steps.append({"fill": target, "with": text})

    def select(self, target: Any, option: Any) -> None:
        # The click that opened the list may have further locators than the choice has.
        opened = (self.last("click") or {}).get("click")
        if opened and target in (opened, *list_at(opened, "anyOf")):
            self._remove_last({"click": opened})
        self.steps.append({"select": target, "with": option})

    def last(self, *verbs: str) -> Step | None:
        """The step just before, if it is one of these."""
        step = next(self.latest_first(), None)
        return step if step and next(iter(step)) in verbs else None

    def latest_first(self) -> Iterator[Step]:
        return (each for each in reversed(self.steps) if isinstance(each, dict))

    def _fold_into(self, target: Any, has_lines: bool) -> None:
        """`fill` focuses the field and replaces its text, so what did either before it is noise."""
        is_focused = self._is_focused(target)
        while step := self.last("click", "fill", "press"):
            plain = {key: value for key, value in step.items() if key not in ("with", "double", "timeout")}
            key = (
                step["press"] if plain.keys() <= {"press", "on"} and step.get("on", target) == target else ""
            )
            edits = _EDITING_KEY.fullmatch(key) or (has_lines and key in _LINE_BREAKS and is_focused)
            if not (
                plain in ({"click": target}, {"fill": target})
                or key in _TABS
                or (edits and (is_focused or "on" in step))
            ):
                return
            is_focused = is_focused and key not in _TABS
            self._remove_last(step)

    def _is_focused(self, target: Any) -> bool:
        """Whether the keys just before went to this field, and not to another that was filled before it."""
        steps = self.latest_first()
        focused = next((each for each in steps if not _EDITING_KEY.fullmatch(each.get("press", ""))), {})
        return target in (self._typing_in, focused.get("fill", focused.get("click", target))) and (
            focused.get("press") not in _LINE_BREAKS or self._typing_in == target
        )

    def _remove_last(self, step: Step) -> None:
        if self.last(*step) == step:
            del self.steps[len(self.steps) - 1 - self.steps[::-1].index(step)]

    def to_yaml(self) -> str:
        """The command's file. It passes lint, or there is none."""
        if not any(isinstance(step, dict) for step in self.body):
            raise self._refusal("it has no step that otto can run")
        if not self._urls and not (self.home and self.visits(self.home)):
            raise self._refusal("it opens no web page, so its site is not known")
        site, *hosts = self._hosts()
        command: dict[str, object] = {
            "description": f"{self.name}, imported from {self._tool}.",
            "site": site,
        }
        command |= {"hosts": hosts} if hosts else {}
        first = next(step for step in self.body if isinstance(step, dict))
        command |= (
            {"home": self.home} if self.home and "navigate" not in first and self.visits(self.home) else {}
        )
        if self.inputs:
            command["inputFields"] = [{"name": name, "type": "string"} for name in self.inputs]
        text = yaml_writer.to_yaml(command | {"steps": self.body}, _ADVICE)
        for problem in errors_in(lint_text(text, Path("/imported.yaml"), VERBS, roots=())):
            raise self._refusal(f"{problem.message} ({problem.source.text.strip()[:200]})")
        return text

    def _hosts(self) -> list[str]:
        hosts: list[str] = []
        for url in self._urls:
            if not hosts or not Site(hosts[0], "", hosts=tuple(hosts)).has_host(urlsplit(url).hostname):
                hosts.append(yaml_writer.site_of(url))
        return list(dict.fromkeys(hosts))

    def _refusal(self, reason: str) -> CommandError:
        details = {"notCarried": [each._asdict() for each in self.left_out]}
        hint = " ".join(f"{each.place}: {each.reason}" for each in self.left_out[:3]) or "Record it again."
        return CommandError(
            "invalid_import", f'"{self.name}" cannot be imported: {reason}.', hint=hint, details=details
        )


def refuse_password(locators: Any) -> None:
    if _PASSWORD.search(str(locators)):
        raise NotImported(
            "otto never types a password. Sign in with `otto login`, and delete the login steps."
        )


def text_at(data: Any, key: str) -> str:
    """A recording is other people's JSON: what should be text may be missing, or be anything."""
    value = data.get(key) if isinstance(data, dict) else None
    return (to_text(value) or "") if type(value) in (str, int, float) else ""


def list_at(data: Any, key: str) -> list[Any]:
    value = data.get(key) if isinstance(data, dict) else None
    return value if isinstance(value, list) else []


def best_of(alternatives: list[Target]) -> Any:
    """One target from a recording's alternatives: words first, then CSS, and positions and XPath last."""
    usable = [
        each
        for index, each in enumerate(alternatives)
        if _is_valid(each) and each not in alternatives[:index]
    ]
    if not usable:
        raise NotImported("The recording has no selector for it that otto can use.")
    ranked = sorted(usable, key=_rank)
    kept = [each for each in ranked if "xpath" not in each][:_MAX_ALTERNATIVES] or ranked[:1]
    return (
        yaml_writer.target(kept[0])
        if len(kept) == 1
        else {"anyOf": [yaml_writer.target(each) for each in kept]}
    )


def within(target: Any, **narrowing: Any) -> Any:
    """The target with further keys, such as `frame` or `text`."""
    keys = target if isinstance(target, dict) else {"css": target}
    return ({"anyOf": [target]} if keys.keys() & narrowing.keys() else keys) | narrowing


def frame_at(index: int, outer: Target | None) -> Target:
    """Recorders count hidden frames too, which `nth` does not."""
    return in_frame({"xpath": f"(//iframe | //frame)[{index + 1}]"}, outer)


def _is_valid(target: Target) -> bool:
    def written(text: str) -> str:
        return re.sub(r"\$\{\{ .*? \}\}", "x", text) if isinstance(text, yaml_writer.Written) else text

    return (
        all(value for value in target.values())
        and not (
            "css" in target
            and css.fault_in(re.sub(r"(?<=child\()x|(?<=type\()x", "1", written(target["css"])))
        )
        and not ("xpath" in target and xpath_fault(written(target["xpath"])))
        and ("in" not in target or _is_valid(target["in"]))
    )


def _rank(target: Target) -> int:
    if "css" in target:
        return 3 if ":nth-" in target["css"] else 1
    return 4 if "xpath" in target else 0 if "name" in target else 2
