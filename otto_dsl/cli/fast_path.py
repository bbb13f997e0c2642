"""`otto run`, `otto test` and `otto cmd`. They get here without click, so this imports almost nothing."""

from __future__ import annotations

import sys

from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.options import MILLISECONDS, Option
from otto_dsl.cli.payloads import read_payload, split_input
from otto_dsl.core import envelope, fast_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from otto_dsl.cli.out_files import OutFile

COMMANDS = ("run", "test")
_STREAMING_OUTPUTS = ("pretty", "json", "ndjson")
_FOLLOWING = ("streamFollowMs", "streamProbe", "waitForInterrupt")

PAYLOAD = Option(
    "--payload", "payload", "JSON", "Inputs as a JSON object, @FILE to read a file, or - for stdin."
)
TAB_SESSION = Option("--tab-session", "tabSessionId", "ID", "Use this open tab, and leave it open.")
TIMEOUT = Option("--timeout", "timeoutMs", MILLISECONDS, "The most time it may take, in milliseconds.")
OUT = Option(
    "--out", "out", "FILE", "Save the result, as .csv, .xlsx, .json, .ndjson, .yaml or .md. {date} is today."
)
FORCE = Option("--force", "force", None, "Let --out replace a file that otto did not write.")
OUT_OPTIONS = (OUT, Option("--append", "append", None, "Add to the .csv, .xlsx or .ndjson of --out."), FORCE)
# But for `payload` and those of --out, each key is a field of the action command.run.
OPTIONS = (
    PAYLOAD,
    *OUT_OPTIONS,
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
    *OUT_OPTIONS,
)


def run(otto: Invocation, arguments: Sequence[str], options: dict[str, Any]) -> None:
    """`options` holds those that were given."""
    request = _without_out(options)
    which, pairs = which_command(arguments)
    if "payload" in request:
        request["input"] = read_payload(request.pop("payload"), pairs)
    request |= which | {"textInput": text_inputs(pairs, request.get("input", {}))}
    perform(otto, f"command.{otto.name}", request, destination(otto, options))


def act(otto: Invocation, options: dict[str, Any]) -> None:
    fields = _without_out(options)
    action = fields.pop("action")
    payload = read_payload(fields.pop("payload")) if "payload" in fields else {}
    perform(otto, action, payload | fields, destination(otto, options))


def perform(otto: Invocation, action: str, payload: dict[str, Any], out: OutFile | None) -> None:
    """Print the action's value, and the events of its stream if the payload asks to follow one."""
    otto.streams = any(payload.get(key) not in (None, False) for key in _FOLLOWING)
    stream = _Stream(otto, out)
    try:
        result = otto.ask(action, payload, stream.hear)
    except Exception as problem:
        error = envelope.as_command_error(problem)
        if stream.kept:
            otto.finish(stream.kept, out=out, error=error)
            return
        if out:
            out.save_partial(error)
        raise
    if otto.status == "dry_run":
        # This is no result, so it does not replace an earlier one in `out`.
        otto.finish(result, _dry_run)
    elif stream.kept is not None:
        otto.finish(stream.kept, out=out)
    else:
        otto.finish(result, (lambda _: None) if stream.showed_result else None, out=out)


class _Stream:
    """Prints events as they come. For a table or a file, those of a followed stream are `kept` to its end."""

    def __init__(self, otto: Invocation, out: OutFile | None) -> None:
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
        from otto_dsl.cli import usage_hints

        raise usage_hints.no_command(arguments)
    return {"site": arguments[0], "command": arguments[1]}, arguments[2:]


def text_inputs(pairs: Sequence[str], given: dict[str, Any]) -> dict[str, str]:
    inputs: dict[str, str] = {}
    for index, pair in enumerate(pairs):
        name, has_value, value = split_input(pair)
        if not (name and has_value):
            from otto_dsl.cli import usage_hints

            raise usage_hints.no_input(pairs, index)
        if name in inputs or name in given:
            raise usage_error(f'The input "{name}" is given twice.', "Give it once.")
        inputs[name] = value
    return inputs


def destination(otto: Invocation, options: dict[str, Any]) -> OutFile | None:
    """The file of --out, once it is known that the result can be saved there."""
    if "out" in options:
        from otto_dsl.cli.out_files import OutFile

        out = OutFile.checked(otto, options["out"], force="force" in options, append="append" in options)
        _ = out.format  # a name that names none is refused now
        return out
    if "append" in options or "force" in options:
        raise usage_error("--append and --force are about the file of --out.", "Add --out FILE.")
    if otto.settings.output == "xlsx" and sys.stdout.isatty():
        raise usage_error("An Excel workbook cannot be shown in a terminal.", "Add --out FILE.xlsx.")
    return None


def _without_out(options: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if all(key != each.key for each in OUT_OPTIONS)}


def _without_manifest(result: dict[str, Any]) -> str:
    from otto_dsl.cli.ui.tables import describe

    shown = {key: value for key, value in result.items() if key != "stream"}
    return f"{describe(shown)}\n" if shown else ""


def _dry_run(result: dict[str, Any]) -> str:
    from otto_dsl.cli.ui.messages import short_path

    step = result["stoppedBefore"]
    place = f" ({short_path(step['file'])}:{step['line']})" if "file" in step else ""
    said = f'Dry run: nothing was changed. It stopped before "{step.get("name") or step["step"]}"{place}'
    said = f"{said}:\n  {step['text'].strip()}" if step.get("text") else f"{said}."
    if request := step.get("request"):
        said += f"\nThe step was about to send {request}. If that changes nothing, give it `readOnly: true`."
    return said
