"""Commands of the Chrome DevTools Protocol, for what BiDi cannot do. They go over the BiDi socket."""

import threading
from typing import Any

from otto_dsl.browser.bidi import bundler
from otto_dsl.browser.bidi.window import Window
from otto_dsl.browser.process.connection import Connection, Params, Refused, Reply
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_COMMAND = "goog:cdp.sendCommand"
_FOCUS = ("Emulation.setFocusEmulationEnabled", {"enabled": True})
_FULLSCREEN = {"windowState": "fullscreen"}

# A new window gets these while it waits in the pool.
_modules_in_use: set[str] = set()
_modules_lock = threading.Lock()


def post(window: Window, method: str, params: Params | None = None, session: str | None = None) -> Reply:
    """`session` is that of a frame of another site, if the command is for one."""
    command = {"method": method, "params": params or {}, "session": session or window.cdp_session}
    return window.post(_COMMAND, command)


def send(window: Window, method: str, params: Params, deadline: Deadline, session: str | None = None) -> Any:
    command = {"method": method, "params": params, "session": session or window.cdp_session}
    return window.send(_COMMAND, command, deadline)["result"]


def post_to_browser(connection: Connection, method: str, params: Params) -> Reply:
    return connection.post(_COMMAND, {"method": method, "params": params})


def prepare(window: Window, deadline: Deadline) -> None:
    """Make a window ready for runs. The browser takes commands in order, so none is waited for."""
    window.cdp_session = window.send("goog:cdp.getSession", {"context": window.context}, deadline)["session"]
    if window.opener:
        # Without this, no script can be run in a popup of the opener's own origin.
        post(window, "Runtime.disable")
        send(window, "Runtime.enable", {}, deadline)
    else:
        # Network events make a page of many requests load much more slowly, even when nobody listens.
        post(window, "Network.disable")
    post(window, *_FOCUS)
    with _modules_lock:
        modules = bundler.needed_by("document.parsed") | _modules_in_use
    preload(window, modules)


def preload(window: Window, modules: frozenset[str]) -> None:
    """Put the modules in each document of the window, so that a call need not bring them.

    Unlike a BiDi preload script, these are not sent again for each frame of another site.
    """
    with _modules_lock:
        missing = modules - window.modules
        window.modules |= missing
        _modules_in_use.update(missing)
    if missing:
        script = {"source": bundler.installer(missing), "worldName": bundler.SANDBOX, "runImmediately": True}
        post(window, "Page.addScriptToEvaluateOnNewDocument", script)


def fill_screen(window: Window, deadline: Deadline) -> None:
    """To draw the toolbar and its spinner takes a fifth of the time of loading many pages."""
    found = send(window, "Browser.getWindowForTarget", {}, deadline)
    post(window, "Browser.setWindowBounds", {"windowId": found["windowId"], "bounds": _FULLSCREEN})


def emulate_focus(window: Window, deadline: Deadline) -> None:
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


def cookies_for(window: Window, url: str, deadline: Deadline) -> list[tuple[str, str]]:
    """The names and values that a request to `url` would carry, even those that scripts may not read."""
    cookies = send(window, "Network.getCookies", {"urls": [url]}, deadline)["cookies"]
    return [(cookie["name"], cookie["value"]) for cookie in cookies]
