"""set, choose, assert, fail, call, warn, emit and return."""

from typing import Any, NoReturn

from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Awaits, Kind, Option, Verb, always, never
from otto_dsl.steps import conditions
from otto_dsl.steps.run import Returned, Run
from otto_dsl.steps.scope import Names

# With `otherwise`, absence is an answer, so the wait for the branches is short.
_OTHERWISE_SECONDS = 2


def _set(run: Run, step: Step) -> Names:
    values = {}
    for name, value in step.main.items():
        values[name] = run.evaluate(value)
        run.scope.save(name, values[name])
    return values


def _choose(run: Run, step: Step) -> Any:
    whens = [branch["when"] for branch in step.main]
    index = None
    if not any(map(conditions.can_change, whens)):
        index = conditions.first_holding(run, whens)
    elif "otherwise" not in step.options:
        index = conditions.wait_for_any(run, whens, run.wait_deadline())
    else:
        try:
            index = conditions.wait_for_any(run, whens, run.wait_deadline(_OTHERWISE_SECONDS))
        except CommandError as error:
            if error.code not in conditions.NOT_THERE:
                raise
    return run.run_steps(step.options.get("otherwise", []) if index is None else step.main[index]["do"])


def _assert(run: Run, step: Step) -> None:
    if conditions.is_expression(step.main):
        if not conditions.holds(run, step.main):
            _raise(run, step, "assertion_failed", "The condition of `assert` is false.")
        return
    try:
        conditions.wait_for_any(run, [step.main], run.wait_deadline())
    except CommandError as error:
        if error.code not in conditions.NOT_THERE:
            raise
        _raise(run, step, "assertion_failed", error.message)


def _fail(run: Run, step: Step) -> NoReturn:
    _raise(run, step, step.main, f"The command stopped with {step.main}.")


def _raise(run: Run, step: Step, code: str, message: str) -> NoReturn:
    raise CommandError(
        code,
        str(run.option(step, "message", message)),
        hint=run.option(step, "hint"),
        retryable=run.option(step, "retryable"),
        details=run.option(step, "details"),
    )


def _return(run: Run, step: Step) -> NoReturn:
    raise Returned(run.evaluate(step.main))


_FAILURE_OPTIONS = {
    "message": Option(Kind.TEXT, "What went wrong, for the person who ran the command."),
    "hint": Option(Kind.TEXT, "What they can do about it."),
    "retryable": Option(Kind.BOOLEAN, "Whether running the command again could succeed."),
    "details": Option(Kind.DATA_MAP, "Data for programs that read the error."),
}

VERBS = [
    Verb(
        "set",
        "Give names to values.",
        "- set:\n    total: ${{ 2 + 3 }}",
        Option(Kind.NAMES, "Names and their values. A later one may use an earlier one.", required=True),
        _set,
        needs_page=never,
        needs_live_page=never,
    ),
    Verb(
        "choose",
        "Run the steps of the first branch whose condition holds. Targets are waited for together.",
        "- choose:\n"
        "    - when: {text: Sold out}\n      do:\n        - fail: sold_out\n"
        "    - when: .price\n      do:\n        - return: {available: true}",
        Option(Kind.BRANCHES, "A list of {when, do}.", required=True),
        _choose,
        {
            "otherwise": Option(
                Kind.STEPS, f"Steps to run if no branch holds within `timeout` ({_OTHERWISE_SECONDS}s)."
            )
        },
        awaits=Awaits.DRAWING,
        checks_page=always,
        timeout_is_wait=True,
        needs_page=lambda step: any(conditions.is_on_page(branch["when"]) for branch in step.main),
        needs_live_page=never,
    ),
    Verb(
        "assert",
        "Fail unless a condition holds. A target or URL is waited for.",
        "- assert: {text: Thank you}\n  error: order_unconfirmed",
        Option(Kind.CONDITION, "What must be true.", required=True),
        _assert,
        _FAILURE_OPTIONS,
        awaits=Awaits.DRAWING,
        checks_page=always,
        needs_page=lambda step: conditions.is_on_page(step.main),
        needs_live_page=never,
    ),
    Verb(
        "fail",
        "Stop with an error of the command's own.",
        "- fail: sold_out\n  message: This product is sold out.",
        Option(Kind.NAME, "The error code.", required=True),
        _fail,
        _FAILURE_OPTIONS,
        needs_page=never,
        needs_live_page=never,
    ),
    Verb(
        "call",
        "Run another command, and save its result. A command of the same site runs in the same tab.",
        "- call: checkLogin\n  as: login",
        Option(
            Kind.COMMAND,
            "The command's id, or SITE/ID for another site's command."
            " In `test`, `execute` is this command's steps.",
            True,
        ),
        lambda run, step: run.call(step.main, run.option(step, "with")),
        {"with": Option(Kind.DATA_MAP, "The inputs to give it.")},
        needs_page=never,
        needs_live_page=never,
    ),
    Verb(
        "warn",
        "Add a warning to the result, and go on.",
        "- warn: Some prices are estimates.",
        Option(Kind.TEXT, "The warning.", required=True),
        lambda run, step: run.output.warn(run.option(step, "warn", "")),
        needs_page=never,
        needs_live_page=never,
    ),
    Verb(
        "emit",
        "Send an event to the caller at once, while the command goes on.",
        "- emit: {kind: started}",
        Option(Kind.DATA, "The event.", required=True),
        lambda run, step: run.output.emit(run.evaluate(step.main)),
        is_irreversible=True,
        needs_page=never,
        needs_live_page=never,
    ),
    Verb(
        "return",
        "End the command with this result. Without it, the result is the last step's value.",
        "- return:\n    title: ${{ page.title }}",
        Option(Kind.DATA, "The result."),
        _return,
        needs_page=never,
        needs_live_page=never,
    ),
]
