"""Where `${{ }}` begins and ends, and from what is inside it to Jinja's syntax tree."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from otto_dsl.core import limits

if TYPE_CHECKING:
    from jinja2 import nodes

OPEN, CLOSE = "${{", "}}"

_STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_TOKEN = re.compile(rf"{_STRING}|\\.|\$\{{\{{|[{{}}]")
_SYNTAX_HINTS = {
    "[“”‘’]": "Use straight quotes (') instead of curly ones.",
    "&&": "Write `and` instead of &&.",
    r"\|\||\?\?": "Write `or`, or `| default(...)`.",
    "[=!]==": "Compare with == or !=.",
    "!(?!=)": "Write `not` instead of !.",
    r"\?\.": "Leave out the ?: a missing key is null at any depth.",
    r"\?": "Choose with `a if condition else b`.",
    r"(?<![=!<>])=(?!=)(?![^(]*\))": "Compare with ==, not =.",
    "['\"]": "A quote is not closed.",
    r"\| *\w+ *:": "A filter takes its values in brackets: `| replace('a', 'b')`.",
    r"\bcontains\b": "Write `'word' in text`.",
    r"\$": "Inside ${{ }}, write names without $ or braces.",
}


class BadExpression(Exception):
    """A mistake that shows without running anything. `word` is the part to point at."""

    def __init__(self, code: str, message: str, hint: str | None = None, word: str | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.hint, self.word = code, message, hint, word


def end_of(text: str, start: int) -> int | None:
    """Where the expression that opens at `start` ends, past its braces. None if it is never closed."""
    depth = 0
    for token in _TOKEN.finditer(text, start + len(OPEN), start + 2 * limits.EXPRESSION_CHARACTERS):
        if token[0] == OPEN:
            return None
        if token[0] == "}" and depth == 0:
            return token.start() + len(CLOSE) if text.startswith(CLOSE, token.start()) else None
        depth += {"{": 1, "}": -1}.get(token[0], 0)
    return None


def split(text: str) -> list[str]:
    """Plain text and expressions in turn, beginning and ending with text."""
    parts, position = [], 0
    while (start := text.find(OPEN, position)) >= 0:
        end = end_of(text, start)
        if end is None and text.find(CLOSE, start) - start > limits.EXPRESSION_CHARACTERS:
            raise over_limit("The expression", limits.EXPRESSION_CHARACTERS, "characters")
        if end is None:
            hint = (
                "End it with }}, and close each quote inside it. For the characters themselves: ${{ '${{' }}"
            )
            raise BadExpression("invalid_expression", "This ${{ is never closed", hint, OPEN)
        parts += [text[position:start], text[start + len(OPEN) : end - len(CLOSE)].strip()]
        position = end
    return [*parts, text[position:]]


def parse(expression: str) -> nodes.Expr:
    from jinja2 import TemplateSyntaxError
    from jinja2.parser import Parser

    if len(expression) > limits.EXPRESSION_CHARACTERS:
        raise over_limit("The expression", limits.EXPRESSION_CHARACTERS, "characters")
    if not expression:
        raise BadExpression("invalid_expression", "There is nothing inside ${{ }}", "Put a name there.", OPEN)
    try:
        parser = Parser(jinja_environment(), _for_jinja(expression), state="variable")
        tree = parser.parse_expression()
        if parser.stream.eos:
            return tree
        reason = f"unexpected '{parser.stream.current.value}'"
    except TemplateSyntaxError as error:
        reason = re.sub(r" at \d+$", "", error.message or "").replace("end of template", "the end")
    except (ValueError, SyntaxError):
        reason = "a number in it is not valid"
    bare = re.sub(_STRING, " ", expression)
    hint = next((hint for pattern, hint in _SYNTAX_HINTS.items() if re.search(pattern, bare)), None)
    raise BadExpression(
        "invalid_expression",
        f"This expression cannot be read: {reason.rstrip('.')}",
        hint
        or "An expression looks like `input.name`, `price > 10` or `title | upper`. Text goes in quotes.",
        expression,
    )


def _for_jinja(expression: str) -> str:
    # Outside a string, \n is the line break of an expression that is in double quotes.
    return re.sub(
        rf"({_STRING})|\\[nt]", lambda found: _keep_backslashes(found) if found[1] else " ", expression
    )


def _keep_backslashes(string: re.Match[str]) -> str:
    r"""Jinja reads the \b of a pattern as a backspace, and warns about \d. Keep both as they are written."""
    return re.sub(
        r"""(\\(?:[\\'"nrt]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}))|\\""",
        lambda found: found[1] or r"\\",
        string[0],
    )


def over_limit(what: str, limit: int, unit: str) -> BadExpression:
    error = limits.exceeded(what, limit, unit)
    return BadExpression(error.code, error.message, error.hint, OPEN)


@cache
def jinja_environment() -> Any:
    import jinja2

    return jinja2.Environment()
