"""Markdown's own notation. Text is escaped only where it would be misread, so that it stays easy to read."""

import re
from collections.abc import Iterable

_MISREAD = re.compile(
    r"""[`*]
    | \\(?![\w ]|$) | \\(?=_) | \\$
    | (?<![^\W_])_ | _(?![^\W_])     # not in the middle of a word
    | \](?=[(\[:]) | ~(?=~)
    | <(?=[A-Za-z/!?]) | &(?=\#?\w+;)""",
    re.VERBOSE,
)


def escape(text: str) -> str:
    return _MISREAD.sub(r"\\\g<0>", text)


def link(label: str, url: str) -> str:
    """`label` is markdown already."""
    if not _is_balanced(label, "[", "]"):
        label = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", label)
    unsafe = r"[\s<>\\]" if _is_balanced(url, "(", ")") else r"[\s<>\\()]"
    url = re.sub(unsafe, lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), url)
    return f"[{label}]({url})"


def code_span(code: str) -> str:
    fence = _longer_fence(code, 1)
    gap = " " if "`" in code else ""
    return f"{fence}{gap}{code}{gap}{fence}"


def code_block(code: str, language: str) -> str:
    fence = _longer_fence(code, 3)
    return f"{fence}{language}\n{code}\n{fence}"


def table_row(cells: Iterable[str]) -> str:
    one_line = (re.sub(r"[\r\n]+", "<br>", cell).replace("|", r"\|") for cell in cells)
    return f"| {' | '.join(one_line)} |"


def table_rule(columns: int) -> str:
    return table_row(["---"] * columns)


def _longer_fence(code: str, minimum: int) -> str:
    return "`" * max([minimum, *(len(run) + 1 for run in re.findall("`+", code))])


def _is_balanced(text: str, opening: str, closing: str) -> bool:
    if opening not in text and closing not in text:
        return True
    depth = 0
    for character in re.sub(r"\\.", "", text):
        depth += (character == opening) - (character == closing)
        if depth < 0:
            return False
    return depth == 0
