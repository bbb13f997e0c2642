"""intercept."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from otto_dsl.browser.network.interception_options import MODES
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.program import Step, walk
from otto_dsl.language.model.verb import Kind, Option, Verb, never
from otto_dsl.steps.conditions import holds
from otto_dsl.steps.run import Run, opens_page

if TYPE_CHECKING:
    from otto_dsl.browser.network.interception import Interception, Update

_LOOK_AGAIN_SECONDS = 0.1
_INTERCEPTION_OPTIONS = {
    "requestHostAllowlist": Option(Kind.TEXTS, "Only responses from these hosts."),
    "mimeTypes": Option(Kind.TEXTS, "Only responses of these types, such as application/json."),
    "mode": Option(
        Kind.TEXT,
        "`network` observes; `fetch` holds each response until its body is read; `hybrid` does both.",
        words=MODES,
    ),
    "includeBody": Option(Kind.BOOLEAN, "Read each response's body. The default is true."),
    "includeHeaders": Option(Kind.BOOLEAN, "Include headers, with credentials redacted."),
    "maxBodyBytes": Option(
        Kind.NUMBER, "Cut longer bodies, and mark them `truncated`. The default is 256000."
    ),
}


def _intercept(run: Run, step: Step) -> list[Any]:
    from otto_dsl.browser.network.interception import (
        Interception,  # slow to import, and lint does not need it
    )

    run = replace(run, is_intercepting=True)
    options = {name: run.option(step, name) for name in _INTERCEPTION_OPTIONS}
    options["urlPatterns"] = run.evaluate(step.main)
    body = step.options.get("do", [])
    tab = run.browser.bare_tab(to_navigate=True) if any(map(opens_page, walk(body))) else run.browser.tab()
    interception = Interception(tab, options, run.deadline, run.option(step, "sending"))
    try:
        run.run_steps(body)
        responses = _awaited(run, step, interception)
    finally:
        interception.stop()
    if any(response.get("truncated") for response in responses):
        run.output.warn("An intercepted body was cut short. Raise `maxBodyBytes` to get all of it.")
    return responses


def _awaited(run: Run, step: Step, interception: Interception) -> list[Any]:
    deadline, count, until = run.wait_deadline(), run.option(step, "count", 1), step.options.get("until")
    responses = _responses(interception.take_updates())
    while len(responses) < count and (until is None or not holds(run, until)):
        if deadline.expired:
            raise _not_seen(run, step, responses, count)
        turn = deadline if until is None else deadline.within(_LOOK_AGAIN_SECONDS)
        responses += _responses(interception.wait_for_updates(turn))
    if "sending" in step.options and not interception.all_answered(deadline):
        raise _not_seen(run, step, responses, count)
    return responses + _responses(interception.take_updates())


def _not_seen(run: Run, step: Step, responses: list[Any], count: int) -> CommandError:
    message = f"Saw {len(responses)} of the {count} expected responses from {run.evaluate(step.main)}."
    hint = None
    if "sending" in step.options:
        message = "The site gave no answer to a request with this text."
        hint = "Look at the site before you try again; the text may have arrived."
    return CommandError("response_not_seen", message, hint=hint, details={"partial": responses})


def _responses(updates: list[Update]) -> list[Any]:
    responses = [update["data"] for update in updates if update["updateType"] != "network.detached"]
    for response in responses:
        response["ok"] = not response.get("error") and (response["status"] or 400) < 400
        if "json" in (response.get("mimeType") or "") and not response.get("base64Encoded"):
            with suppress(ValueError, RecursionError):
                response["json"] = json.loads(response.get("body") or "")
    return responses


VERBS = [
    Verb(
        "intercept",
        "Save the responses that the page gets while some steps run: `url`, `status`, `ok`, `body`, and "
        "`json` where the body is JSON. A request that failed has `error`.",
        '- intercept: "*/api/prices*"\n  do:\n    - click: {text: Show prices}\n  as: responses',
        Option(Kind.TEXTS, "URL patterns, in which `*` stands for anything.", required=True),
        _intercept,
        {
            "do": Option(Kind.STEPS, "The steps that make the page send its requests."),
            "count": Option(Kind.NUMBER, "How many responses to wait for. The default is 1."),
            "until": Option(Kind.CONDITION, "Stop waiting for `count` responses when this holds."),
            "sending": Option(
                Kind.TEXT,
                "Only the writes that send this text. Any that is on its way after `do` is waited for.",
            ),
            **_INTERCEPTION_OPTIONS,
        },
        is_irreversible=True,
        timeout_is_wait=True,
        needs_page=never,
    )
]
