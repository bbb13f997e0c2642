"""What a notification says, and how it is written as text or HTML. Text from a page stays text."""

import html
import re
import unicodedata
from itertools import chain, islice, takewhile
from typing import Any, Literal

from otto_dsl.core import json_text
from otto_dsl.core.errors import CommandError
from otto_dsl.formats.flatten import Record
from otto_dsl.watch import keys
from otto_dsl.watch.records import ChangedRow, Changes, Message, counts_of

Style = Literal["html", "lines", "paragraphs"]

MAX_ROWS = 20
MAX_FIELDS = 8
MAX_TEXT, MAX_LINK = 120, 500
HEADER = ["Change", "Row", "Details"]
_CONTEXT = 20
# These would alert everyone in a chat room.
_MENTION = re.compile(r"(?i)@(?=(?:room|everyone|here|channel|all)\b)")


def of_changes(name: str, changes: Changes, key: keys.Key) -> Message:
    title = f"{name}: {counted(changes)}"
    return Message("info", title, [], table_of(changes, key, MAX_ROWS), sum(counts_of(changes).values()))


def of_failure(name: str, error: CommandError) -> Message:
    what = "you need to sign in" if error.code == "manual_login_required" else "the watch has stopped working"
    place = f"{error.source.file}, line {error.source.line}" if error.source else None
    after = f"Check it with `otto watch run {name}`. You will get one more message when it works again."
    return Message(
        "failure", f"{name}: {what}", list(filter(None, [error.message, place, error.hint, after])), []
    )


def of_unsaved_rows(name: str, error: CommandError) -> Message:
    lines = [error.message, error.hint, "The rows are kept, and otto adds them as soon as it can."]
    return Message("failure", f"{name}: new rows could not be saved", list(filter(None, lines)), [])


def of_recovery(name: str) -> Message:
    return Message("success", f"{name}: working again", ["The watch has run without a problem."], [])


def of_saved_rows(name: str) -> Message:
    return Message(
        "success", f"{name}: the rows are saved", ["The rows that were kept are now in the file."], []
    )


def of_test(name: str) -> Message:
    return Message("info", f"{name}: a test message", ["otto will send this watch's changes here."], [])


def counted(changes: Changes) -> str:
    return ", ".join(f"{count:,} {word}" for word, count in counts_of(changes).items()) or "no changes"


def table_of(changes: Changes, key: keys.Key, max_rows: int | None = None) -> list[list[str]]:
    """With the columns of `HEADER`."""
    rows = chain(
        (["Changed", _label(each["row"], key), _changed_fields(each)] for each in changes["changed"]),
        (["New", _label(row, key), _other_fields(row, key)] for row in changes["added"]),
        (["Removed", _label(row, key), ""] for row in changes["removed"]),
    )
    return list(islice(rows, max_rows))


def render(message: Message, name: str, style: Style, max_length: int, max_lines: int = 0) -> str:
    """With as many rows of the table as fit. `name` is the watch's."""
    for count in range(len(message.table), -1, -1):
        lines = list(map(_plain, message.lines))
        if more := message.changes - count:
            lines.append(f"{more:,}{' more' * bool(count)}: see `otto watch show {name}`.")
        table = [list(map(_plain, row)) for row in message.table[:count]]
        texts = [*(" | ".join(filter(None, row)) for row in table), *lines]
        body = (
            _as_html(table, lines) if style == "html" else ("\n" if style == "lines" else "\n\n").join(texts)
        )
        if len(body.encode()) <= max_length and (not max_lines or body.count("\n") < max_lines):
            break
    return body


def _as_html(table: list[list[str]], lines: list[str]) -> str:
    def row(tag: str, cells: list[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

    rows = "\n".join([row("th", HEADER), *(row("td", cells) for cells in table)])
    parts = [f'<table border="1" cellpadding="6" cellspacing="0">\n{rows}\n</table>'] if table else []
    return "\n".join([*parts, *(f"<p>{html.escape(line)}</p>" for line in lines)])


def _plain(text: str) -> str:
    """One line, with no control characters, and none that reorder the text."""
    line = " ".join(text.split())
    shown = "".join(
        c for c in line if unicodedata.category(c) not in ("Cc", "Cf", "Cs") or c in "\u200c\u200d"
    )
    return _MENTION.sub("@\N{WORD JOINER}", shown)


def _label_fields(row: Record, key: keys.Key) -> list[str]:
    return list(dict.fromkeys(filter(None, [keys.name_field(row), *key])))


def _label(row: Record, key: keys.Key) -> str:
    first, *others = [_value(keys.value_at(row, field)) for field in _label_fields(row, key)] or [""]
    return f"{first} ({', '.join(others)})" if others else first


def _other_fields(row: Record, key: keys.Key) -> str:
    shown = _label_fields(row, key)
    return _listed(
        [f"{n}: {_value(value)}" for n, value in row.items() if n not in shown and value is not None]
    )


def _changed_fields(changed: ChangedRow) -> str:
    parts = []
    for name, change in changed["fields"].items():
        old, new = _text(change["old"]), _text(change["new"])
        # Of long texts, show the part in which they differ.
        same = sum(1 for _ in takewhile(bool, map(str.__eq__, old, new)))
        if (start := same - _CONTEXT) > MAX_TEXT / 2:
            old, new = f"…{old[start:]}", f"…{new[start:]}"
        parts.append(f"{name}: {_value(old)} → {_value(new)}")
    return _listed(parts)


def _listed(parts: list[str]) -> str:
    return "; ".join(parts[:MAX_FIELDS] + ["…"] * (len(parts) > MAX_FIELDS))


def _text(value: Any) -> str:
    return "(empty)" if value in (None, "") else value if isinstance(value, str) else json_text.dumps(value)


def _value(value: Any) -> str:
    text = _text(value)
    room = MAX_LINK if text.startswith(("http://", "https://")) else MAX_TEXT
    return text if len(text) <= room else f"{text[:room]}…"
