"""The words that people bring from everyday speech and from other tools, and otto's word for each."""

import re
from collections.abc import Collection

from otto_dsl.core.errors import did_you_mean

_ALSO_CALLED = {
    # Steps
    "navigate": "goto go open visit load browse url",
    "fill": "type input enter write sendkeys",
    "wait": "sleep pause delay waitfor waituntil",
    "extract": "scrape get collect gettext table list",
    "each": "for foreach loop",
    "repeat": "while times",
    "click": "tap submit",
    "check": "tick",
    "assert": "expect verify",
    "script": "js javascript evaluate eval",
    "return": "output result print",
    "fetch": "request http api post",
    "call": "run include",
    # Options and keys
    "with": "value text option file args input inputs params",
    "as": "save saveas store into variable output",
    "do": "steps then",
    "otherwise": "else",
    "if": "when condition",
    "where": "filter",
    "limit": "max count top",
    "sortBy": "sort orderby",
    "next": "pagination paginate nextpage",
    "fields": "columns",
    "json": "body data payload",
    "query": "params parameters",
    "to": "path file filename folder",
    "css": "selector id class tag",
    "nth": "index position",
    "in": "within inside parent",
    "match": "regex pattern",
    "enum": "choices options",
    "inputFields": "inputs input parameters params args",
    "displayName": "name title",
    "home": "url baseurl starturl",
    "steps": "actions",
    # Types and filters
    "string": "text str date",
    "text": "string",
    "number": "integer int float decimal parseint parsefloat",
    "array": "list",
    "length": "len size",
    "upper": "touppercase",
    "lower": "tolowercase",
    "trim": "strip",
}
_ADVICE = {
    **dict.fromkeys(("save", "export"), "To keep the result in a file, run the command with --out FILE."),
    "required": "An input is needed unless it has `optional: true` or a `default`.",
    "else": "For one thing or another, use a `choose` step, with `when`, `do` and `otherwise`.",
}


def synonym(word: str, known: Collection[str]) -> str | None:
    bare = re.sub("[-_ ]", "", word.lower())
    return next((name for name in known if bare in _ALSO_CALLED.get(name, "").split()), None)


def nearest(word: str, known: Collection[str]) -> str | None:
    """The hint for one of otto's own words that is misspelled, or is called something else here."""
    if meant := synonym(word, known):
        return f'Did you mean "{meant}"?'
    return _ADVICE.get(word) or did_you_mean(word, known)
