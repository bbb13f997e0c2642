"""From the draft that `otto record` makes to commands."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.codegen.column_types import locale_for, typed_field
from otto_dsl.authoring.record.entries import RecordedStep, as_name
from otto_dsl.authoring.record.sign_in import SignIn

_RESERVED = ("input", "item", "index", "page", "now")
_PASSWORD_FIELD = "input[type=password]"


def site_of(draft: Mapping[str, Any]) -> str:
    return yaml_writer.site_of(draft["steps"][0]["main"])


def command_of(draft: Mapping[str, Any]) -> dict[str, object]:
    steps = [RecordedStep(**step) for step in draft["steps"]]
    only_reads = all(step.only_reads and not step.commit for step in steps if step.acts)
    site, script = site_of(draft), _Script(keeps_examples=only_reads and steps[-1].verb == "extract")
    for step in steps:
        script.add(step)
    hosts = _other_hosts(site, [step.main for step in steps if step.verb == "navigate"])
    parts = {
        "site": site,
        "description": f"Recorded on {site}.",
        "hosts": hosts,
        "locale": script.locale,
        "requiresAuth": draft["signIn"] is not None,
        "readOnly": only_reads,
        "inputFields": script.inputs,
        "steps": [*script.steps, {"return": script.results or {"url": yaml_writer.expression("page.url")}}],
    }
    return {key: value for key, value in parts.items() if value}


def auth_pair(draft: Mapping[str, Any]) -> dict[str, dict[str, object]]:
    """`checkLogin` and `gotoLogin`, by id."""
    site, sign_in = site_of(draft), SignIn(**draft["signIn"])
    signed_out = {"anyOf": [_PASSWORD_FIELD, sign_in.opener]} if sign_in.opener else _PASSWORD_FIELD
    answers = [{"when": signed_out, "do": [{"return": {"authenticated": False}}]}]
    if sign_in.sign_out:
        # It may be in a closed menu, so it need not be visible.
        found = {"css": "html", "has": yaml_writer.target(sign_in.sign_out)}
        answers.append({"when": found, "do": [{"return": {"authenticated": True}}]})
    otherwise = [{"return": {"authenticated": not sign_in.sign_out}}]

    def command(description: str, url: str, last: dict[str, object]) -> dict[str, object]:
        hosts = {"hosts": others} if (others := _other_hosts(site, [url])) else {}
        return {"description": description, **hosts, "readOnly": True, "steps": [{"navigate": url}, last]}

    return {
        "checkLogin": command(
            f"Whether you are signed in to {site}.",
            sign_in.landing,
            {"choose": answers, "otherwise": otherwise},
        ),
        "gotoLogin": command(
            f"Open the sign-in page of {site}.",
            sign_in.url,
            {"return": {"url": yaml_writer.expression("page.url")}},
        ),
    }


class _Script:
    def __init__(self, *, keeps_examples: bool) -> None:
        self._keeps_examples = keeps_examples
        self.steps: list[dict[str, object]] = []
        self.inputs: list[dict[str, object]] = []
        self.results: dict[str, object] = {}
        self.locale: str | None = None
        # The expression for each typed text that became an input.
        self._typed: dict[str, str] = {}

    def add(self, recorded: RecordedStep) -> None:
        verb, options = recorded.verb, dict(recorded.options)
        main = recorded.main if verb in ("navigate", "press") else self._target(recorded.main)
        if "on" in options:
            options["on"] = self._target(options["on"])
        if recorded.input_name:
            options["with"] = self._input(recorded)
        if recorded.commit:
            options["commit"] = True
        if verb == "extract":
            options |= self._reading(recorded)
        if verb in ("extract", "download"):
            kind = "file" if verb == "download" else "row" if options.get("one") else "rows"
            options["as"] = name = as_name(kind, kind, self.results)
            self.results[name] = yaml_writer.expression(name)
        self.steps.append({verb: main, **options})

    def _input(self, recorded: RecordedStep) -> str:
        name = as_name(recorded.input_name or "", "text", [str(each["name"]) for each in self.inputs])
        typed = recorded.options["with"]
        field = {"name": name, "type": "string", "description": recorded.words or name}
        self.inputs.append(
            field
            | ({"default": typed} if typed and self._keeps_examples else {})
            | ({"secret": True} if recorded.gesture.get("secret") else {})
        )
        value = yaml_writer.expression(f"input.{name}")
        if typed:
            self._typed[typed] = value
        return value

    def _target(self, target: Any) -> Any:
        """A suggestion that said just what was typed must say what is typed next time."""
        if isinstance(target, dict):
            words = {
                key: self._typed.get(target[key], target[key]) for key in ("text", "name") if key in target
            }
            inner = {key: self._target(target[key]) for key in ("in", "has", "frame") if key in target}
            target = target | words | inner
        return yaml_writer.target(target)

    def _reading(self, recorded: RecordedStep) -> dict[str, object]:
        columns = recorded.columns
        locale = locale_for(
            recorded.gesture["language"], [value for column in columns for value in column["values"]]
        )
        fields: dict[str, object] = {}
        for column in columns:
            name = as_name(column["name"], "text", [*fields, *_RESERVED])
            field = typed_field(column["plan"] | {"name": name}, column["values"], locale=locale)
            self.locale = self.locale or (locale if "type" in field else None)
            fields[name] = yaml_writer.target(field or {"css": ":scope"})
        if not recorded.whole_list:
            return {"fields": fields} | ({"one": True} if recorded.gesture["count"] == 1 else {})
        return {"fields": fields} | (
            {"next": yaml_writer.target(recorded.gesture["next"])}
            if recorded.gesture["next"]
            else {"scroll": True}
        )


def _other_hosts(site: str, addresses: list[str]) -> list[str]:
    hosts = dict.fromkeys(host for address in addresses if (host := urlsplit(address).hostname))
    return [host for host in hosts if host != site and not host.endswith(f".{site}")]
