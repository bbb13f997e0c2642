"""download, screenshot and print."""

import itertools
import mimetypes
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from otto_dsl.browser.network import downloads
from otto_dsl.browser.network.download_mark import mark_as_download
from otto_dsl.browser.tabs import capture, printing
from otto_dsl.core.errors import CommandError
from otto_dsl.language.expressions.template import Template
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Awaits, Effect, Kind, Option, Verb, never
from otto_dsl.steps.run import LOAD_SECONDS, Run
from otto_dsl.steps.targets import resolve_target
from otto_dsl.steps.urls import site_url

_DOWNLOAD_SECONDS = 300
_FORMATS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp", ".pdf": "pdf"}


def _download(run: Run, step: Step) -> str:
    destination = _destination(run, step)
    url = _url(run, step.main)

    def click() -> None:
        run.browser.page().click(resolve_target(run, step.main), run.wait_deadline())

    tab = run.browser.tab()
    if url and "commit" in step.options:
        run.about_to_act()
    fetched = downloads.download(tab, url or click, run.wait_deadline(_DOWNLOAD_SECONDS))
    with fetched.open("rb") as content, _new_file(run, destination, fetched.name) as file:
        shutil.copyfileobj(content, file)
    mark_as_download(file.name)
    fetched.unlink()
    return file.name


def _screenshot(run: Run, step: Step) -> str:
    destination = _destination(run, step)
    url = _url(run, step.main)
    is_of_element = not url and step.main not in (None, "page")
    format = _format(step, destination, is_of_element)
    if url:
        run.browser.visit(url)
        run.browser.settle()
    if format == "pdf":
        content = capture.pdf(run.browser.tab(), run.wait_deadline(LOAD_SECONDS))
    else:
        clip = (
            run.browser.page().box(resolve_target(run, step.main), run.wait_deadline())
            if is_of_element
            else None
        )
        full_page = run.option(step, "fullPage", False)
        content = capture.screenshot(
            run.browser.tab(), run.wait_deadline(), format, full_page=full_page, clip=clip
        )
    with _new_file(run, destination, "screenshot.png") as file:
        file.write(content)
    return file.name


def _print(run: Run, step: Step) -> str:
    destination = _destination(run, step)
    suffix = "" if destination.endswith(("/", "\\")) else Path(destination).suffix.lower()
    if suffix != ".pdf" and suffix in mimetypes.types_map:
        message = f"A page is printed as a .pdf file, not as {suffix}."
        raise CommandError("invalid_step_value", message, source=step.source_of("to"))
    url = _url(run, step.main)
    deadline = run.wait_deadline(LOAD_SECONDS)
    if "commit" in step.options and (url or step.main == "page"):
        run.about_to_act()
    if url:
        # A page that is made for printing often opens the dialog as it loads.
        with printing.without_dialog(tab := run.browser.bare_tab(to_navigate=True), deadline):
            run.browser.visit(url)
            run.browser.settle()
            run.browser.raise_if_signed_out()
            content = capture.pdf(tab, deadline)
    elif step.main == "page":
        run.browser.raise_if_signed_out()
        content = capture.pdf(run.browser.tab(), deadline)
    else:
        click = partial(run.browser.page().click, resolve_target(run, step.main), run.wait_deadline())
        content = printing.printed_by(run.browser.tab(), click, deadline)
    with _new_file(run, destination, "page.pdf") as file:
        file.write(content)
    return file.name


def _is_address(main: Any) -> bool:
    written = main.texts[0] if isinstance(main, Template) else main
    return isinstance(written, str) and bool(re.match(r"https?://|/", written))


def _format(step: Step, destination: str, is_of_element: bool) -> str:
    """What the file's name says that it is. A folder, or a name with no known ending, gets PNG."""
    suffix = "" if destination.endswith(("/", "\\")) else Path(destination).suffix.lower()
    format = _FORMATS.get(suffix)
    if format == "pdf" and is_of_element:
        message, hint = (
            "A PDF is of the whole page.",
            "Write `screenshot: page`, or save the element as .png.",
        )
    elif not format and suffix in mimetypes.types_map:
        message, hint = f"A screenshot cannot be saved as {suffix}.", f"Use one of {', '.join(_FORMATS)}."
    else:
        return format or "png"
    raise CommandError("invalid_step_value", message, hint=hint, source=step.source_of("to"))


def _url(run: Run, main: Any) -> str | None:
    value = run.evaluate(main)
    whole_expression = isinstance(main, Template) and main.is_expression
    if isinstance(value, str) and (whole_expression or re.match(r"https?://|/", value)):
        return site_url(run, value)
    return None


def _destination(run: Run, step: Step) -> str:
    to: str = run.option(step, "to", "./")
    if not (run.folder / to).resolve().is_relative_to(run.folder.resolve()):
        raise CommandError(
            "unsafe_path", f'"{to}" is outside the folder that otto was run in.', source=step.source_of("to")
        )
    return to


@contextmanager
def _new_file(run: Run, destination: str, own_name: str) -> Iterator[BinaryIO]:
    """Open a file that did not exist before: "a (2).pdf" if "a.pdf" is taken."""
    path = run.folder / destination
    if destination.endswith(("/", "\\")) or path.is_dir() or not path.suffix:
        path /= own_name.lstrip(".") or "download"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _first_free(path) as file:
            yield file
    except OSError as error:
        raise CommandError("file_not_written", f"Could not write {path}: {error.strerror}.") from error


def _first_free(wanted: Path) -> BinaryIO:
    copies = (wanted.with_stem(f"{wanted.stem} ({number})") for number in itertools.count(2))
    path = wanted
    while True:
        try:
            return path.open("xb")
        except FileExistsError:
            path = next(copies)


_TO = Option(
    Kind.PATH,
    "A file name, or a folder, under the folder that otto was run in. An existing file is never replaced.",
)

VERBS = [
    Verb(
        "download",
        "Download a file, and save its path.",
        "- download: {text: Invoice (PDF)}\n  to: invoices/",
        Option(Kind.TARGET_OR_URL, "What to click, or the file's address.", required=True),
        _download,
        {"to": _TO},
        effect=lambda step: Effect.NONE if _is_address(step.main) else Effect.INPUT,
        awaits=Awaits.ALL,
        saves_files=True,
        announces_action=True,
    ),
    Verb(
        "screenshot",
        "Take a picture of the page or of one element, and save its path. A name in .pdf prints the page.",
        "- screenshot: page\n  to: basket.png",
        Option(Kind.TARGET_OR_URL, "An element, an address to open, or `page`.", words=("page",)),
        _screenshot,
        {"to": _TO, "fullPage": Option(Kind.BOOLEAN, "Take the whole page, not just what fits the window.")},
        awaits=Awaits.ALL,
        saves_files=True,
        needs_page=never,
    ),
    Verb(
        "print",
        "Save the page, or what its print button prints, as a PDF file, and save its path.",
        "- print: {text: Print receipt}\n  to: receipt.pdf",
        Option(Kind.TARGET_OR_URL, "The print button, an address to open, or `page`.", True, words=("page",)),
        _print,
        {"to": _TO},
        effect=lambda step: Effect.NONE if step.main == "page" or _is_address(step.main) else Effect.INPUT,
        awaits=Awaits.ALL,
        saves_files=True,
        announces_action=True,
        needs_page=never,
    ),
]
