"""The options of a run. Each line makes an attribute, a field of `command.run` and a flag of `otto run`."""

from __future__ import annotations

from otto_dsl.core.options import Option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dataclasses import dataclass
    from pathlib import Path
    from typing import Any

    from otto_dsl.core.messages import Payload
else:
    # mypy checks the keywords as for a dataclass, and the thin client need not import that module.
    def dataclass(cls):
        return cls


def _option(key: str, usage: str, description: str, default: object = None) -> Any:
    """An option with no `usage` has no flag."""
    return Option(key, usage, description, default)


class _FromKeywords:
    def __init__(self, **values: object) -> None:
        if unknown := [name for name in values if not hasattr(self, name)]:
            raise TypeError(f"A run has no option {unknown[0]}")
        vars(self).update({name: option.default for name, option in OPTIONS.items()}, input={}, text_input={})
        vars(self).update({name: value for name, value in values.items() if value is not None})


@dataclass
class RunOptions(_FromKeywords):
    site: str | None = _option("site", "", "The command's site.")
    command: str | None = _option("command", "", "The command's id.")
    file: Path | None = _option("file", "", "A command file, instead of site and command.")
    input: Any = _option("input", "", "The command's inputs, as a JSON object. They are never converted.")
    text_input: dict[str, str] = _option("textInput", "", "Inputs as text, each read as its declared type.")
    dry_run: bool = _option("dryRun", "--dry-run", "Stop before the step that posts, sends or buys.", False)
    auth_mode: str = _option(
        "authMode",
        "--auth-mode MODE",
        "When signed out: auto opens the login page, strict_fail fails, skip runs anyway.",
        "auto",
    )
    tab_session: str | None = _option("tabSessionId", "--tab-session ID", "Use this tab, and leave it open.")
    timeout_ms: float | None = _option("timeoutMs", "--timeout MS", "The time limit, in milliseconds.")
    trace: bool = _option("trace", "--trace", "Keep a report with a screenshot of every step.", False)
    record: Path | None = _option("record", "--record FILE", "Save the traffic as HAR, without its secrets.")
    replay: Path | None = _option("replay", "--replay FILE", "Run against a HAR file, with no network.")
    stream_follow_ms: float | None = _option(
        "streamFollowMs", "--stream-follow-ms MS", "Follow the result's stream for this long."
    )
    stream_probe: bool = _option("streamProbe", "--stream-probe", "Poll the result's stream at once.", False)
    stream_poll_interval_ms: float | None = _option(
        "streamPollIntervalMs", "--stream-poll-interval-ms MS", "How often a silent stream is polled."
    )
    wait_for_interrupt: bool = _option(
        "waitForInterrupt", "--wait-for-interrupt", "Follow the result's stream until Ctrl-C.", False
    )
    result_facts: bool = _option(
        "resultFacts", "", "Send an event with the result's limit and relative times, as watches need.", False
    )

    def payload(self) -> Payload:
        return {option.key: getattr(self, name) for name, option in OPTIONS.items()}


# By the names of the attributes.
OPTIONS = {name: option for name, option in vars(RunOptions).items() if isinstance(option, Option)}
