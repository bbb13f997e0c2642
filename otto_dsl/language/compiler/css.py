"""Whether text is a CSS selector that the browser will take, and whether it was meant as one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import tinycss2.nth

from otto_dsl.core import limits
from otto_dsl.core.errors import did_you_mean

_ELEMENTS = """
    a abbr acronym address area article aside audio b base bdi bdo big blockquote body br button canvas
    caption center cite code col colgroup data datalist dd del details dfn dialog dir div dl dt em embed
    fieldset figcaption figure font footer form frame frameset h1 h2 h3 h4 h5 h6 head header hgroup hr
    html i iframe img input ins kbd label legend li link main map mark marquee menu meta meter nav nobr
    noscript object ol optgroup option output p param picture pre progress q rp rt ruby s samp script
    search section select selectedcontent slot small source span strike strong style sub summary sup table
    tbody td template textarea tfoot th thead time title tr track tt u ul var video wbr svg circle
    clippath defs desc ellipse foreignobject g image line lineargradient marker mask path pattern polygon
    polyline radialgradient rect stop symbol text textpath tspan use math annotation mfrac mi mn mo mrow
    msqrt msub msup mtext semantics
"""
_STATES = """
    active active-view-transition any-link autofill checked current default defined disabled empty enabled
    first-child first-of-type focus focus-visible focus-within fullscreen future host hover in-range
    indeterminate interest-source interest-target invalid last-child last-of-type link modal only-child
    only-of-type open optional out-of-range past picture-in-picture placeholder-shown popover-open
    read-only read-write required root scope target target-current user-invalid user-valid valid visited
    xr-overlay
"""
ELEMENTS, _PSEUDO_CLASSES = frozenset(_ELEMENTS.split()), frozenset(_STATES.split())
_TAKE_SELECTORS = ("is", "where", "not", "has", "host", "host-context", "-webkit-any")
_TAKE_POSITIONS = ("nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type")
_TAKE_WORDS = ("lang", "dir", "state", "active-view-transition-type")
_FROM_OTHER_TOOLS = {
    "contains has-text text text-is": "Match on text with {css: ..., contains: the words}.",
    "first last eq nth": "Pick one match with {css: ..., nth: 1}; -1 is the last.",
    "visible hidden": "Leave it out: otto waits for what is visible.",
}
_ATTRIBUTE = re.compile(r" ?(\*?\|)?n ?([~|^$*]?= ?[ns] ?(i ?)?)?")


class Fault(NamedTuple):
    reason: str
    hint: str | None = None


TOO_LONG = Fault(f"it is longer than the limit of {limits.EXPRESSION_CHARACTERS:,} characters", "Shorten it.")


class _Invalid(Exception):
    pass


@lru_cache(maxsize=4096)
def fault_in(selector: str, relative: bool = False) -> Fault | None:
    """With `relative`, the selector may start with a combinator, as `> a` does."""
    if len(selector) > limits.EXPRESSION_CHARACTERS:
        return TOO_LONG
    try:
        if re.search("= *[“”‘’]", selector):
            raise _Invalid("it has curly quotes", "Use straight quotes.")
        bare = re.sub(r"""\\.|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'""", "", selector)
        if "\xa0" in bare:
            raise _Invalid(
                "it has a no-break space", "Type its spaces again. They come from copying a web page."
            )
        if bare.count("[") > bare.count("]") or bare.count("(") > bare.count(")"):
            raise _Invalid("a bracket is never closed")
        _check_list(tinycss2.parse_component_value_list(selector, skip_comments=True), relative, ())
    except _Invalid as invalid:
        return Fault(*invalid.args)
    return None


def is_words(text: str) -> bool:
    """Whether the text is more likely what a person sees on the page than CSS: `Sign in`, but not `nav a`."""
    if re.search(r"[#\[\]=*~\\]|\S:\S|(?<!\w)\.[a-zA-Z_-]|^\s*[>+:]", text):
        return False
    for name in re.findall(r"(?<![\w.-])[^\W_][\w-]*", text):
        is_element = name.lower() in ELEMENTS or ("-" in name and name[0].islower())
        if not is_element or (name.istitle() and not re.fullmatch(r"[A-Z]\d?", name)):
            return True
    return False


def _check_list(tokens: list[Any], relative: bool, inside: tuple[str, ...]) -> None:
    if len(inside) > limits.NESTING_DEPTH:
        raise _Invalid(f"it is nested past the limit of {limits.NESTING_DEPTH} levels")
    selector: list[Any] = []
    for token in [*tokens, ","]:
        if token == ",":
            _check_selector(selector, relative, inside)
            selector = []
        else:
            selector.append(token)


