"""Performing the service's actions in this process, in a browser that the caller has."""

from __future__ import annotations

import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from otto_dsl.actions.call import Call
from otto_dsl.actions.registry import ACTIONS
from otto_dsl.authoring.actions import AUTHORING_ACTIONS
from otto_dsl.browser.session.session import Session
from otto_dsl.runtime.request import Caller


def ask(session: Session, folder: Path, name: str, payload: dict[str, Any]) -> Any:
    """What the CLI would be told. The answer goes through JSON, as it does over the socket."""
    action, workspace = AUTHORING_ACTIONS.get(name) or ACTIONS[name], SimpleNamespace(session=session)
    call = Call(name, action.checked(payload), Caller(), workspace, folder, [folder / "commands"])
    return json.loads(json.dumps(action.run(call)))
