"""The service's half of `otto learn`: from values seen on a page to an `extract` step."""

from __future__ import annotations

from typing import Any

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import PAGE, Call
from otto_dsl.actions.column_types import converted, locale_for, typed_field
from otto_dsl.actions.drawn_page import once_drawn
from otto_dsl.browser import rows
from otto_dsl.browser.dom import Page
from otto_dsl.browser.places import Place
from otto_dsl.deadline import Deadline
from otto_dsl.errors import CommandError
from otto_dsl.steps.targets import normalise

Found = dict[str, Any]


def _from_examples(call: Call) -> Found:
    examples = call.payload["examples"]
    with call.page() as tab:
        place, page = _search(Page(tab), call.deadline, "learning.fromExamples", list(examples.items()))
        if "absent" in page:
            raise _absent(page)
        if page["lists"][0]["acrossRows"]:
            raise CommandError(
                "value_not_found",
                "These values seem to be from different rows of the list.",
                hint="Take them all from one row, such as the first.",
            )
        return page | {"lists": [_described(place, page, page["lists"][0], examples, scrolls=True)]}


def _offers(call: Call) -> Found:
    with call.page() as tab:
        place, page = _search(Page(tab), call.deadline, "learning.offers")
        lists = [
            _described(place, page, each, {}, scrolls=number == call.payload["pick"])
            for number, each in enumerate(page.get("lists", []), 1)
        ]
        return page | {"lists": lists}


def _search(page: Page, deadline: Deadline, function: str, *arguments: Any) -> tuple[Place, Found]:
    """Ask the page, and failing that its frames. The answer comes with the page's title, address and language."""

    def look() -> tuple[Place, Found]:
        top = page.enter({}, deadline)
        found, facts = top.call(function, *arguments), top.call("learning.facts")
        for frame in top.call("learning.frames") if "absent" in found else ():
            inner = page.enter({"frame": normalise(frame)}, deadline)
            if "absent" not in (in_frame := inner.call(function, *arguments)):
                return inner, facts | in_frame | {"frame": frame}
        return top, facts | found

    return once_drawn(page, look, lambda answer: "absent" not in answer[1], deadline)


def _described(place: Place, page: Found, found: Found, examples: dict[str, str], *, scrolls: bool) -> Found:
    """The step for this list, and the rows that it gives on this page."""
    plans = found["fields"]
    place.target = found["rows"]
    values = rows.read(place, rows.Plan(place.target, plans)).values
    columns = {plan["name"]: [row[at] for row in values] for at, plan in enumerate(plans)}
    locale = locale_for(page["language"], [value for row in values for value in row])
    fields = {
        plan["name"]: typed_field(plan, columns[plan["name"]], examples.get(plan["name"]), locale)
        for plan in plans
    }
    shown = [converted(field, columns[name], locale) for name, field in fields.items()]
    has_more = scrolls and len(values) > 1 and not found["next"]
    in_frame = {"frame": page["frame"]} if "frame" in page else {}
    return {
        "target": _as_mapping(found["rows"]) | in_frame,
        "fields": fields,
        "next": found["next"],
        "scroll": has_more and place.call("onward.growsOnScroll", place.target, plans),
        "locale": locale if any("type" in field for field in fields.values()) else None,
        "rows": [dict(zip(fields, row, strict=True)) for row in zip(*shown, strict=True)],
    }


def _as_mapping(target: Any) -> dict[str, Any]:
    return {"css": target} if isinstance(target, str) else dict(target)


def _absent(page: Found) -> CommandError:
    absent = page["absent"]
    first = absent[0]
    if page["asksForPassword"]:
        hint = f"The page asks you to sign in. Do that first, with: otto login {page['url'].split('/')[2]}"
    elif first["nearest"]:
        hint = "The nearest texts are: " + ", ".join(f'"{text}"' for text in first["nearest"]) + "."
    else:
        hint = "Copy it as the page shows it, from one of the first rows. Without values, otto shows what it sees."
    quoted = " or ".join(f'"{each["value"]}" ({each["name"]})' for each in absent)
    return CommandError(
        "value_not_found", f"The page does not show {quoted}.", hint=hint, details={"absent": absent}
    )


ACTIONS = [
    Action(
        "learn.examples",
        "Find the list that these values are a row of.",
        _from_examples,
        PAGE | {"examples": Field("object", "Each column's name, with its value in one row.", required=True)},
        read_only=True,
    ),
    Action(
        "learn.lists",
        "Find the page's lists and tables.",
        _offers,
        PAGE | {"pick": Field("integer", "The list to look into further.", minimum=1)},
        read_only=True,
    ),
]
