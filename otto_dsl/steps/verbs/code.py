"""hook and script: steps that run the command's own code."""

import re
from typing import Any

from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Awaits, Effect, Kind, Option, Verb, never
from otto_dsl.steps.run import LOAD_SECONDS, Run

_STATEMENTS = re.compile(r"[;\n]|^(return|throw|if|for|while|do|try|switch|const|let|var)\b")


def _script(run: Run, step: Step) -> Any:
    code = step.main.strip().removesuffix(";")
    body = code if _STATEMENTS.search(code) else f"return (\n{code}\n)"
    tab, arguments = run.browser.tab(), run.option(step, "with", {})
    run.about_to_act()
    tab.call("reaction.begin", deadline=run.wait_deadline())
    tab.reaction.begin([])
    return _as_reply(run, tab.run_script(body, arguments, run.wait_deadline(LOAD_SECONDS)))


def _as_reply(run: Run, value: Any) -> Any:
    """Code that returns a value is taken to have read the site's reply itself."""
    run.observer.reads_reply |= value is not None
    return value


VERBS = [
    Verb(
        "hook",
        "Call a Python function in the site's hooks.py, and save what it returns.",
        "- hook: history\n  with: {limit: 10}",
        Option(Kind.HOOK, "The function's name.", required=True),
        lambda run, step: _as_reply(run, run.call_hook(step.main, run.option(step, "with", {}))),
        {"with": Option(Kind.DATA_MAP, "The function's arguments, after `ctx`.")},
        is_irreversible=True,
        effect=lambda step: Effect.DIRECT,
        announces_action=True,
        awaits=Awaits.ACTIONS,
        needs_page=never,
    ),
    Verb(
        "script",
        "Run JavaScript in the page's own world, and save what it returns.",
        "- script: return args.a + args.b\n  with: {a: 1, b: 2}",
        Option(Kind.CODE, "The body of an async function, or one expression.", required=True),
        _script,
        {"with": Option(Kind.DATA, "The value of `args`.")},
        effect=lambda step: Effect.DIRECT,
        awaits=Awaits.DRAWING,
        announces_action=True,
    ),
]
