"""What must hold for any input to the loader, the expression and selector parsers, and the importers.

The tests try these on seeded inputs. This script searches for longer, guided by coverage:

    uv pip install --editable '.[fuzz]' --constraint requirements-dev.txt
    python -m scripts.fuzz loader -max_total_time=300
"""

import json
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from otto_dsl.authoring.importers import flows_in
from otto_dsl.core.errors import CommandError
from otto_dsl.language.compiler import css, targets
from otto_dsl.language.expressions import escaping
from otto_dsl.language.expressions.filters import all_filters
from otto_dsl.language.expressions.parser import BadExpression
from otto_dsl.language.expressions.template import Environment, Template
from otto_dsl.language.library.lint import lint_text
from otto_dsl.language.source import diagnostics
from otto_dsl.steps.registry import VERBS

ROOT = Path(__file__).parents[1]
_NAMES = {"a": {"b": [1, "2,5 k", None, {"c": "3h"}]}, "t": "5 Jan 2026", "n": 2.5}


def loader(text: str) -> None:
    """Lint never raises, and each problem has a known code, a hint, and a place inside the file."""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for name in ("example.yaml", "site.yaml"):
        for problem in lint_text(text, Path("/nowhere/shop.test", name), VERBS, roots=()):
            assert problem.code in diagnostics.CODES and problem.hint, problem
            assert 1 <= problem.source.line <= len(lines), problem
            assert 1 <= problem.source.column <= len(lines[problem.source.line - 1]) + 1, problem


def expression(text: str) -> None:
    """An expression is refused, fails with a CommandError, or gives plain data."""
    environment = Environment({}, None, datetime(2026, 1, 1, tzinfo=UTC), lambda: "https://shop.test/")
    for into in (escaping.TEXT, escaping.URL):
        with suppress(BadExpression, CommandError):
            json.dumps(Template(f"${{{{ {text} }}}}", into).evaluate(_NAMES, environment), allow_nan=False)


def selector(text: str) -> None:
    css.fault_in(text)
    css.is_words(text)
    targets.xpath_fault(text)


def importer(text: str) -> None:
    """A recording is refused with a CommandError, or gives commands that lint."""
    with suppress(CommandError):
        for flow in flows_in(text.encode(errors="replace"), Path("recording.json")):
            written = flow.to_yaml()
            assert not diagnostics.errors_in(lint_text(written, Path("/nowhere/a.yaml"), VERBS, roots=()))


PROPERTIES: dict[str, Callable[[str], None]] = {
    check.__name__: check for check in (loader, expression, selector, importer)
}


def seeds(name: str) -> list[str]:
    """Inputs that are valid, or nearly so, to start from."""
    if name == "expression":
        arguments = ("", "(1)", "('b', 2)")
        return [
            f"{value} | {each}{given}" for each in all_filters() for value in _NAMES for given in arguments
        ] + ["a.b[1:3] + [n * 2 ** 3 // 2] if n is number and t in {'x': -n} else range(3) ~ none"]
    if name == "selector":
        return [
            "li:has(> a[href^='x' i]):not(.a, #b) + *|p:nth-child(2n+1 of .c)",
            "//a[contains(., 'x')]/@href",
        ]
    patterns = {
        "loader": ("commands/*/*.yaml", "tests/language/bad/*/*.yaml"),
        "importer": ("tests/authoring/importers/flows/*",),
    }
    return [file.read_text("utf-8") for pattern in patterns[name] for file in sorted(ROOT.glob(pattern))]


def _search(name: str, *options: str) -> None:
    import atheris

    atheris.instrument_all()
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds(name)):
            Path(corpus, str(number)).write_text(seed, "utf-8")
        arguments = [name, corpus, "-timeout=15", "-rss_limit_mb=1500", *options]
        atheris.Setup(arguments, lambda data: PROPERTIES[name](data.decode(errors="replace")))
        atheris.Fuzz()


if __name__ == "__main__":
    if sys.argv[1:2] not in ([name] for name in PROPERTIES):
        sys.exit(f"usage: python -m scripts.fuzz {'|'.join(PROPERTIES)} [libFuzzer options]")
    _search(*sys.argv[1:])
