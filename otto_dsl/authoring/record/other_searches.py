"""What one recorded search cannot show: the page with no hits, and the page with more than fit on it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import cast

from otto_dsl.actions.call import Call
from otto_dsl.authoring.record import roles
from otto_dsl.authoring.record.codegen import Script
from otto_dsl.authoring.record.dry_run import dry_run
from otto_dsl.authoring.record.entries import RecordedStep
from otto_dsl.browser.elements.page import Page
from otto_dsl.browser.lists import reader
from otto_dsl.core.errors import CommandError
from otto_dsl.steps.targets import normalise

_NONSENSE = "zqxjkvwy"
_DRAWING_SECONDS = 20


def learn_from_other_searches(call: Call, script: Script) -> None:
    """Give the recorded list its `empty` and its `next`, if the command only reads."""
    steps = script.recorded
    listing = next((each for each in steps if each.verb == "extract"), None)
    if not listing or not listing.gesture["isList"] or roles.writes(steps):
        return
    searches = [each for each in steps[: steps.index(listing)] if each.input_name]
    search = next((each for each in reversed(searches) if each.verb in ("fill", "navigate")), None)
    if not search:
        return

    @contextmanager
    def results_for(text: str) -> Iterator[Page]:
        with closing(call.session.open_tab(call.deadline)) as tab:
            inputs = {script.inputs[search].name: text}
            if error := dry_run(call, script, listing, inputs, call.session.keep(tab)).error:
                raise error
            with call.using(tab):
                yield Page(tab)

    with suppress(CommandError), results_for(_NONSENSE) as page:
        _learn_empty(call, page, listing)
    # Some sites list everything for no words, and others for one letter.
    for text in ("", "e"):
        if not (listing.gesture["next"] or listing.whole_list):
            with suppress(CommandError), results_for(text) as page:
                _learn_next(call, page, listing)


def _learn_empty(call: Call, page: Page, listing: RecordedStep) -> None:
    rows = normalise(listing.main)

    def messages() -> list[str]:
        texts: list[str] = page.enter(rows, call.deadline).call("list_messages.emptyMessages")
        return [text for text in texts if text not in listing.gesture["saidBefore"]]

    said = page.once_drawn(messages, bool, call.deadline.within(_DRAWING_SECONDS))
    if said:
        # A count of 0 may be that of a tab or a filter.
        message = min(said, key=lambda text: text[0].isdecimal())
        listing.empty = _target_of_message(message)
        plan = reader.Plan(rows, _fields_of(listing))
        values = reader.read(page.enter(rows, call.deadline), plan).values
        listing.has_empty_row = any(message in " ".join(str(each).split()) for row in values for each in row)


def _learn_next(call: Call, page: Page, listing: RecordedStep) -> None:
    rows, fields = normalise(listing.main), _fields_of(listing)

    def look() -> object:
        return page.call_with(rows, "list_messages.continuation", fields, deadline=call.deadline)["next"]

    if target := page.once_drawn(look, bool, call.deadline.within(_DRAWING_SECONDS)):
        listing.gesture["next"], listing.whole_list = target, True


def _fields_of(listing: RecordedStep) -> list[reader.FieldPlan]:
    return [cast(reader.FieldPlan, each["plan"]) for each in listing.columns]


def _target_of_message(text: str) -> dict[str, str]:
    """Without the words that were searched for, and without any number but a 0 at the start."""
    if count := re.match(r"0 \w+", text):
        return {"matches": f"^{count[0]}"}
    pieces = re.split(rf"{_NONSENSE}|\d+", text)
    return {"contains": max(pieces, key=len).strip(" \"'“”„«»:.()")}
