"""otto from Python.

with Otto() as otto:
    rows = otto.run("shop.example", "search", query="boots")["rows"]
"""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any, Literal, Self

from otto_dsl.core import envelope, settings
from otto_dsl.core.errors import CommandError
from otto_dsl.core.messages import Event, Payload
from otto_dsl.core.run_options import RunOptions
from otto_dsl.language.model.descriptor import Descriptor
from otto_dsl.service import client

if TYPE_CHECKING:
    from otto_dsl.watch.watches import Watches

PathLike = str | os.PathLike[str]


class OttoWarning(UserWarning):
    """A run succeeded with a warning, for example because it stopped at a limit."""


class Otto:
    """Arguments are the settings of the same names. Threads may share one. Failures raise CommandError."""

    def __init__(
        self,
        *,
        home: PathLike | None = None,
        commands: PathLike | Sequence[PathLike] | None = None,
        profile: PathLike | None = None,
        browser: PathLike | None = None,
        browser_args: str | Sequence[str] | None = None,
        headless: bool | None = None,
        remote: str | None = None,
        service: bool | None = None,
    ) -> None:
        arguments = locals()
        self._settings = settings.load({each.key: arguments.get(each.key) for each in settings.SETTINGS})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """With `service=False`, ends the browser. The shared service keeps running until it is idle."""
        if not self._settings.service:
            from otto_dsl.service import in_process

            in_process.close(self._settings)

    def run(self, site: str, command: str, /, **inputs: Any) -> Any:
        """The command's result. Every keyword is an input; `execute` takes options too."""
        return self.execute(site, command, inputs)

    def run_file(self, file: PathLike, /, **inputs: Any) -> Any:
        return self._perform("command.run", {"file": os.fspath(file), "input": inputs})

    def execute(
        self,
        site: str,
        command: str,
        inputs: Mapping[str, Any] | None = None,
        *,
        dry_run: bool = False,
        test: bool = False,
        auth_mode: Literal["auto", "strict_fail", "skip"] = "auto",
        timeout_ms: int | None = None,
        tab: Tab | None = None,
        follow_ms: int | None = None,
        on_event: Callable[[Any], object] | None = None,
    ) -> Any:
        """`on_event` gets what the command emits, and the events of a stream that `follow_ms` follows."""
        options = RunOptions(
            site=site,
            command=command,
            input=dict(inputs or {}),
            dry_run=dry_run,
            auth_mode=auth_mode,
            timeout_ms=timeout_ms,
            tab_session=tab.id if tab else None,
            stream_follow_ms=follow_ms,
        )
        return self._perform("command.test" if test else "command.run", options.payload(), on_event)

    def commands(self, site: str | None = None) -> list[Descriptor]:
        return list(self._perform("command.list", {"site": site})["commands"])

    @property
    def watches(self) -> Watches:
        """All that `otto watch` does."""
        from otto_dsl.watch.watches import Watches

        return Watches(self._settings)

    def action(self, name: str, /, **payload: Any) -> Any:
        """Any action of `otto cmd`."""
        return self._perform(name, payload)

    @contextmanager
    def tab(self, url: str | None = None) -> Iterator[Tab]:
        """A tab that keeps its page from one command to the next, until the block ends."""
        tab = Tab(self, self.action("primitive.tab.open", url=url)["tabSessionId"])
        try:
            yield tab
        finally:
            client.call("primitive.tab.close", {"tabSessionId": tab.id}, self._settings, starts=False)

    def _perform(self, action: str, payload: Payload, on_event: Callable[[Any], object] | None = None) -> Any:
        def forward(event: Event) -> None:
            if on_event and event["type"] == "stream":
                on_event(event["event"])

        answer = client.call(action, _as_json(payload), self._settings, forward)
        for warning in answer["warnings"]:
            warnings.warn(warning, OttoWarning, stacklevel=3)
        return envelope.value_of(answer)


def _as_json(payload: Payload) -> Any:
    def as_text(value: object) -> str:
        if isinstance(value, date):
            return value.isoformat()
        if isinstance(value, os.PathLike):
            return str(os.fspath(value))
        raise TypeError(f"it has no form for a {type(value).__name__}")

    try:
        return json.loads(json.dumps(payload, allow_nan=False, default=as_text))
    except (TypeError, ValueError, RecursionError) as error:
        hint = "Give text, numbers, booleans, None, lists, dicts, dates or paths."
        raise CommandError("invalid_payload", f"The input is not JSON: {error}.", hint=hint) from None


@dataclass(frozen=True)
class Tab:
    otto: Otto
    id: str

    def run(self, site: str, command: str, /, **inputs: Any) -> Any:
        return self.otto.execute(site, command, inputs, tab=self)

    def action(self, name: str, /, **payload: Any) -> Any:
        return self.otto.action(name, tabSessionId=self.id, **payload)
