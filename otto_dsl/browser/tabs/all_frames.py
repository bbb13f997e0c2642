"""Calling a function of the page runtime in every frame of a tab."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from otto_dsl.browser.bidi import bundler, page_rpc
from otto_dsl.browser.bidi.page_rpc import Channel, DocumentChanged
from otto_dsl.browser.tabs.base_tab import BaseTab
from otto_dsl.core.deadline import Deadline


def call(
    tab: BaseTab, function: str, *arguments: Any, deadline: Deadline, in_page_world: bool = False
) -> None:
    call_in = page_rpc.call_in_page_world if in_page_world else page_rpc.call
    for context in tab.window.frames:
        with suppress(DocumentChanged):
            call_in(tab.window, context, function, arguments, deadline)


@contextmanager
def preloading(
    tab: BaseTab,
    function: str,
    *arguments: Any,
    deadline: Deadline,
    on_message: Callable[[Any], object] = lambda _: None,
    popups: bool = False,
) -> Iterator[None]:
    """Call `function(send, *arguments)` in the page's own world, in future documents too.

    `send` takes JSON text, and `on_message` gets it parsed. To reach `popups`, it is called in the new
    documents of every window, though only this tab's are listened to.
    """
    window, channel = tab.window, Channel(os.urandom(8).hex())
    declaration = bundler.caller(function, in_page_world=True, more=bundler.literals(*arguments))
    script = {
        "functionDeclaration": declaration,
        "arguments": [page_rpc.encoded(channel)],
        **({} if popups else {"contexts": [window.context]}),
    }
    with tab.listening({"script.message": channel.handler(on_message)}, deadline):
        added = tab.send("script.addPreloadScript", script, deadline)
        try:
            call(tab, function, channel, *arguments, deadline=deadline, in_page_world=True)
            yield
        finally:
            window.post("script.removePreloadScript", added)
