"""`--no-service`: a thread of this process handles the request."""

import atexit
import threading
from contextlib import suppress

from otto_dsl.actions.workspace import Workspace
from otto_dsl.authoring.actions import AUTHORING_ACTIONS
from otto_dsl.core.settings import Settings
from otto_dsl.language.compiler import schema_cache
from otto_dsl.service.channel import Channel, pair
from otto_dsl.service.request_handler import RequestHandler

_workspaces: dict[str, Workspace] = {}
_lock = threading.Lock()


def connect(settings: Settings) -> Channel:
    schema_cache.keep_in(settings.home)
    with _lock:
        if (key := _key(settings)) not in _workspaces:
            _workspaces[key] = Workspace(settings, AUTHORING_ACTIONS)
            atexit.register(close, settings)
        workspace = _workspaces[key]
    near, far = pair()
    threading.Thread(target=_serve, args=(far, workspace), name="otto-run", daemon=True).start()
    return near


def close(settings: Settings) -> None:
    """End the browser that these settings started in this process, if they did."""
    with _lock:
        workspace = _workspaces.pop(_key(settings), None)
    if workspace:
        workspace.close()


def _key(settings: Settings) -> str:
    return f"{settings.state} {settings.launch}"


def _serve(channel: Channel, workspace: Workspace) -> None:
    with suppress(OSError):
        request = channel.receive()
        assert request and request["type"] == "request"
        handler = RequestHandler(channel, request)
        handler.answer(handler.perform(workspace))
        handler.close()
