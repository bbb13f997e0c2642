"""`otto listener`."""

import click

from otto_dsl.cli import fast_path
from otto_dsl.cli.group import given, milliseconds, with_options
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.core.errors import CommandError

_WAIT_MS = 60_000


@click.group()
def command() -> None:
    """Listen to the network responses of a tab. The service keeps them until you read them."""


@command.command("subscribe-network")
@with_options(fast_path.TAB_SESSION)
@click.option("--pattern", "urlPatterns", multiple=True, metavar="URL", help="Only these; * is a wildcard.")
@click.option(
    "--request-host", "requestHostAllowlist", multiple=True, metavar="HOST", help="Only these hosts."
)
@click.option("--mime", "mimeTypes", multiple=True, metavar="TYPE", help="Only these kinds of content.")
@click.option("--mode", type=click.Choice(["network", "fetch", "hybrid"]), help="network by default.")
@click.option("--no-body", is_flag=True, help="Leave out the bodies.")
@click.option("--include-headers", "includeHeaders", is_flag=True, help="Add headers, without credentials.")
@click.option(
    "--max-body-bytes", "maxBodyBytes", type=click.IntRange(0), metavar="N", help="256,000 by default."
)
@click.option("--follow", is_flag=True, help="Print updates until Ctrl-C, then unsubscribe.")
@click.pass_obj
def subscribe(
    otto: Invocation, /, tabSessionId: str | None, no_body: bool, follow: bool, **options: object
) -> None:
    """Start listening, and print the subscription's id."""
    chosen = {key: value for key, value in given(options).items() if value != ()} | {
        "includeBody": not no_body
    }
    otto.streams = follow
    value = otto.ask("listener.subscribe", {"tabSessionId": tabSessionId, "options": chosen}, starts=False)
    if not follow:
        otto.finish(value)
        return
    which = {"targetRequestId": value["subscriptionId"]}
    otto.stream(value, "started", lambda _: None)
    try:
        _follow(otto, which)
    finally:
        last = otto.ask("listener.unsubscribe", which, starts=False)
    for update in last.pop("updates"):
        otto.stream(update)
    otto.finish(last, lambda _: None)


@command.command()
@click.argument("subscription", metavar="ID")
@click.option("--wait-ms", type=milliseconds, metavar="MS", help="How long to wait if there is none.")
@click.option("--follow", is_flag=True, help="Print updates until Ctrl-C, or until the tab closes.")
@click.pass_obj
def updates(otto: Invocation, subscription: str, wait_ms: int | None, follow: bool) -> None:
    """Print the responses that a listener has collected since the last call."""
    which = {"targetRequestId": subscription}
    otto.streams = follow
    if follow:
        otto.finish({"ended": _follow(otto, which)}, lambda _: None)
    else:
        otto.finish(otto.ask("listener.updates", {**which, "waitMs": wait_ms}, starts=False))


@command.command()
@click.argument("subscription", metavar="ID", required=False)
@click.option("--target-request-id", metavar="ID", help="The same as ID.")
@click.pass_obj
def unsubscribe(otto: Invocation, subscription: str | None, target_request_id: str | None) -> None:
    """Stop a listener."""
    if not (which := subscription or target_request_id):
        raise usage_error(
            "Name the listener to stop.", "Give the subscriptionId that subscribe-network printed."
        )
    otto.finish(otto.ask("listener.unsubscribe", {"targetRequestId": which}, starts=False))


def _follow(otto: Invocation, which: dict[str, str]) -> bool:
    """True if the listener ended, and False if the user pressed Ctrl-C."""
    try:
        while not otto.interrupted:
            received = otto.ask("listener.updates", {**which, "waitMs": _WAIT_MS}, starts=False)
            for update in received["updates"]:
                otto.stream(update)
            if received["ended"]:
                return True
    except KeyboardInterrupt:
        pass
    except CommandError:
        if not otto.interrupted:
            raise
    return False
