"""Listeners: a tab's network responses, kept in the service until someone takes them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import MOST_MS, TAB, Call
from otto_dsl.core.errors import CommandError

if TYPE_CHECKING:
    from otto_dsl.browser.network.interception import Interception

_ID = {
    "targetRequestId": Field("string", "The `subscriptionId` that listener.subscribe gave.", required=True)
}


def _subscribe(call: Call) -> dict[str, object]:
    from otto_dsl.browser.network.interception import Interception

    subscriptions = call.workspace.subscriptions
    for abandoned in [key for key, each in subscriptions.copy().items() if not each.tab.is_open]:
        _end(call, abandoned)
    with call.tab() as tab:
        interception = Interception(tab, call.payload["options"] or {}, call.deadline)
    subscription_id = f"sub_{os.urandom(6).hex()}"
    subscriptions[subscription_id] = interception
    return {"subscriptionId": subscription_id}


def _updates(call: Call) -> dict[str, object]:
    subscription = _subscription(call)
    updates = subscription.take_updates()
    if not updates and call.payload["waitMs"] and subscription.tab.is_open:
        updates = subscription.wait_for_updates(call.deadline.within(call.payload["waitMs"] / 1000))
    is_over = not (
        subscription.tab.is_open and call.workspace.subscriptions.get(call.payload["targetRequestId"])
    )
    return {"updates": updates, "ended": is_over and not updates}


def _unsubscribe(call: Call) -> dict[str, object]:
    untaken = _subscription(call).take_updates()
    _end(call, call.payload["targetRequestId"])
    return {"unsubscribed": True, "updates": untaken}


def _subscription(call: Call) -> Interception:
    subscription_id = call.payload["targetRequestId"]
    if subscription := call.workspace.subscriptions.get(subscription_id):
        return subscription
    raise CommandError("unknown_subscription", f'No listener has the id "{subscription_id}".')


def _end(call: Call, subscription_id: str) -> None:
    if subscription := call.workspace.subscriptions.pop(subscription_id):
        subscription.stop()


ACTIONS = [
    Action(
        "listener.subscribe",
        "Start listening to a tab's network responses. Gives `subscriptionId`.",
        _subscribe,
        {
            "listener": Field(
                "string", "The kind.", "network.http_intercept", choices=("network.http_intercept",)
            ),
            "options": Field("object", "The options of the `intercept` step, with `urlPatterns`."),
            **TAB,
        },
        joins_service=True,
    ),
    Action(
        "listener.updates",
        "Take what a listener has received, as `updates`. `ended` is true once no more can come.",
        _updates,
        {
            **_ID,
            "waitMs": Field("integer", "How long to wait if there is none.", 0, minimum=0, maximum=MOST_MS),
        },
        joins_service=True,
    ),
    Action(
        "listener.unsubscribe",
        "Stop a listener. Gives `unsubscribed`, and the `updates` that nobody took.",
        _unsubscribe,
        _ID,
        joins_service=True,
    ),
]