def _check_selector(tokens: list[Any], relative: bool, inside: tuple[str, ...]) -> None:
    def is_separator(token: Any) -> bool:
        return token.type == "whitespace" or token in (">", "+", "~")

    runs = [(is_combinator, list(run)) for is_combinator, run in groupby(tokens, is_separator)]
    if all(is_combinator for is_combinator, _ in runs):
        raise _Invalid("part of it is empty")
    for position, (is_combinator, run) in enumerate(runs):
        if not is_combinator:
            _check_compound(iter(run), inside)
            continue
        marks = "".join(token.value for token in run if token.type == "literal")
        if len(marks) > 1:
            raise _Invalid(
                f"{marks} is not CSS", "A space is enough: otto looks inside shadow roots by itself."
            )
        if marks and position == len(runs) - 1:
            raise _Invalid(f"nothing follows {marks}")
        if marks and position == 0 and not relative:
            raise _Invalid(f"nothing comes before {marks}", "Start with an element, or say where with `in`.")


def _check_compound(tokens: Iterator[Any], inside: tuple[str, ...]) -> None:
    may_name_element = True
    for token in tokens:
        if token == "|" or ((token.type == "ident" or token == "*") and may_name_element):
            may_name_element = token == "|"
            continue
        may_name_element = False
        if token == ":":
            _check_pseudo_class(next(tokens, None), inside)
        elif token == ".":
            if getattr(next(tokens, None), "type", None) != "ident":
                raise _Invalid("a class name must follow the dot")
        elif token.type == "hash":
            if not token.is_identifier:
                raise _Invalid(
                    "an id that starts with a digit cannot follow #", f'Write [id="{token.value}"].'
                )
        elif token.type == "[] block":
            _check_attribute(token.content)
        elif token != "&":
            shown = "a quote or bracket" if token.type == "error" else getattr(token, "representation", None)
            shown = shown or (token.type if hasattr(token, "content") else token.serialize())
            raise _Invalid(f"{shown} is in the wrong place")


def _check_attribute(tokens: list[Any]) -> None:
    letters = {"whitespace": " ", "ident": "n", "string": "s"}
    form = "".join(
        token.value if token.type == "literal" else letters.get(token.type, "?") for token in tokens
    )
    last = next((token for token in reversed(tokens) if token.type != "whitespace"), None)
    if getattr(last, "lower_value", None) == "i":
        form = re.sub(r"(?<=[ns])( ?)n ?$", r"\1i", form)
    if not _ATTRIBUTE.fullmatch(form):
        raise _Invalid(
            "what is inside [ ] is not name or name=value", 'Put the value in quotes: [name="value"].'
        )


def _check_pseudo_class(token: Any, inside: tuple[str, ...]) -> None:
    if token == ":":
        raise _Invalid(
            ":: does not select an element",
            "A field gives the text by itself, and `attr` gives an attribute.",
        )
    name = getattr(token, "lower_name", None) or getattr(token, "lower_value", "")
    arguments = getattr(token, "arguments", None)
    if arguments is None and (name in _PSEUDO_CLASSES or name.startswith("-webkit-")):
        return
    if arguments is not None and name in _TAKE_SELECTORS:
        if name == "has" and "has" in inside:
            raise _Invalid(":has cannot be used inside :has", "Use the target's `has` key for the outer one.")
        _check_list(arguments, name == "has", (*inside, name))
    elif arguments is not None and name in _TAKE_POSITIONS:
        words = [getattr(each, "lower_value", None) for each in arguments]
        cut = words.index("of") if "of" in words and name.endswith("child") else len(words)
        try:
            position = tinycss2.nth.parse_nth(arguments[:cut])
        except (StopIteration, AttributeError):  # tinycss2 raises these for an incomplete formula
            position = None
        if position is None:
            raise _Invalid(f":{name} needs a position, such as 2, odd or 2n+1")
        if cut < len(words):
            _check_list(arguments[cut + 1 :], False, (*inside, name))
    elif not arguments or name not in _TAKE_WORDS:
        hint = next((hint for names, hint in _FROM_OTHER_TOOLS.items() if name in names.split()), None)
        known = (_PSEUDO_CLASSES | {*_TAKE_SELECTORS, *_TAKE_POSITIONS}) - {name}
        raise _Invalid(
            f"browsers have no :{name}" if name else "a name must follow the colon",
            hint or did_you_mean(name, known),
        )
