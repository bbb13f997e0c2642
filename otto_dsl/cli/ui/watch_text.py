"""Watches, their runs and their history, as a person sees them."""

from otto_dsl.cli.ui import tables
from otto_dsl.cli.ui.terminal import short_path
from otto_dsl.core.errors import ErrorJson, plural
from otto_dsl.watch import messages
from otto_dsl.watch.records import Changes, PastRun, RunResult, Summary, counts_of

MAX_CHANGES_OF_PAST_RUN = 20


def added(summary: Summary) -> str:
    name = summary["name"]
    lines = [f"Saved the watch {name} in {short_path(summary['file'])}", next_run(summary)]
    if not summary["runs"]:
        lines.append(f"Its first run is the baseline for later ones. To run it now: otto watch run {name}")
    return "\n".join(lines)


def next_run(summary: Summary) -> str:
    if summary["nextRun"]:
        return f"It runs {summary['schedule']}, starting {_time(summary['nextRun'])}."
    return "It is paused." if summary["paused"] else "It has no schedule, so it runs only on request."


def listing(value: dict[str, list[Summary]]) -> str:
    rows = [
        [
            each["name"],
            _status(each),
            each["schedule"],
            _time(each["lastRun"]),
            _time(each["nextRun"]),
            _command(each),
        ]
        for each in value["watches"]
    ]
    names = ["name", "status", "schedule", "last run", "next run", "command"]
    return tables.table(names, rows) if rows else "There are no watches. `otto watch add` makes one."


def result(run: RunResult) -> str:
    if run["error"]:
        return f"{run['name']}: failed. {_explained(run['error'])}"
    said = messages.counted(run)
    if run["baseline"]:
        said = f"saved {plural(run['rows'], 'row')} as the baseline"
    lines = [f"{run['name']}: {said}.", *run["notes"]]
    if table := messages.table_of(run, tuple(run["key"])):
        lines += ["", *_lines(table)]
    return "\n".join(lines)


def history(summary: Summary, runs: list[PastRun]) -> str:
    facts = {
        "watch": summary["name"],
        "command": _command(summary),
        "status": _status(summary),
        "problem": summary["error"] and _explained(summary["error"]),
        "schedule": summary["schedule"],
        "last run": _time(summary["lastRun"]),
        "next run": _time(summary["nextRun"]),
        "runs": summary["runs"],
        "new rows go to": summary["out"] and short_path(summary["out"]),
        "notifies": ", ".join(summary["notify"]),
        "file": short_path(summary["file"]),
    }
    return "\n\n".join(
        [tables.pairs({name: each for name, each in facts.items() if each}), *map(_past_run, runs)]
    )


def _past_run(run: PastRun) -> str:
    time = _time(run["time"])
    if run["error"]:
        return f"{time}  failed: {run['error']['message']}"
    if run["status"] == "baseline":
        return f"{time}  baseline of {plural(len(run['added']), 'row')}"
    table = messages.table_of(run, _key_of(run), MAX_CHANGES_OF_PAST_RUN)
    lines = _lines(table)
    if more := sum(counts_of(run).values()) - len(table):
        lines.append(f"{more:,} more. To see them all, add --out FILE.")
    return "\n  ".join([f"{time}  {messages.counted(run)}", *lines])


def _key_of(changes: Changes) -> tuple[str, ...]:
    return tuple(changes["changed"][0]["key"]) if changes["changed"] else ()


def _lines(table: list[list[str]]) -> list[str]:
    """Not cut to the terminal's width, which would hide the new values."""
    return [f"{kind:8} {' '.join(' | '.join(filter(None, cells)).split())}" for kind, *cells in table]


def _status(summary: Summary) -> str:
    parts = ["paused" if summary["paused"] else "", "failing" if summary["error"] else ""]
    for count, noun in (
        (summary["unsentMessages"], "unsent message"),
        (summary["unsavedRows"], "unsaved row"),
    ):
        parts.append(plural(count, noun) if count else "")
    return ", ".join(filter(None, parts)) or ("ok" if summary["runs"] else "not run yet")


def _command(summary: Summary) -> str:
    command = summary["command"] or ""
    return short_path(command) if command.endswith((".yaml", ".yml")) else command


def _explained(error: ErrorJson) -> str:
    return f"{error['message']} {error['hint'] or ''}".strip()


def _time(iso: str | None) -> str:
    return iso[: len("YYYY-MM-DD HH:MM")].replace("T", " ") if iso else ""
