"""The folder of reports: private to the user, and of a bounded size."""

import os
import re
from contextlib import suppress
from pathlib import Path

from otto_dsl.core import limits, private_files
from otto_dsl.core.errors import CommandError


def save_report(folder: Path, run_id: str, html: str) -> Path:
    private_files.make_folder(folder)
    path = folder / f"{run_id}.html"
    with open(path, "wb", opener=private_files.opener) as file:
        file.write(html.encode(errors="replace"))
    _prune(folder)
    return path


def find_report(folder: Path, run_id: str | None) -> Path:
    """The report of the run whose id starts with `run_id`, or the newest."""
    found = next((path for path in _newest_first(folder) if path.stem.startswith(run_id or "")), None)
    if found is None:
        raise CommandError(
            "unknown_run", f'There is no report of run "{run_id}".' if run_id else "There is no report yet."
        )
    return found


def picture_in(report: Path) -> str | None:
    """The picture of the page at the end of the run, as a data URL."""
    with suppress(OSError):
        found = re.search(r'<img alt="The page when the run ended" src="([^"]+)"', report.read_text("utf-8"))
        return found[1] if found else None
    return None


def _newest_first(folder: Path) -> dict[Path, os.stat_result]:
    found = {}
    for path in folder.glob("*.html"):
        with suppress(FileNotFoundError):  # Runs that fail together prune together.
            found[path] = path.stat()
    return dict(sorted(found.items(), key=lambda each: each[1].st_mtime_ns, reverse=True))


def _prune(folder: Path) -> None:
    size = 0
    for count, (path, facts) in enumerate(_newest_first(folder).items(), 1):
        size += facts.st_size
        if count > 1 and (count > limits.REPORTS_KEPT or size > limits.REPORTS_BYTES):
            path.unlink(missing_ok=True)
