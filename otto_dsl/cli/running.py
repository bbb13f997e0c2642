"""`otto run` and `otto test`. A warm run gets here without click, so this imports almost nothing."""

from __future__ import annotations

import sys

from otto_dsl import envelope, fast_json
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.options import MILLISECONDS, Option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

COMMANDS = ("run", "test")
_STREAMING_OUTPUTS = ("pretty", "json", "ndjson")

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


def run(otto: Invocation, arguments: Sequence[str], options: dict[str, Any]) -> None:
    """`options` holds those that were given."""
    request = dict(options)
    which, pairs = which_command(arguments)
    if "payload" in request:
        from otto_dsl.cli.payloads import read_payload

        request["input"] = read_payload(request.pop("payload"), pairs)
    request |= which | {"textInput": text_inputs(pairs, request.get("input", {}))}
    out = request.pop("out", None)
    perform(otto, f"command.{otto.name}", request, out)


def perform(otto: Invocation, action: str, payload: dict[str, Any], out: str | None) -> None:
    """Print the action's value, after the events of its stream if the payload asks to follow one."""
    check_destination(otto, out)
    otto.streams = any(key in payload for key in ("streamFollowMs", "streamProbe", "waitForInterrupt"))
    # A table or a file can be written only once all the events are known.
    saves_events = otto.streams and (out is not None or otto.output not in _STREAMING_OUTPUTS)
    events: list[Any] = []

    def hear(event: dict[str, Any]) -> None:
        if event["type"] != "stream":
            return
        if saves_events:
            events.append(event["event"])
        if otto.output in _STREAMING_OUTPUTS:
            otto.stream(event["event"])
        else:
            otto.say(fast_json.dumps(event["event"]))

    try:
        result = otto.ask(action, payload, hear)
    except Exception as problem:
        if not events:
            raise
        otto.finish(events, out=out, error=envelope.as_command_error(problem))
        return
    if otto.status == "dry_run":
        # This is no result, so it does not replace an earlier one in `out`.
        otto.finish(result, _dry_run)
    elif saves_events:
        otto.finish(events, out=out)
    else:
        otto.finish(result, out=out)


def which_command(arguments: Sequence[str]) -> tuple[dict[str, str], Sequence[str]]:
    """SITE COMMAND or FILE.yaml, as fields of command.run, and the arguments after it."""
    if arguments and arguments[0].lower().endswith((".yaml", ".yml")):
        return {"file": arguments[0]}, arguments[1:]
    if len(arguments) < 2 or "=" in arguments[1]:
        raise usage_error(
            "Name a site and one of its commands, or a .yaml file.", "`otto commands list` shows them all."
        )
    return {"site": arguments[0], "command": arguments[1]}, arguments[2:]


def text_inputs(pairs: Sequence[str], given: dict[str, Any]) -> dict[str, str]:
    inputs: dict[str, str] = {}
    for pair in pairs:
        name, has_value, value = pair.partition("=")
        if not (name and has_value):
            raise usage_error(
                f'"{pair}" is not an input. Inputs are written name=value.',
                'Put quotes around a value with spaces: query="two words"',
            )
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


def _dry_run(result: dict[str, Any]) -> str:
    from otto_dsl.cli.rendering import short_path

    step = result["stoppedBefore"]
    place = f" ({short_path(step['file'])}:{step['line']})" if "file" in step else ""
    return f'Dry run: nothing was changed. It stopped before "{step.get("name") or step["step"]}"{place}.'
