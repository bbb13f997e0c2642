"""`otto run`, `otto test` and `otto cmd`. They get here without click, so this imports almost nothing."""

from __future__ import annotations

import sys

from otto_dsl import envelope, fast_json
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.options import MILLISECONDS, Option
from otto_dsl.cli.payloads import read_payload, split_input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

COMMANDS = ("run", "test")
_STREAMING_OUTPUTS = ("pretty", "json", "ndjson")
_FOLLOWING = ("streamFollowMs", "streamProbe", "waitForInterrupt")

PAYLOAD = Option(
    "--payload", "payload", "JSON", "Inputs as a JSON object, @FILE to read a file, or - for stdin."
)
TAB_SESSION = Option("--tab-session", "tabSessionId", "ID", "Use this open tab, and leave it open.")
TIMEOUT = Option("--timeout", "timeoutMs", MILLISECONDS, "The most time it may take, in milliseconds.")
OUT = Option("--out", "out", "FILE", "Save the result, as .csv, .xlsx, .json, .ndjson, .yaml or .md.")
# But for `payload` and `out`, each key is a field of the action command.run.
OPTIONS = (
    PAYLOAD,
    OUT,
    Option("--dry-run", "dryRun", None, "Stop before the step that posts, sends or buys."),
    Option(
        "--auth-mode",
        "authMode",
        "MODE",
        "When signed out: auto opens the login page, strict_fail fails, skip goes on.",
    ),
    TAB_SESSION,
    TIMEOUT,
    Option("--trace", "trace", None, "Keep a report with a screenshot of every step."),
    Option("--record", "record", "FILE", "Save the run's traffic as a HAR file, without its secrets."),
    Option("--replay", "replay", "FILE", "Run against a HAR file, with no network."),
    Option("--stream-follow-ms", "streamFollowMs", MILLISECONDS, "Follow the result's stream for this long."),
    Option("--stream-probe", "streamProbe", None, "Make the stream's source speak at once."),
    Option(
        "--stream-poll-interval-ms",
        "streamPollIntervalMs",
        MILLISECONDS,
        "How often a silent stream is polled.",
    ),
    Option("--wait-for-interrupt", "waitForInterrupt", None, "Follow the result's stream until Ctrl-C."),
)
ACTION = Option("--action", "action", "NAME", "The action to perform.")
ACTION_OPTIONS = (
    ACTION,
    Option("--payload", "payload", "JSON", "Its fields as a JSON object, @FILE, or - for stdin."),
    TAB_SESSION,
    TIMEOUT,
    OUT,
)


def run(otto: Invocation, arguments: Sequence[str], options: dict[str, Any]) -> None:
    """`options` holds those that were given."""
    request = dict(options)
    which, pairs = which_command(arguments)
    if "payload" in request:
        request["input"] = read_payload(request.pop("payload"), pairs)
    request |= which | {"textInput": text_inputs(pairs, request.get("input", {}))}
    out = request.pop("out", None)
    perform(otto, f"command.{otto.name}", request, out)


def act(otto: Invocation, options: dict[str, Any]) -> None:
    fields = dict(options)
    action, out = fields.pop("action"), fields.pop("out", None)
    payload = read_payload(fields.pop("payload")) if "payload" in fields else {}
    perform(otto, action, payload | fields, out)


def perform(otto: Invocation, action: str, payload: dict[str, Any], out: str | None) -> None:
    """Print the action's value, and the events of its stream if the payload asks to follow one."""
    check_destination(otto, out)
    otto.streams = any(payload.get(key) not in (None, False) for key in _FOLLOWING)
    stream = _Stream(otto, out)
    try:
        result = otto.ask(action, payload, stream.hear)
    except Exception as problem:
        if not stream.kept:
            raise
        otto.finish(stream.kept, out=out, error=envelope.as_command_error(problem))
        return
    if otto.status == "dry_run":
        # This is no result, so it does not replace an earlier one in `out`.
        otto.finish(result, _dry_run)
    elif stream.kept is not None:
        otto.finish(stream.kept, out=out)
    else:
        otto.finish(result, (lambda _: None) if stream.showed_result else None, out=out)


class _Stream:
    """Prints events as they come. For a table or a file, those of a followed stream are `kept` to its end."""

    def __init__(self, otto: Invocation, out: str | None) -> None:
        self.kept: list[Any] | None = None
        self.showed_result = False
        self._otto = otto
        self._out = out
        self._prints = otto.output in _STREAMING_OUTPUTS

    def hear(self, event: dict[str, Any]) -> None:
        if event["type"] == "following":
            self._begin(event["result"])
        elif event["type"] == "stream":
            self._show(event["event"])

    def _begin(self, result: dict[str, Any]) -> None:
        if self._out is not None or not self._prints:
            self.kept = []
        if self._prints:
            self._otto.stream(result, "started", _without_manifest)
            self.showed_result = True

    def _show(self, event: Any) -> None:
        if self.kept is not None:
            self.kept.append(event)
        if self._prints:
            self._otto.stream(event)
        else:
            self._otto.say(fast_json.dumps(event))


def which_command(arguments: Sequence[str]) -> tuple[dict[str, str], Sequence[str]]:
    """SITE COMMAND or FILE.yaml, as fields of command.run, and the arguments after it."""
    if arguments and arguments[0].lower().endswith((".yaml", ".yml")):
        return {"file": arguments[0]}, arguments[1:]
    if len(arguments) < 2 or "=" in arguments[1]:
        from otto_dsl.cli import slips

        raise slips.no_command(arguments)
    return {"site": arguments[0], "command": arguments[1]}, arguments[2:]


def text_inputs(pairs: Sequence[str], given: dict[str, Any]) -> dict[str, str]:
    inputs: dict[str, str] = {}
    for index, pair in enumerate(pairs):
        name, has_value, value = split_input(pair)
        if not (name and has_value):
            from otto_dsl.cli import slips

            raise slips.no_input(pairs, index)
        if name in inputs or name in given:
            raise usage_error(f'The input "{name}" is given twice.', "Give it once.")
        inputs[name] = value
    return inputs


def check_destination(otto: Invocation, out: str | None) -> None:
    if out is not None:
        from otto_dsl.cli import out_files

        out_files.check(otto, out)
    elif otto.settings.output == "xlsx" and sys.stdout.isatty():
        raise usage_error("An Excel workbook cannot be shown in a terminal.", "Add --out FILE.xlsx.")


def _without_manifest(result: dict[str, Any]) -> str:
    from otto_dsl.cli.tables import describe

    shown = {key: value for key, value in result.items() if key != "stream"}
    return f"{describe(shown)}\n" if shown else ""


def _dry_run(result: dict[str, Any]) -> str:
    from otto_dsl.cli.rendering import short_path

    step = result["stoppedBefore"]
    place = f" ({short_path(step['file'])}:{step['line']})" if "file" in step else ""
    said = f'Dry run: nothing was changed. It stopped before "{step.get("name") or step["step"]}"{place}'
    return f"{said}:\n  {step['text'].strip()}" if step.get("text") else f"{said}."
