"""Notes and errors."""

import re
from collections.abc import Iterable
from contextlib import suppress

from nicegui import ui

from otto_dsl.core.errors import CommandError
from otto_dsl.ui.widgets.basics import box, quoted, text

MAX_WARNINGS = 20
_ICONS = {"info": "info", "good": "check_circle", "warning": "warning", "bad": "error"}
_FOR_THE_TERMINAL = re.compile(r"(^|\s)--\w|`otto \w|: otto \w|Ctrl-C|name=value")


def note(content: str, tone: str = "info") -> ui.element:
    """Returns the note's body, which takes more."""
    with box(f"note {tone}").props(f"role={'alert' if tone == 'bad' else 'status'}"):
        ui.icon(_ICONS[tone])
        with box("grow stack tight") as body:
            text(content, "lead")
    return body


def warnings(texts: Iterable[str]) -> None:
    for warning in list(dict.fromkeys(texts))[:MAX_WARNINGS]:
        note(for_the_page(warning) or warning, "warning")


def error(problem: CommandError) -> ui.element:
    is_cancelled = problem.code == "cancelled" and not problem.committed
    with note(for_the_page(problem.message) or problem.message, "info" if is_cancelled else "bad") as body:
        if problem.committed:
            text("The change may have been made. Look at the site before you try again.", "lead")
        elif not is_cancelled and (hint := for_the_page(problem.hint or "")):
            text(hint)
    return body


def notify(message: str) -> None:
    ui.notify(message, classes="toast", multi_line=True)


def notify_error(problem: CommandError) -> None:
    """For an error in a button's handler. One that no page caused has no page to appear on."""
    with suppress(RuntimeError):
        message = f"{problem.message} {for_the_page(problem.hint or '')}"
        ui.notify(message, classes="toast bad", multi_line=True, close_button="Close", timeout=15_000)


def for_the_page(message: str) -> str:
    """Without the sentences that say what to type in a terminal. The page has its own controls for those."""
    pieces = re.split(r"(?<=[.?;])(?=\s)", message)
    kept = "".join(each for each in pieces if not _FOR_THE_TERMINAL.search(each)).strip()
    return quoted(re.sub(r";(?=\n|$)", ".", kept))
