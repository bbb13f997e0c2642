"""The service's half of `otto learn`: from values seen on a page to an `extract` step."""

from __future__ import annotations

from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import PAGE, Call
from otto_dsl.authoring.codegen.column_types import converted, locale_for, typed_field
from otto_dsl.browser.elements.frames import Place
from otto_dsl.browser.elements.page import Page
from otto_dsl.browser.lists import reader
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.steps.targets import normalise

Found = dict[str, Any]

# How many rows' own pages are opened, to see which values vary and to show them.
_DETAILS_READ = 3


def _from_examples(call: Call) -> Found:
    examples = call.payload["examples"]
    with call.page() as tab:
        place, page = _search(Page(tab), call.deadline, "learn.fromExamples", list(examples.items()))
        if not page["lists"]:
            raise _absent(page)
        found = page["lists"][0]
        if found["acrossRows"]:
            raise CommandError(
                "value_not_found",
                "These values seem to be from different rows of the list.",
                hint="Take them all from one row, such as the first.",
            )
        if page["absent"] and not _is_same_host((found["link"] or {}).get("url"), page["url"]):
            raise _absent(page)
        described = _list_on_page(place, page, found, examples, scrolls=True)
    return page | {"lists": [_with_details(call, page, described) if page["absent"] else described]}


def _offers(call: Call) -> Found:
    with call.page() as tab:
        place, page = _search(Page(tab), call.deadline, "learn.offers")
        # Scrolling changes the page, so the list that is picked comes last.
        numbers = sorted(range(len(page["lists"])), key=lambda at: at + 1 == call.payload["pick"])
        lists = {
            at: _list_on_page(place, page, page["lists"][at], {}, scrolls=at + 1 == call.payload["pick"])
            for at in numbers
        }
        return page | {"lists": [lists[at] for at in sorted(lists)]}


def _search(page: Page, deadline: Deadline, function: str, *arguments: Any) -> tuple[Place, Found]:
    """Ask the page, and failing that its frames. The answer comes with facts about the page."""

    def is_whole(found: Found) -> bool:
        return bool(found["lists"]) and not found["absent"]

    def look() -> tuple[Place, Found]:
        top = page.enter({}, deadline)
        found, facts = top.call(function, *arguments), top.call("learn.facts")
        for frame in () if is_whole(found) else top.call("learn.frames"):
            inner = page.enter({"frame": normalise(frame)}, deadline)
            if is_whole(in_frame := inner.call(function, *arguments)):
                return inner, facts | in_frame | {"frame": frame}
        return top, facts | found

    return page.once_drawn(look, lambda answer: is_whole(answer[1]), deadline)


def _list_on_page(
    place: Place, page: Found, found: Found, examples: dict[str, str], *, scrolls: bool
) -> Found:
    """The step for this list, and the rows that it gives on this page."""
    values = _values(place, found)
    has_more = scrolls and len(values) > 1 and not found["next"]
    return _typed(page, found, values, examples) | {
        "count": len(values),
        "link": found["link"],
        "next": found["next"],
        "dismiss": found["next"] and "frame" not in page and place.call("learn.wayPastBanner", found["next"]),
        "scroll": has_more and place.call("detect_next.growsOnScroll", place.target, found["fields"]),
    }


def _with_details(call: Call, page: Found, listed: Found) -> Found:
    """The values that the list lacks, from the page behind the link of the example's row."""
    examples = {each["name"]: each["value"] for each in page["absent"]}
    link = listed["link"]
    shown = [row for row in listed["rows"] if _is_same_host(row[link["name"]], page["url"])][:_DETAILS_READ]
    with closing(call.session.open_tab(call.deadline)) as tab, call.using(tab):
        call.visit(tab, link["url"])
        _, detail = _search(Page(tab), call.deadline, "learn.fromExamples", list(examples.items()), True)
        if detail["absent"]:
            nearest = {each["name"]: each["nearest"] for each in page["absent"]}
            for each in detail["absent"]:
                each["nearest"] = list(dict.fromkeys(nearest[each["name"]][:3] + each["nearest"]))[:5]
            raise _absent(detail, f" Nor does {link['url']}, which the row links to.")
        found = detail["lists"][0]
        target = normalise({"frame": detail["frame"]}) if "frame" in detail else {}

        def record() -> reader.Row:
            values = _values(Page(tab).enter(target, call.deadline), found)
            return values[0] if values else (None,) * len(examples)

        records = [record()]
        for row in shown:
            call.visit(tab, row[link["name"]])
            records.append(Page(tab).once_drawn(record, all, call.deadline))
    details = _typed(detail, found, records, examples)
    merged = [row | more for row, more in zip(shown, details["rows"][1:], strict=True)]
    return listed | {
        "details": details,
        "locale": listed["locale"] or details["locale"],
        "rows": merged,
    }


def _values(place: Place, found: Found) -> list[reader.Row]:
    place.target = found["rows"]
    return reader.read(place, reader.Plan(place.target, found["fields"])).values


def _typed(page: Found, found: Found, values: list[reader.Row], examples: dict[str, str]) -> Found:
    """The target and fields as a command has them, and the rows that they make of these values."""
    plans = found["fields"]
    columns = {plan["name"]: [row[at] for row in values] for at, plan in enumerate(plans)}
    locale = locale_for(page["language"], [value for row in values for value in row])
    fields = {
        plan["name"]: typed_field(plan, columns[plan["name"]], examples.get(plan["name"]), locale)
        for plan in plans
    }
    shown = [converted(field, columns[name], locale) for name, field in fields.items()]
    target = {"css": found["rows"]} if isinstance(found["rows"], str) else found["rows"]
    return {
        "target": target | ({"frame": page["frame"]} if "frame" in page else {}),
        "fields": fields,
        "locale": locale if any("type" in field for field in fields.values()) else None,
        "rows": [dict(zip(fields, row, strict=True)) for row in zip(*shown, strict=True)],
    }


def _is_same_host(url: str | None, page_url: str) -> bool:
    return url is not None and urlsplit(url)[:2] == urlsplit(page_url)[:2]


def _absent(page: Found, elsewhere: str = "") -> CommandError:
    absent = page["absent"]
    first = absent[0]
    if page["asksForPassword"] and not page["lists"]:
        hint = f"The page asks you to sign in. Do that first, with: otto login {urlsplit(page['url']).netloc}"
    elif first["nearest"]:
        hint = "The nearest texts are: " + ", ".join(f'"{text}"' for text in first["nearest"]) + "."
    else:
        hint = "Copy it as the page shows it, from one row. Without values, otto shows what it sees."
    if first["nearest"] and not page["asksForPassword"]:
        hint += " otto looks only at what the page shows first, not at its later pages."
    quoted = " or ".join(f'"{each["value"]}" ({each["name"]})' for each in absent)
    message = f"The page does not show {quoted}.{elsewhere}"
    return CommandError("value_not_found", message, hint=hint, details={"absent": absent})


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
