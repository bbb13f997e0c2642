"""Watches: what runs on a schedule, and what has changed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from nicegui import run, ui

from otto_dsl.core.errors import CommandError, plural
from otto_dsl.ui.model.jobs import Job, Slot
from otto_dsl.ui.model.tables import Table
from otto_dsl.ui.model.workbench import Workbench
from otto_dsl.ui.widgets import layout, messages, tables
from otto_dsl.ui.widgets.basics import badge, box, button, confirm, dialog, empty_state, text
from otto_dsl.ui.widgets.job_view import follow
from otto_dsl.ui.widgets.watch_form import ask_for_watch
from otto_dsl.watch import definition
from otto_dsl.watch import messages as wording
from otto_dsl.watch.records import PastRun, RunResult, Summary
from otto_dsl.watch.watches import Watches

MAX_CHANGES_SHOWN = 10
MAX_RUNS_SHOWN = 50
_REFRESH_SECONDS = 1


def show(bench: Workbench) -> None:
    _WatchesPage(bench)


class _WatchesPage:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._watches = bench, Watches(bench.settings)
        self._shown: list[Summary] | None = None
        self._history: Table | None = None
        with layout.heading(
            "Watches", "A watch runs a command on a schedule, also while this page is closed."
        ):
            button("Add a watch", self._add, "primary", "add")
        self._place = box("stack")
        self._redraw()
        ui.timer(_REFRESH_SECONDS, self._redraw)

    def _redraw(self) -> None:
        if (summaries := self._watches.list()) == self._shown:
            return
        self._shown = summaries
        with self._place.clear():
            if problem := self._watches.scheduler_problem():
                messages.warnings([problem])
            for summary in summaries:
                self._card(summary)
            if not summaries:
                empty_state(
                    "visibility",
                    "No watches yet",
                    "Add one, and otto tells you which rows are new or changed.",
                )

    async def _add(self) -> None:
        if summary := await ask_for_watch(self._bench, self._watches):
            # A command that writes runs only when it is asked to.
            if not summary.allows_writes:
                self._run(summary.name)
            self._redraw()

    def _run(self, name: str) -> None:
        def work(job: Job[RunResult]) -> RunResult:
            result = self._watches.run(name)
            job.warnings += result["warnings"]
            return result

        self._bench.slot("watch", name).start("Running", work, can_cancel=False)

    async def _change(self, action: Callable[[str], object], name: str) -> None:
        await run.io_bound(action, name)
        self._redraw()

    async def _remove(self, name: str) -> None:
        if await confirm(f"Remove {name}?", "Its history is deleted too.", "Remove"):
            self._bench.slot("watch", name).clear()
            await self._change(self._watches.remove, name)

    async def _run_on_request(self, summary: Summary) -> None:
        watch = definition.load(Path(summary["file"]))
        if not watch.allow_writes or await confirm(
            "This may change something on the site", f"It runs {watch.command}.", "Go ahead"
        ):
            self._run(summary["name"])

    def _card(self, summary: Summary) -> None:
        name, error = summary["name"], summary["error"]
        slot: Slot[RunResult] = self._bench.slot("watch", name)
        toggle, action = (
            ("Resume", self._watches.resume) if summary["paused"] else ("Pause", self._watches.pause)
        )
        with box("card stack", "section"):
            with box("row"):
                with box("grow"):
                    text(name, tag="h2")
                    text(_facts(summary), "muted")
                if summary["paused"]:
                    badge("paused", "warning")
                if summary["unsentMessages"]:
                    badge(plural(summary["unsentMessages"], "unsent message"), "warning")
            with box("row"):
                button(
                    "Run now",
                    partial(self._run_on_request, summary),
                    icon="play_arrow",
                    name=f"Run now: {name}",
                )
                button(toggle, partial(self._change, action, name), name=f"{toggle} {name}")
                button("History", partial(self._show_history, name), name=f"History of {name}")
                button("Remove", partial(self._remove, name), "quiet", name=f"Remove {name}")
            follow(slot, lambda result: None, lambda problem: None if error else messages.error(problem))
            if error:
                messages.error(CommandError.from_json(error))
            runs = self._watches.history(name, MAX_RUNS_SHOWN, with_unchanged=False)
            if latest := next((each for each in reversed(runs) if not each["error"]), None):
                _show_run(latest, "Latest changes, " * (latest["status"] != "baseline"))

    def _show_history(self, name: str) -> None:
        showing, body = dialog(f"History of {name}")
        runs = self._watches.history(name, MAX_RUNS_SHOWN)
        self._history = Table(f"{name}-history", self._watches.export(name))
        with body.classes("large"):
            with box("row"):
                text(
                    f"The last {plural(len(runs), 'run')}, newest first." if runs else "It has not run yet.",
                    "muted grow",
                )
                tables.downloads(self._history)
                button("Close", showing.close)
            for each in reversed(runs):
                _show_run(each, "")


def _facts(summary: Summary) -> str:
    times = (("last run", summary["lastRun"]), ("next run", summary["nextRun"]))
    parts = [summary["command"], summary["schedule"], *(f"{label} {_time(at)}" for label, at in times if at)]
    return " · ".join(filter(None, parts))


def _show_run(past: PastRun, prefix: str) -> None:
    time = _time(past["time"])
    if past["error"]:
        text(f"{time}: failed. {past['error']['message']}", "problem")
    elif past["status"] == "baseline":
        text(f"{time}: noted {plural(len(past['added']), 'row')}, to compare later runs with.")
    else:
        text(f"{prefix}{time}: {wording.counted(past)}", "lead" * (past["status"] == "changed"))
        key = tuple(past["changed"][0]["key"]) if past["changed"] else ()
        if rows := wording.table_of(past, key, MAX_CHANGES_SHOWN):
            tables.plain(
                [dict(zip(wording.HEADER, row, strict=True)) for row in rows],
                f"Changes of {time}",
                wraps=True,
            )


def _time(iso: str) -> str:
    return iso[: len("YYYY-MM-DD HH:MM")].replace("T", " ")
