"""Everything that only Chromium can do: calls of its DevTools protocol, carried by the BiDi socket."""

from __future__ import annotations

import base64
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from otto_dsl.browser.bidi import bundler
from otto_dsl.browser.bidi.window import Window
from otto_dsl.browser.process.connection import Connection, Json, Refused, Reply
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

PAUSED = "goog:cdp.Fetch.requestPaused"

_COMMAND = "goog:cdp.sendCommand"
_CRASHED = "goog:cdp.Inspector.targetCrashed"
_STOPPED_LOADING = "goog:cdp.Page.frameStoppedLoading"
_SOCKETS_PAGE = "chrome://net-internals/"
_COLLECT_GARBAGE = "HeapProfiler.collectGarbage"
_DRIVERS_PAGE = "BiDi-CDP Mapper"
_FOCUS = ("Emulation.setFocusEmulationEnabled", {"enabled": True})

# A new window gets these while it is still a spare.
_modules_in_use: set[str] = set()


def is_chromium(capabilities: Json) -> bool:
    return any(name.startswith(("goog:", "ms:")) for name in capabilities)


def post(window: Window, method: str, params: Json | None = None) -> Reply:
    return window.post(_COMMAND, {"method": method, "params": params or {}, "session": window.cdp_session})


def send(window: Window, method: str, params: Json, deadline: Deadline) -> Any:
    command = {"method": method, "params": params, "session": window.cdp_session}
    return window.send(_COMMAND, command, deadline)["result"]


def watch(connection: Connection, crashed: Callable[[str], None], stopped: Callable[[str], None]) -> Reply:
    """BiDi tells of neither a crash (by session) nor a navigation that brings no page (by context)."""
    connection.on(_CRASHED, lambda event: crashed(event["session"]))
    connection.on(_STOPPED_LOADING, lambda event: stopped(event["params"]["frameId"]))
    return connection.post("session.subscribe", {"events": [_CRASHED, _STOPPED_LOADING]})


def prepare(window: Window, deadline: Deadline) -> None:
    """Make a window fit for runs. The browser takes commands in order, so none is waited for."""
    window.cdp_session = window.send("goog:cdp.getSession", {"context": window.context}, deadline)["session"]
    if window.opener:
        # Without this, no script can be run in a popup of the opener's own origin.
        post(window, "Runtime.disable")
        send(window, "Runtime.enable", {}, deadline)
    else:
        report_network(window, False)
    post(window, *_FOCUS)
    preload(window, bundler.needed_by("document") | _modules_in_use)


def preload(window: Window, modules: frozenset[str]) -> None:
    """Have the modules in each document of the window, so that a call need not bring them.

    Unlike a BiDi preload script, these are not sent again for each frame of another site.
    """
    if missing := modules - window.modules:
        script = {"source": bundler.installer(missing), "worldName": bundler.SANDBOX, "runImmediately": True}
        post(window, "Page.addScriptToEvaluateOnNewDocument", script)
        window.modules |= missing
        _modules_in_use.update(missing)


def let_sandbox_connect(window: Window) -> None:
    """Give the sandbox a content security policy of its own. The page keeps the one that protects it."""
    world = {
        "frameId": window.context,
        "worldName": bundler.SANDBOX,
        "contentSecurityPolicy": "connect-src *",
    }
    if window.connecting_document != window.top.documents:
        post(window, "Page.createIsolatedWorld", world)
        window.connecting_document = window.top.documents


def report_network(window: Window, wanted: bool) -> Reply:
    """Reporting makes a page of many requests load much more slowly, even when nobody listens."""
    if not wanted:
        return post(window, "Network.disable")
    # Durable bodies can still be read after the page that asked for them has gone.
    buffers = {"enableDurableMessages": True, "maxTotalBufferSize": 200_000_000}
    return post(window, "Network.enable", buffers)


def go_direct(window: Window, deadline: Deadline, *, past_cache: bool) -> None:
    if past_cache:
        post(window, "Network.setCacheDisabled", {"cacheDisabled": True})
    send(window, "Network.setBypassServiceWorker", {"bypass": True}, deadline)


def sent_text(request: Json) -> str | None:
    """The body of an event's request. None if it holds a file, which the event leaves out."""
    text: str | None = request.get("goog:postData")
    return text if request.get("goog:hasPostData") else ""


def paused_request_id(paused: Json) -> str:
    return str(paused["params"].get("networkId"))


def paused_headers(paused: Json) -> list[tuple[str, str]]:
    return [(header["name"], header["value"]) for header in paused["params"].get("responseHeaders", ())]


def paused_body(window: Window, paused: Json, deadline: Deadline) -> bytes:
    wanted = {"method": "Fetch.getResponseBody", "params": {"requestId": paused["params"]["requestId"]}}
    found = window.send(_COMMAND, {**wanted, "session": paused["session"]}, deadline)["result"]
    return base64.b64decode(found["body"]) if found["base64Encoded"] else str(found["body"]).encode()


def answer_paused(window: Window, paused: Json, how: str, params: Json) -> None:
    wanted = {"method": f"Fetch.{how}", "params": {"requestId": paused["params"]["requestId"], **params}}
    window.post(_COMMAND, {**wanted, "session": paused["session"]})


