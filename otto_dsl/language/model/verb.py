"""How a verb is declared. Its schema, reference page, lint rules and hook method all come from this."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from otto_dsl.language.model.program import Step


class Kind(Enum):
    """What a value may be. Any may hold `${{ }}` unless it says "literal"."""

    TEXT = auto()  # the source text, also where YAML would see a number, a date or a boolean
    TEXTS = auto()  # TEXT, or a list of them
    TEXT_MAP = auto()  # names to TEXT or TEXTS, or null: query, headers, form
    FILL = auto()  # TEXT in which an inserted null is an error
    URL = auto()  # inserted values are percent-encoded, except at the very start
    URL_OR_QUERY = auto()  # a URL, empty if a value in it is null; or a TEXT_MAP
    PATH = auto()  # inserted values are made safe for a file name
    PATTERN = auto()  # a regular expression
    NAME = auto()  # a literal name
    CODE = auto()  # literal JavaScript: values reach it through `args` alone
    NUMBER = auto()  # a whole number, 0 or more
    BOOLEAN = auto()
    FLAG = auto()  # a literal true or false
    DURATION = auto()  # 500ms, 10s, 2m; see `durations.seconds`
    DATA = auto()  # any YAML
    DATA_MAP = auto()  # names to DATA
    NAMES = auto()  # names to DATA; each is in scope from then on
    EXPRESSION = auto()  # exactly one `${{ }}`
    ROW_KEY = auto()  # a field's name, an expression, or a list of them
    TARGET = auto()
    TARGET_OR_URL = auto()  # text that starts with http://, https://, / or `${{` is a URL
    CONDITION = auto()  # an expression, a target or {url: pattern}
    CONDITION_OR_DURATION = auto()
    STEPS = auto()
    BRANCHES = auto()  # a list of {when: CONDITION, do: STEPS}
    PAGE_FIELDS = auto()  # the fields of `extract`
    DATA_FIELDS = auto()  # the fields of `each` and `fetch`
    SHAPE = auto()  # the literal name of a shape
    COMMAND = auto()  # the literal id of a command of the same site
    HOOK = auto()  # the literal name of a function in hooks.py


@dataclass(frozen=True)
class Option:
    """A step's main argument, or a key beside it."""

    kind: Kind
    description: str
    required: bool = False
    # Literal words. For TEXT and TEXTS they are the only values; for other kinds they are extra ones.
    words: tuple[str, ...] = ()
    # For DATA_MAP: the only keys it may have.
    keys: tuple[str, ...] = ()
    # Names that the verb puts in scope here, such as `item`. With `sees_row`, the row's fields too.
    provides: tuple[str, ...] = ()
    sees_row: bool = False
    # Evaluated after the step's `do`, so it sees what those steps saved.
    sees_body: bool = False
    needs: tuple[str, ...] = ()  # options without which this one means nothing
    excludes: tuple[str, ...] = ()  # options that cannot be used with this one
    # Lint gives it a text without expressions. It raises the CommandError that the run would.
    check: Callable[[str], object] | None = None


class Effect(Enum):
    """What a step can do to the site."""

    NONE = auto()
    # The page may save what the step enters. Any verb can cause a write, but these are expected to.
    INPUT = auto()
    # A click, a key or a file. In a command with no mark, any request that it causes is the commit.
    PRESS = auto()
    # A write of the step's own, or code. In a command with no mark, it is the commit whatever it sends.
    DIRECT = auto()


class Awaits(Enum):
    """What the page must have finished before a step starts."""

    NOTHING = auto()
    ACTIONS = auto()  # its reaction to earlier steps, but not its own load
    DRAWING = auto()  # both, except long timers, which may remove a message
    ALL = auto()


def never(step: Step) -> bool:
    return False


def always(step: Step) -> bool:
    return True


@dataclass(frozen=True, eq=False)
class Verb:
    name: str
    summary: str
    example: str  # YAML steps that lint
    main: Option
    run: Callable[[Any, Step], Any]  # given a `steps.protocol.Run`
    options: Mapping[str, Option] = field(default_factory=dict)
    effect: Callable[[Step], Effect] = lambda step: Effect.NONE
    awaits: Awaits = Awaits.NOTHING
    # Whether its success shows something about the page, and so confirms a commit before it.
    checks_page: Callable[[Step], bool] = never
    saves_files: bool = False
    # What it gives to the caller, or does outside the browser, cannot be taken back.
    is_irreversible: bool = False
    # Its field may keep the focus for the next step, and must be left if there is none.
    keeps_focus: bool = False
    # The verb calls `run.about_to_act()` (as `Page` does) at the last moment before it acts,
    # so that a step that fails earlier has not committed.
    announces_action: bool = False
    # `timeout` bounds the verb's own wait, and not the steps inside it.
    timeout_is_wait: bool = False
    # Whether the tab must show the site before the step runs.
    needs_page: Callable[[Step], bool] = always
    # Whether lint refuses the step after `render: false`.
    needs_live_page: Callable[[Step], bool] = always


Verbs = Mapping[str, Verb]

COMMON_OPTIONS: Mapping[str, Option] = {
    "name": Option(Kind.TEXT, "A label for the step, shown in progress and reports."),
    "if": Option(Kind.CONDITION, "Run the step only if this is true now. A skipped step saves null."),
    "as": Option(Kind.NAME, "Save the step's value under this name."),
    "timeout": Option(Kind.DURATION, "How long the step may take: 500ms, 10s, 2m."),
    "retry": Option(Kind.NUMBER, "How many more times to try a failed step. Never after a commit."),
    "commit": Option(Kind.BOOLEAN, "This step changes the site: it posts, sends or buys."),
    "readOnly": Option(
        Kind.BOOLEAN,
        "This step changes nothing, though it may send a POST, as a search can.",
        excludes=("commit",),
    ),
    "error": Option(Kind.NAME, "The error code to report if the step fails."),
    "optional": Option(Kind.BOOLEAN, "Continue, with null, if the step fails."),
}
