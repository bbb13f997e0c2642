"""Possible fixes for a line that is not valid YAML. The loader offers the first that parses."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from otto_dsl.language.source.expression_mask import mask, unmask

_KEY = r"[\w.-]+"
_BLOCK_VALUE = re.compile(rf"(\s*(?:- +)*(?:{_KEY}: +|(?<=- )))(\S.*?)(\s+# .*|\s*)")
_FLOW_VALUE = re.compile(
    rf"([{{,] *{_KEY}: +)([^\s{{'\"](?:\{{[\d,]+\}}|[^{{]|\{{(?![\d,]+\}}))*?)(?=, *{_KEY}: | *\}})"
)


class Fix(NamedTuple):
    line: str
    reason: str
    is_sure: bool = True  # so that the rest of the file can be checked as if it were made


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'" if '"' in text or "\\" in text else f'"{text}"'


def changed_part(line: str, fix: Fix) -> tuple[int, int]:
    """From where the fix first differs to the end of the line, or of that value inside { }."""
    same = _shared(line, fix.line) if fix.is_sure else 0
    first = len(line) - len(line[same:].lstrip() or line.lstrip())
    line = line.rstrip()
    last = len(line) - _shared(line[:first:-1], fix.line.rstrip()[:first:-1])
    return first, last if line.startswith((",", "}"), last) else len(line)


def _shared(one: str, other: str) -> int:
    return next((n for n, pair in enumerate(zip_longest(one, other)) if pair[0] != pair[1]), len(one))


def fixes_for(line: str) -> Iterator[Fix]:
    for pattern, replacement, reason in (
        (r"^(\s*-)(?=\w)", r"\1 ", "A dash needs a space after it"),
        (r"^(\s*)[–—•*] ", r"\1- ", "A list item starts with a plain dash"),
        (rf"^(\s*(?:- )?{_KEY})[:：](?!//)(?=\S)", r"\1: ", "A colon needs a space after it"),
        (rf"^(\s*(?:- )?{_KEY})(?: *[=;] *| +|$)(?!.*: )", r"\1: ", "A colon is missing after the name"),
    ):
        if re.search(pattern, line):
            yield Fix(re.sub(pattern, replacement, line).rstrip(), reason)
    if line.startswith("```"):
        yield Fix("", "This line marks code in a chat or a document, and is not part of the command")
    if re.search(r"(?<!\$)\{\{.*\}\}", line):
        yield Fix(re.sub(r"(?<!\$)\{\{", "${{", line), "An expression needs a $ before its braces")
    if re.search("[“”‘’]", line):
        yield Fix(line.translate(str.maketrans("“”‘’", "\"\"''")), "Curly quotes do not work as quotes")
    yield from _quoting_fixes(mask(line))


def _quoting_fixes(masked: str) -> Iterator[Fix]:
    found = _BLOCK_VALUE.fullmatch(masked)
    if not found:
        return
    before, value, after = found.groups()

    def fix(new_value: str, reason: str) -> Fix:
        return Fix(unmask(before + new_value + after), reason)

    if value[0] in "{[":
        for pattern in (r"^[^\[].*[\[\]#{]|^[#>|@%`!]|: ", r"[\[\]#*&]"):
            yield fix(_quote_flow_values(value, pattern), "Inside { }, this value needs quotes")
        if value.count("{") > value.count("}"):
            yield fix(value + "}", "A { is never closed")
        if value.count("[") > value.count("]"):
            yield fix(value + "]", "A [ is never closed")
        if value.count("}") > value.count("{") and value.endswith("}"):
            yield fix(value[:-1], "There is one } too many")
        if value[0] == "{":
            yield fix(re.sub(rf"(?<=[^,{{]) +({_KEY}: )", r", \1", value), "A comma is missing")
            return
    if value[0] in "'\"" and value.count(value[0]) == 1:
        yield fix(value + value[0], "A quote is never closed")
    elif value[0] in "'\"" and value[-1] == value[0]:
        cause = "a backslash" if value[0] == '"' and "\\" in value else "a quote"
        yield fix(quoted(unmask(value[1:-1])), f"Inside these quotes, {cause} has a special meaning")
    else:
        cause = 'holds ": "' if value[0].isalnum() or value[0] in "$./" else f"starts with {unmask(value[0])}"
        yield fix(quoted(unmask(value)), f"A value that {cause} needs quotes")


def _quote_flow_values(flow: str, special: str) -> str:
    return _FLOW_VALUE.sub(
        lambda found: found[1] + quoted(unmask(found[2])) if re.search(special, found[2]) else found[0],
        flow,
    )


def indentation_fixes(line: str, above: list[str]) -> Iterator[Fix]:
    """The line at each margin that the lines above it use, nearest first."""
    text = line.lstrip()
    margins = {_margin(each, " " if text.startswith("- ") else " -") for each in above if each.strip()}
    for margin in sorted(
        margins - {_margin(line, " ")}, key=lambda each: (abs(each - _margin(line, " ")), -each)
    ):
        yield Fix(" " * margin + text, "This line does not line up with the lines above it", is_sure=False)


def _margin(line: str, characters: str) -> int:
    return len(line) - len(line.lstrip(characters))
