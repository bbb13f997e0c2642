"""Driving a page by hand, for an agent. Each needs a flag on `otto dev`."""

import hmac
from dataclasses import replace

from otto_dsl.actions import tabs
from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import TAB, Call
from otto_dsl.browser.elements import frames, inspection
from otto_dsl.browser.elements.targets import show
from otto_dsl.core.errors import CommandError

# Runs the first of `args` that parses. Throwing first tells that without running any of it.
_EVALUATE = """
const parses = (code) => { try { (0, eval)(`throw 0; ${code}`); } catch (thrown) { return thrown === 0; } };
return (0, eval)(args.find(parses) ?? args[0]);
"""
_KEY = {"key": Field("string", "The key in the page's local storage.", required=True), **TAB}


def _open(call: Call) -> dict[str, object]:
    _require_control(call)
    chosen = _on_control_tab(call)
    opened = tabs.navigate(chosen) if chosen.payload["tabSessionId"] else tabs.open_tab(call)
    call.workspace.control_tab = str(opened["tabSessionId"])
    return opened


def _reload(call: Call) -> dict[str, object]:
    call = _controlled(call)
    with call.tab() as tab:
        tab.reload(call.deadline)
        return {"tabSessionId": call.payload["tabSessionId"], **tab.location(call.deadline)}


def _inspect(call: Call) -> dict[str, object]:
    with _controlled(call).tab() as tab:
        call.settle(tab)
        found = inspection.inspect(frames.enter(tab, {}, call.deadline), call.payload["limit"])
        location = tab.location(call.deadline)
    elements = [{**element, "yaml": show(element["target"])} for element in found["elements"]]
    if len(elements) < found["total"]:
        call.caller.warn(
            f"These are the first {len(elements):,} of {found['total']:,} elements. Raise --limit."
        )
    return {**location, "elements": elements, "total": found["total"]}


def _storage_get(call: Call) -> dict[str, object]:
    key = call.payload["key"]
    with _controlled(call).tab() as tab:
        return {"key": key, "value": tab.call("document.stored", key, deadline=call.deadline)}


def _storage_set(call: Call) -> dict[str, object]:
    key, value = call.payload["key"], call.payload["value"]
    with _controlled(call).tab() as tab:
        tab.call("document.store", key, value, deadline=call.deadline)
    return {"key": key, "value": value}


def _eval(call: Call) -> dict[str, object]:
    token = call.workspace.eval_token
    if token is None:
        raise CommandError(
            "eval_refused",
            "Running JavaScript in a page is off. It needs --allow-eval.",
            hint="Start the service with `otto dev --allow-eval`.",
            details={"flag": "--allow-eval"},
        )
    if not hmac.compare_digest(token.encode(), call.payload["token"].encode(errors="replace")):
        raise CommandError(
            "eval_refused",
            "The token is not the one that `otto dev --allow-eval` wrote.",
            hint="Use `otto eval`, which reads the token file, as the user who started `otto dev`.",
            details={"flag": "--allow-eval"},
        )
    call = _on_control_tab(call)
    if not call.payload["tabSessionId"]:
        call.caller.warn("No page was open, so this ran in a blank one. `otto open URL` opens a page.")
        call.workspace.control_tab = call.session.keep(call.session.open_tab(call.deadline))
    with _on_control_tab(call).tab() as tab:
        return {"result": tab.run_script(_EVALUATE, _readings(call.payload["code"]), call.deadline)}


def _readings(code: str) -> list[str]:
    """As a console takes code: statements whose last value counts, an object, or with `await` or `return`."""
    expression, body = (
        f"(async () => ({code.rstrip().removesuffix(';')}\n))()",
        f"(async () => {{{code}\n}})()",
    )
    return [expression, code, body] if code.lstrip().startswith("{") else [code, expression, body]


def _require_control(call: Call) -> None:
    if not call.workspace.allows_control:
        raise CommandError(
            "control_denied",
            "Controlling the browser by hand is off. It needs --allow-control.",
            hint="Start the service with `otto dev --allow-control`.",
            details={"flag": "--allow-control"},
        )


def _controlled(call: Call) -> Call:
    _require_control(call)
    call = _on_control_tab(call)
    if not call.payload["tabSessionId"]:
        hint = "Run `otto open URL` first, or give --tab-session ID."
        raise CommandError("missing_tab_session", "No page is open.", hint=hint)
    return call


def _on_control_tab(call: Call) -> Call:
    """Without a tab of its own, a call is for the one that `otto open` used last."""
    tab_id = call.workspace.control_tab
    if call.payload["tabSessionId"] or tab_id not in call.session.tabs():
        return call
    return replace(call, payload=call.payload | {"tabSessionId": tab_id})


ACTIONS = [
    Action(f"control.{name}", summary, run, fields, joins_service=True)
    for name, summary, run, fields in [
        (
            "open",
            "Open a page in the control tab. Gives `tabSessionId`, `url` and `title`.",
            _open,
            {"url": Field("string", "The page to open.", required=True), **TAB},
        ),
        ("reload", "Reload the control tab.", _reload, TAB),
        (
            "inspect",
            "List the page's interactive `elements`, each with a `target`, and the same as `yaml`.",
            _inspect,
            {"limit": Field("integer", "The most elements to give.", 200, minimum=1), **TAB},
        ),
        ("storage_get", "Read a key of local storage, as `value`.", _storage_get, _KEY),
        (
            "storage_set",
            "Write a key of local storage.",
            _storage_set,
            {"value": Field("string", "The text to store.", required=True), **_KEY},
        ),
        (
            "eval",
            "Run JavaScript in the page's own world. Gives `result`.",
            _eval,
            {
                "code": Field("string", "JavaScript. Its last value is the result.", required=True),
                "token": Field("string", "The content of the token file.", ""),
                **TAB,
            },
        ),
    ]
]
