"""A list as page/repair/list_snapshot.js describes it. A change needs a new version of baselines."""

from typing import TypedDict

Values = list[str | None]


class Column(TypedDict):
    attr: str | None
    values: Values  # one for each of the first rows
    texts: Values | None  # with `attr`, the words of the same elements
    labels: list[str]  # its header, or else the words that stand beside it in most rows
    names: list[str]  # classes, ids and the like
    roles: list[str]
    picks: list[list[str] | None]  # refs of its element in each row, and of the parts left out


class Listing(TypedDict):
    target: dict[str, object] | str
    headers: list[str]  # of the table, if the rows are a table's
    count: int
    rows: list[str]  # refs
    names: list[str]
    heading: str
    fields: list[Column]  # what the command's fields read
    columns: list[Column]  # all that the rows have


class Pager(TypedDict):
    works: bool  # the step's `next` finds something
    found: dict[str, object] | str | None


class ListSnapshot(TypedDict):
    list: Listing
    plans: list[dict[str, object]]  # of the fields, as they were then
    names: object  # for renames.js
    pager: Pager
