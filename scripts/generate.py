"""Write every generated file: the schemas, and the reference pages in docs/reference.

Run it from the repository's root: python -m scripts.generate
"""

import json
from pathlib import Path

from otto_dsl.authoring.checks.schema import check_schema
from otto_dsl.language.model import schema
from otto_dsl.steps.registry import VERBS
from otto_dsl.watch.schema import watch_schema
from scripts import cli_page, reference_pages, site_docs

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs" / "reference"


def generated() -> dict[Path, str]:
    schemas = {
        "command": schema.command_schema(VERBS),
        "site": schema.site_schema(),
        "check": check_schema(),
        "watch": watch_schema(),
    }
    pages = {
        "steps": reference_pages.steps(),
        "errors": reference_pages.errors(),
        "cli": cli_page.render(),
        "sites": site_docs.filled_in((REFERENCE / "sites.md").read_text("utf-8")),
    }
    return {
        **{
            ROOT / "schemas" / f"{name}.schema.json": json.dumps(each, indent=2) + "\n"
            for name, each in schemas.items()
        },
        **{REFERENCE / f"{name}.md": text for name, text in pages.items()},
    }


def stale() -> dict[Path, str]:
    return {
        file: text
        for file, text in generated().items()
        if not file.exists() or file.read_text("utf-8") != text
    }


if __name__ == "__main__":
    for file, text in stale().items():
        file.write_text(text, "utf-8", newline="\n")
        print(f"Wrote {file.relative_to(ROOT)}")
