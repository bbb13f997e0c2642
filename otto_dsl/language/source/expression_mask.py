"""Hides from the YAML parser what it must not read as YAML, especially the inside of `${{ }}`.

Each hidden character becomes one private-use character, so every position stays what it was.
"""

import json
import re

from otto_dsl.language.expressions.parser import OPEN, end_of

_FIRST_MASK = 0x10FF00
_YAML_SYNTAX = "{}[],:#'\"\\&*!|>%@`?-"
# The C parser follows YAML 1.1, where these break a line or are refused; in YAML 1.2 they are text.
_OLD_SYNTAX = "?\u2028\u2029" + "".join(map(chr, range(0x7F, 0xA0)))
_MASKS = {
    character: chr(_FIRST_MASK + n) for n, character in enumerate(dict.fromkeys(_YAML_SYNTAX + _OLD_SYNTAX))
}
_HIDE = str.maketrans(_MASKS)
_SHOW = str.maketrans({mask: character for character, mask in _MASKS.items()})
_SINGLE, _DOUBLE, _BACKSLASH = _MASKS["'"], _MASKS['"'], _MASKS["\\"]
# JSON writes an emoji as two escapes, which the C parser refuses.
_SURROGATES = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_TEXT_IN_NEW_YAML = re.compile(rf"""[{_OLD_SYNTAX}]|:(?<!["']:)(?=[^\s,\[\]{{}}])|{_SURROGATES}""")
_MASKED_SURROGATES = re.compile(_SURROGATES.replace(r"\\", _BACKSLASH))
# The escapes that programs write in double quotes stay the parser's. A pattern's \d or \b is hidden from it.
_KEPT_ESCAPE = re.compile(
    f"({_BACKSLASH}{{2}})|{_BACKSLASH}(?=[ /\n]|x[0-9a-fA-F]{{2}}|u[0-9a-fA-F]{{4}}|U[0-9a-fA-F]{{8}})"
)

FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff\U0010ff00-\U0010ffff]")


def mask(text: str) -> str:
    pieces: list[str] = []
    position = 0
    for opening in re.finditer(re.escape(OPEN), text):
        start = opening.start()
        end = end_of(text, start) if start >= position else None
        if end and _is_one_value(text, start, end):
            pieces += text[position:start], _hidden(text[start:end])
            position = end
    return _TEXT_IN_NEW_YAML.sub(lambda found: found[0].translate(_HIDE), "".join(pieces) + text[position:])


def _hidden(expression: str) -> str:
    return _KEPT_ESCAPE.sub(lambda found: found[1] or "\\", expression.translate(_HIDE))


def _is_one_value(text: str, start: int, end: int) -> bool:
    """An expression continues on more lines only where they are indented under its own."""
    if "\n" not in text[start:end]:
        return True
    first, *further = text[text.rfind("\n", 0, start) + 1 : end].split("\n")
    margin = " " * (len(first) - len(first.lstrip()) + 1)
    return not first.lstrip().startswith("#") and all(line.startswith(margin) for line in further if line)


def unmask(value: str, style: str = "") -> str:
    """A scalar as it was written. A quoted scalar's escapes work in its expressions too."""
    if value.isascii():
        return value
    if style == '"':
        value = _MASKED_SURROGATES.sub(lambda found: json.loads(f'"{found[0].translate(_SHOW)}"'), value)
        value = re.sub(f"{_BACKSLASH}([{_BACKSLASH}{_DOUBLE}])", r"\1", value)
    elif style == "'":
        all_doubled = _SINGLE not in value.replace(_SINGLE * 2, "")
        if all_doubled and (value.count(_SINGLE) % 4 == 0 or _DOUBLE in value):
            value = value.replace(_SINGLE * 2, _SINGLE)
    return value.translate(_SHOW)
