"""Writes results into the page of measurements."""

from __future__ import annotations

import os
import platform
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

import click
import psutil

from otto_dsl.browser.process.discovery import find_programs

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "reference" / "measurements.md"

publish_option = click.option("--publish", is_flag=True, help="Write the results into the docs.")


def show(name: str, *tables: str, publish: bool) -> None:
    """Print tables with the machine that they were measured on, and publish them as the section `name`."""
    section = "\n\n".join([*tables, f"{describe_machine()}."])
    click.echo(section)
    if publish:
        write_into(PAGE, {name: section})


def write_into(page: Path, sections: Mapping[str, str]) -> None:
    """Replace the text between `<!-- NAME -->` and `<!-- /NAME -->`."""
    text = page.read_text("utf-8")
    for name, section in sections.items():
        before, _, after = re.split(f"<!-- /?{name} -->", text)
        text = f"{before}<!-- {name} -->\n{section}\n<!-- /{name} -->{after}"
    page.write_text(text, "utf-8")


def describe_machine() -> str:
    chromium, _ = find_programs(os.environ.get("OTTO_BROWSER"), print)
    version = subprocess.check_output([chromium, "--version"], text=True, stderr=subprocess.DEVNULL)
    return (
        f"Measured on {psutil.cpu_count()} {platform.machine()} cores with"
        f" {psutil.virtual_memory().total / 2**30:.0f} GiB of memory, under {platform.system()}:"
        f" Python {platform.python_version()}, {' '.join(version.split()[:2])}"
    )