def context_of(event: Json) -> str | None:
    """Of a BiDi event, or one of the browser's own."""
    context: str | None = event.get("source", event).get("context")
    return context or event.get("params", {}).get("frameId")


def open_sockets_page(window: Window, deadline: Deadline) -> None:
    """Only the browser's own page for network trouble can close its idle connections."""
    if window.top.in_flight or not window.top.url.startswith(_SOCKETS_PAGE):
        wanted = {"context": window.context, "url": f"{_SOCKETS_PAGE}#sockets", "wait": "interactive"}
        window.send("browsingContext.navigate", wanted, deadline)


def close_idle_connections(page: Window, deadline: Deadline) -> None:
    script = {"expression": "chrome.send('closeIdleSockets')", "awaitPromise": False}
    page.send("script.evaluate", {**script, "target": {"context": page.context}}, deadline)


def emulate_focus(window: Window, deadline: Deadline) -> None:
    if window.cdp_session is None:
        raise CommandError("debugger_focus_unavailable", "This browser has no way to emulate focus.")
    try:
        send(window, *_FOCUS, deadline)
    except Refused as refusal:
        code = focus_error_code(refusal.text)
        raise CommandError(code, f"Focus could not be emulated: {refusal.text}") from refusal


def focus_error_code(refusal: str) -> str:
    signs = {
        "unavailable": ("wasn't found", "not supported", "unknown command"),
        "conflict": ("already attached", "another debugger"),
        "permission_denied": ("not allowed", "denied", "policy"),
        "attach_failed": ("session", "attach"),
    }
    causes = (cause for cause, words in signs.items() if any(word in refusal.lower() for word in words))
    return f"debugger_focus_{next(causes, 'command_failed')}"


def screenshot(
    window: Window, kind: Json, deadline: Deadline, *, full_page: bool, clip: Json | None, scale: float
) -> bytes:
    """BiDi's own screenshot cannot be scaled."""
    metrics = send(window, "Page.getLayoutMetrics", {}, deadline)
    seen = metrics["cssVisualViewport"]
    in_view = {
        "x": seen["pageX"],
        "y": seen["pageY"],
        "width": seen["clientWidth"],
        "height": seen["clientHeight"],
    }
    box = clip or (metrics["cssContentSize"] if full_page else in_view)
    wanted = {**kind, "clip": {**box, "scale": scale}, "captureBeyondViewport": box is not in_view}
    return base64.b64decode(send(window, "Page.captureScreenshot", wanted, deadline)["data"])


def stop_loading(window: Window) -> None:
    """While a navigation waits for its server, the browser holds back every call to the page."""
    post(window, "Page.stopLoading")


def forget_history(window: Window, deadline: Deadline) -> None:
    send(window, "Page.resetNavigationHistory", {}, deadline)


def heap_bytes(window: Window, deadline: Deadline) -> float:
    """Of the scripts and the documents in the window's process."""
    usage = send(window, "Runtime.getHeapUsage", {}, deadline)
    return float(usage["usedSize"] + usage.get("embedderHeapUsedSize", 0))


def collect_garbage(window: Window) -> None:
    post(window, _COLLECT_GARBAGE)


def cookies_for(window: Window, url: str, deadline: Deadline) -> list[Json]:
    return list(send(window, "Network.getCookies", {"urls": [url]}, deadline)["cookies"])


def set_cookie(window: Window, url: str, name: str, value: str) -> Reply:
    return post(window, "Network.setCookie", {"url": url, "name": name, "value": value})


def save_cookies(window: Window) -> Reply:
    """The browser writes cookies to disk twice a minute, but at once after a deletion, even of nothing."""
    return post(
        window, "Storage.clearDataForOrigin", {"origin": "https://otto.invalid", "storageTypes": "cookies"}
    )


def download_into(connection: Connection, folder: Path, user_context: str | None = None) -> Reply:
    """Each file gets a name of its own, where BiDi would let two downloads overwrite each other."""
    behaviour = {"behavior": "allowAndName", "downloadPath": str(folder), "eventsEnabled": True}
    behaviour |= {"browserContextId": user_context} if user_context else {}
    return _post_to_browser(connection, "Browser.setDownloadBehavior", behaviour)


def attach_to_drivers_page(connection: Connection, deadline: Deadline) -> str | None:
    """A session of the old, nested kind: the driver detaches from its own page any other."""
    listed = _post_to_browser(connection, "Target.getTargets", {"filter": [{"type": "other"}]})
    for target in listed.result(deadline)["result"]["targetInfos"]:
        if target["title"] == _DRIVERS_PAGE:
            attached = _post_to_browser(connection, "Target.attachToTarget", {"targetId": target["targetId"]})
            return str(attached.result(deadline)["result"]["sessionId"])
    return None


def collect_drivers_garbage(connection: Connection, nested_session: str) -> None:
    message = json.dumps({"id": 1, "method": _COLLECT_GARBAGE})
    _post_to_browser(
        connection, "Target.sendMessageToTarget", {"sessionId": nested_session, "message": message}
    )


def _post_to_browser(connection: Connection, method: str, params: Json) -> Reply:
    return connection.post(_COMMAND, {"method": method, "params": params})
