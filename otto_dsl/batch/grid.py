"""Several sessions on a Selenium Grid, each row going to the least busy."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import unquote

import urllib3

from otto_dsl.actions.workspace import Workspace
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError, ErrorJson
from otto_dsl.core.messages import Envelope, OnEvent, Payload
from otto_dsl.core.settings import Settings
from otto_dsl.runtime.request import Caller

_STATUS_SECONDS = 10
_SESSION_LOST = ("browser_crashed", "remote_unavailable")


def free_slots(url: str) -> int:
    """How many more Chrome sessions the Grid can give; 0 if it does not say."""
    try:
        address = urllib3.util.parse_url(url)
        headers = urllib3.make_headers(basic_auth=address.auth and unquote(address.auth))
        reply = urllib3.request(
            "GET", f"{url.rstrip('/')}/status", headers=headers, timeout=_STATUS_SECONDS, retries=False
        )
        return sum(map(_free_on, reply.json()["value"]["nodes"]))
    except (urllib3.exceptions.HTTPError, ValueError, KeyError, TypeError):
        return 0


def _free_on(node: Any) -> int:
    free = [slot for slot in node["slots"] if not slot["session"]]
    for_chrome = sum(slot["stereotype"].get("browserName") == "chrome" for slot in free)
    room: int = node["maxSessions"] - (len(node["slots"]) - len(free))
    return max(0, min(for_chrome, room)) if node["availability"] == "UP" else 0


def _is_unresponsive(workspace: Workspace) -> bool:
    """The hub keeps a dead node's socket open, so a row can time out before the heartbeat notices."""
    deadline = Deadline(_STATUS_SECONDS)
    try:
        with workspace.session.blank_tab(deadline) as tab:
            tab.location(deadline)
    except CommandError:
        return True
    return False


class GridSessions:
    def __init__(self, settings: Settings, count: int) -> None:
        self._settings = settings
        self._all = [Workspace(settings) for _ in range(count)]
        self._rows_in = dict.fromkeys(self._all, 0)
        self._lost: set[Workspace] = set()
        self._lock = threading.Lock()

    def run(self, payload: Payload, on_event: OnEvent, deadline: Deadline) -> Envelope:
        with self._lock:
            workspace = min(
                (each for each in self._all if each not in self._lost), key=self._rows_in.__getitem__
            )
            self._rows_in[workspace] += 1
        caller = Caller(on_event, deadline)
        answer = workspace.perform("command.run", payload, caller, os.getcwd(), self._settings.commands)
        if answer["error"] and answer["error"]["code"] == "command_timed_out" and _is_unresponsive(workspace):
            answer["error"] |= {"code": "browser_crashed", "message": "The Grid's node stopped answering."}
        with self._lock:
            self._rows_in[workspace] -= 1
            if answer["error"] and answer["error"]["code"] in _SESSION_LOST:
                self._retire(workspace, answer["error"])
        return answer

    def close(self) -> None:
        with ThreadPoolExecutor(len(self._all)) as pool:
            pool.map(Workspace.close, self._all)

    def _retire(self, workspace: Workspace, error: ErrorJson) -> None:
        """A Grid that has lost a node may have no slot to give, so only the last session asks for another."""
        if len(self._lost | {workspace}) < len(self._all):
            self._lost.add(workspace)
            error["code"] = "browser_crashed"  # the Grid is not unavailable while it has another session
