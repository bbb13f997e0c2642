"""From a run's timeline and last page to its report."""

import base64
from datetime import datetime
from functools import cache
from pathlib import Path

from jinja2 import Environment, Template

from otto_dsl.browser.elements.targets import show
from otto_dsl.browser.network.redaction import Redactor
from otto_dsl.core.errors import CommandError
from otto_dsl.core.url_passwords import hide_passwords
from otto_dsl.runtime.report.evidence import Evidence, gather
from otto_dsl.runtime.report.store import save_report
from otto_dsl.runtime.step_context import StepContext
from otto_dsl.runtime.timeline import StepRecord

_LINES_AROUND = 40


def write_report(folder: Path, run: StepContext, error: CommandError | None) -> str | None:
    """The report's path. A report that cannot be written must not hide the run's own outcome."""
    state, command = run.state, run.command
    timeline, caller = state.timeline, state.output.caller
    page = gather(timeline.failed_in or run.slot.tab, picture=not state.has_secret_inputs)
    source = error.source if error else None
    file = Path(source.file) if source else command.file
    details = error.details if error else {}
    redactor = _redactor(caller.secrets, page, error)
    try:
        html = _template().render(
            hidden=lambda text: redactor.apply(hide_passwords(text)),
            command=f"{command.site.name} {command.id}",
            when=datetime.now().astimezone().strftime("%d %B %Y, %H:%M"),
            run_id=caller.run_id,
            error=error,
            file=str(file),
            failing_line=source and source.line,
            lines=_lines_around(file, source.line if source else 1),
            looked_for=_looked_for(error),
            saw=details.get("candidates") or details.get("matches"),
            show=show,
            page=page,
            screenshot=_encoded(page.screenshot),
            has_secret_inputs=state.has_secret_inputs,
            steps=[_step(entry) for entry in timeline.entries.copy()],
            steps_left_out=timeline.total - len(timeline.entries),
        )
        return str(save_report(folder, caller.run_id, html))
    except OSError as problem:
        run.output.warn(f"The report could not be written: {problem.strerror}.")
        return None


def _redactor(secrets: list[str], page: Evidence, error: CommandError | None) -> Redactor:
    redactor = Redactor(secrets)
    for text in (
        page.url or "",
        error.message if error else "",
        *(each["url"] for each in page.failed_requests),
    ):
        redactor.learn_from_request(text)
        redactor.learn_random_values(text)
    for cookie in page.cookies:
        redactor.learn_credential(*cookie)
    redactor.learn_from_page(page.html or "")
    redactor.learn_random_values(page.html or "")
    return redactor


def _looked_for(error: CommandError | None) -> str | None:
    if error is None or error.source is None:
        return None
    about_target = {error.code, error.details.get("cause")} & {"target_not_found", "ambiguous_target"}
    return error.source.step_text if about_target else None


def _lines_around(file: Path, line: int) -> list[tuple[int, str]]:
    lines = list(enumerate(file.read_text("utf-8-sig", errors="replace").splitlines(), 1))
    return lines[max(0, line - _LINES_AROUND) : line + _LINES_AROUND]


def _step(entry: StepRecord) -> dict[str, object]:
    source = entry.step.source
    return vars(entry) | {
        "text": source.step_text if source else entry.step.verb.name,
        "line": source and source.line,
        "screenshot": _encoded(entry.screenshot),
    }


def _encoded(image: bytes | None) -> str | None:
    return base64.b64encode(image).decode() if image else None


@cache
def _template() -> Template:
    text = Path(__file__).with_name("report.html.jinja").read_text("utf-8")
    return Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(text)
