"""steps.md and errors.md in docs/reference, made from the tables that the code itself uses."""

from collections.abc import Iterable, Mapping

from otto_dsl.core import limits
from otto_dsl.core.error_codes import CATALOGUE
from otto_dsl.language.model import grammar
from otto_dsl.language.model.verb import COMMON_OPTIONS, Option, Verb
from otto_dsl.language.source import diagnostics
from otto_dsl.steps.registry import VERBS
from scripts.markdown import page, table

_LIMITS = {
    "FILE_BYTES": ("A command file, site.yaml or hooks.py", "bytes"),
    "NESTING_DEPTH": ("Nesting in a file, a `--payload`, an expression or a selector", "levels"),
    "YAML_NODES": ("Values in a file, with its aliases written out", "values"),
    "EXPRESSION_CHARACTERS": ("An expression, a selector or a pattern", "characters"),
    "EXPRESSION_ITEMS": ("A list that an expression makes; the items that a shape makes", "items"),
    "EXPRESSION_SECONDS": ("One expression, with the shapes that it applies", "seconds"),
    "EXPRESSION_BYTES": ("All the texts and lists that one expression makes while it runs", "bytes"),
    "TEXT_CHARACTERS": ("A text that an expression makes", "characters"),
    "TEXT_TAKEN_APART": (
        "A text for `title`, `striptags`, `url`, `urlencode` and similar filters",
        "characters",
    ),
    "PATTERN_SECONDS": ("One search with a regular expression", "second"),
    "SHAPE_DEPTH": ("Shapes inside shapes", "levels"),
    "CALL_DEPTH": ("A chain of `call` steps", "commands"),
    "PARALLEL_ROWS": ("`parallel`", "rows"),
    "ROWS": ("The rows of one step", "rows"),
    "RESULT_BYTES": ("A result, as JSON; a `--payload`", "bytes"),
    "MCP_RESULT_BYTES": ("The text of one MCP tool result; a longer one is cut and flagged", "bytes"),
    "IMPORT_BYTES": ("A file for `otto import`", "bytes"),
    "IMPORT_STEPS": ("The steps in a file for `otto import`", "steps"),
    "RECORDING_BYTES": ("A HAR recording", "bytes"),
    "BATCH_FILE_BYTES": ("The inputs file of a batch", "bytes"),
    "BATCH_ROWS": ("The rows of a batch", "rows"),
    "REPORTS_KEPT": ("Failure reports kept; the oldest go first", "reports"),
    "REPORTS_BYTES": ("All failure reports together; the oldest go first", "bytes"),
}


def steps() -> str:
    return page(
        "Steps",
        "A step is `verb: main argument`, with its options beside it. [The language](language.md) explains "
        "expressions, targets and rows.",
        " · ".join(f"[{name}](#{name})" for name in VERBS),
        "## Options of every step",
        _options(COMMON_OPTIONS),
        *(part for verb in VERBS.values() for part in _verb(verb)),
        "## Keys of a target",
        _keys(grammar.TARGET_KEYS),
        "## Keys of a field",
        "A field of `each` or `fetch` takes these:",
        _keys(grammar.FIELD_KEYS),
        "A field of `extract` also takes the keys of a target, except `frame`, and these:",
        _keys(grammar.PAGE_FIELD_KEYS, but=[*grammar.TARGET_KEYS, *grammar.FIELD_KEYS]),
        "## Keys of a command",
        _keys(grammar.COMMAND["properties"]),
        "## Keys of an input",
        _keys(grammar.INPUT_FIELD["properties"]),
        "## Keys of site.yaml",
        _keys(grammar.SITE["properties"]),
    )


def errors() -> str:
    rows = [
        (f"`{code}`", each.meaning, "yes" if each.retryable else "", each.remedy)
        for code, each in CATALOGUE.items()
    ]
    return page(
        "Errors and limits",
        "Codes are stable. A command may add its own, with `fail` and `error`. After a commit, every "
        "failure has `committed: true` and `retryable: false`.",
        table(("code", "meaning", "retryable", "what to do"), rows),
        "## Problems that lint finds",
        "Each message shows the line and how to fix it. A warning stops nothing. Running a file with "
        "errors fails with `invalid_command` (or `limit_exceeded`). `error.details.problems` lists them.",
        table(("code", "meaning"), ((f"`{code}`", meaning) for code, meaning in diagnostics.CODES.items())),
        "## Limits",
        "Past a limit, otto stops with `limit_exceeded`.",
        _limits(),
    )


def _limits() -> str:
    names = [name for name in vars(limits) if name.isupper()]
    if unexplained := [name for name in names if name not in _LIMITS]:
        raise LookupError(f"Describe {', '.join(unexplained)} in scripts/reference_pages.py.")
    rows = [(_LIMITS[name][0], f"{getattr(limits, name):,} {_LIMITS[name][1]}") for name in names]
    return table(("what", "at most"), rows)


def _verb(verb: Verb) -> list[str]:
    parts = [f"## {verb.name}", verb.summary, f"```yaml\n{verb.example}\n```"]
    return [*parts, _options({verb.name: verb.main, **verb.options})]


def _options(options: Mapping[str, Option]) -> str:
    def described(name: str, option: Option) -> str:
        words = [f"`{word}`" for word in option.words if word not in option.description]
        choices = f" One of {', '.join(f'`{word}`' for word in option.words)}." if words else ""
        return option.description + choices + (" Required." if option.required and name not in VERBS else "")

    return table(("key", "meaning"), ((f"`{name}`", described(name, each)) for name, each in options.items()))


def _keys(keys: Mapping[str, grammar.Schema], but: Iterable[str] = ()) -> str:
    def described(key: grammar.Schema) -> str:
        parts = key.get("enum") or key.get("properties")
        return key["description"] + (f" ({', '.join(f'`{part}`' for part in parts)})" if parts else "")

    return table(
        ("key", "meaning"), ((f"`{name}`", described(key)) for name, key in keys.items() if name not in but)
    )
