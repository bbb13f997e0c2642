"""Hides from the YAML parser what it must not read as YAML, above all the inside of `${{ }}`.

Each hidden character becomes one private-use character, so every position stays what it was.
"""

from __future__ import annotations

import re

from otto_dsl.language.expression_syntax import OPEN, end_of

_FIRST_MASK = 0x10FF00
_YAML_SYNTAX = "{}[],:#'\"\\&*!|>%@`?-"
# The C parser follows YAML 1.1, where these break a line or are refused; in YAML 1.2 they are text.
_OLD_SYNTAX = "?\u2028\u2029" + "".join(map(chr, range(0x7F, 0xA0)))
_MASKS = {
    character: chr(_FIRST_MASK + n) for n, character in enumerate(dict.fromkeys(_YAML_SYNTAX + _OLD_SYNTAX))
}
_HIDE = str.maketrans(_MASKS)
_SHOW = str.maketrans({mask: character for character, mask in _MASKS.items()})
_TEXT_IN_NEW_YAML = re.compile(rf"""[{_OLD_SYNTAX}]|(?<!["']):(?=[^\s,\[\]{{}}])""")

FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff\U0010ff00-\U0010ffff]")


def mask(text: str) -> str:
    pieces, position = [], 0
    for opening in re.finditer(re.escape(OPEN), text):
        start = opening.start()
        end = end_of(text, start) if start >= position else None
        if end and _is_one_value(text, start, end):
            pieces += text[position:start], text[start:end].translate(_HIDE)
            position = end
    return _TEXT_IN_NEW_YAML.sub(lambda found: _MASKS[found[0]], "".join(pieces) + text[position:])


def _is_one_value(text: str, start: int, end: int) -> bool:
    """An expression goes on to further lines only where they are indented under its own."""
    if "\n" not in text[start:end]:
        return True
    first, *further = text[text.rfind("\n", 0, start) + 1 : end].split("\n")
    margin = " " * (len(first) - len(first.lstrip()) + 1)
    return not first.lstrip().startswith("#") and all(line.startswith(margin) for line in further if line)


def unmask(value: str, style: str = "") -> str:
    """A scalar as it was written. A quoted scalar's escapes work in its expressions too."""
    if value.isascii():
        return value
    single, double, backslash = _MASKS["'"], _MASKS['"'], _MASKS["\\"]
    if style == '"':
        value = re.sub(f"{backslash}([{backslash}{double}])", r"\1", value)
    elif style == "'":
        all_doubled = single not in value.replace(single * 2, "")
        if all_doubled and (value.count(single) % 4 == 0 or double in value):
            value = value.replace(single * 2, single)
    return value.translate(_SHOW)
