"""The markdown of the generated pages."""

import re
from collections.abc import Iterable, Sequence

from otto_dsl.content.markdown_syntax import table_row, table_rule

_NOTICE = "<!-- Written by scripts/generate.py. Change the code, and run `python -m scripts.generate`. -->"


def page(title: str, *parts: str) -> str:
    return "\n\n".join((f"# {title}", _NOTICE, *parts)) + "\n"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    text = "\n".join([table_row(header), table_rule(len(header)), *map(table_row, rows)])
    return re.sub("<(?=[a-z])", "&lt;", text)
