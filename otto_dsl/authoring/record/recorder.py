"""Watching a tab while a person uses it."""

from __future__ import annotations

import queue
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any

from otto_dsl.authoring.record import roles, saved_check
from otto_dsl.authoring.record.entries import Gesture
from otto_dsl.authoring.record.panel import Panel
from otto_dsl.authoring.record.requests import RequestLog
from otto_dsl.authoring.record.transcript import Transcript
from otto_dsl.browser.bidi import cdp, page_rpc
from otto_dsl.browser.elements.frames import Place
from otto_dsl.browser.process.connection import Handler
from otto_dsl.browser.tabs import all_frames
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

# A message from the page, or one of the browser's events. Its `type` says which.
Message = Any

_CHANNEL = page_rpc.Channel("recording")
_CALL_SECONDS = 10
# Closing the window, and opening a popup, send no message.
_LOOK_SECONDS = 0.1
# A page that goes back or reloads this soon after a gesture did so by itself.
_REACTION_SECONDS = 1
# How long the page is watched for a sign that a write was saved, and how long Finish waits for one.
_AFTERMATH_SECONDS = 30
_FINISH_SECONDS = 2
_BY_ADDRESS_BAR = ("typed", "address_bar", "auto_bookmark", "generated", "keyword")


class Recorder:
    def __init__(self, tab: Tab, url: str, deadline: Deadline) -> None:
        self.transcript = Transcript(url)
        self._panel = Panel(self.transcript)
        self._tab = tab
        self._deadline = deadline
        self._messages: queue.SimpleQueue[Message] = queue.SimpleQueue()
        # The `frame` of each document that is in one.
        self._frames: dict[str, object] = {}
        self._last_gesture = 0.0
        self._requests = RequestLog(tab.window.root.traffic)
        self._shown: object = None

    def run(self) -> Transcript:
        """Until the person presses Finish, closes the window or interrupts otto. Each keeps the steps."""
        tab = self._tab
        window = tab.window
        starts = window.connection.handling("goog:cdp.Network.requestWillBeSent", self._requests.note_start)
        with self._listening(), starts, tab.network.reporting():
            self._start_in_window()
            watched = len(window.family)
            while tab.is_open and not (self._panel.finished or self._deadline.cancelled):
                self._take_messages()
                for popup in window.family[watched:]:
                    watched += 1
                    self.transcript.opened_popup()
                    with _unless_page_changes():
                        tab.switch_to(popup, self._call_deadline())
                        self._start_in_window()
            self._wait_for_last_write()
            # The window may have closed while the last gestures were waiting their turn.
            if not self._messages.empty():
                self._take_messages()
        if sign_in := self.transcript.sign_in:
            sign_in.end(self.transcript.entries, {"url": window.top.url, "document": ""})
        return self.transcript

    def _listening(self) -> AbstractContextManager[None]:
        def passing_on(kind: str) -> Callable[[Message], object]:
            return lambda event: self._messages.put(event | {"type": kind})

        events: dict[str, Handler] = {
            "script.message": _CHANNEL.handler(self._messages.put),
            "browsingContext.contextCreated": passing_on("document"),
            "browsingContext.navigationCommitted": passing_on("document"),
            "browsingContext.domContentLoaded": passing_on("parsed"),
            "browsingContext.userPromptClosed": passing_on("dialog"),
            "browsingContext.downloadWillBegin": passing_on("download"),
        }
        return self._tab.listening(events, self._call_deadline())

    def _start_in_window(self) -> None:
        self._call_everywhere("record.start", _CHANNEL)
        self._messages.put({"type": "parsed", "context": self._tab.context})

    def _take_messages(self) -> None:
        """Handle all that has come, and then draw once."""
        messages = []
        with suppress(queue.Empty):
            messages.append(self._messages.get(timeout=_LOOK_SECONDS))
        messages += [self._messages.get() for _ in range(self._messages.qsize())]
        for message in messages:
            with _unless_page_changes():
                self._handle(message)
        self._follow_writes()
        view = self._panel.view()
        # Drawing again would take the cursor out of the name being typed.
        if any(not each["type"].startswith("name ") for each in messages) or (
            not messages and view != self._shown
        ):
            with _unless_page_changes():
                self._call_everywhere("record.show", view)
        self._shown = view

    def _follow_writes(self) -> None:
        """Note what each step has sent and, until the next step, what the page shows after a write."""
        transcript = self.transcript
        self._requests.attribute(transcript.entries, transcript.typed())
        steps = transcript.steps()
        is_recent = time.monotonic() - self._last_gesture < _AFTERMATH_SECONDS
        if is_recent and self._tab.is_open and steps[-1] in roles.commits(steps):
            with _unless_page_changes():
                seen = self._place().call("record.aftermath", transcript.typed())
                # Otherwise the page may already be showing the result of a later step.
                if self._messages.empty():
                    saved_check.note_aftermath(steps[-1], seen)

    def _wait_for_last_write(self) -> None:
        """Someone who presses Finish straight after Save has not given the site time to answer."""
        waiting = self._deadline.within(_CALL_SECONDS)
        while self._tab.is_open and not (waiting.expired or waiting.cancelled):
            self._take_messages()
            last = self.transcript.steps()[-1]
            is_confirmed = last.aftermath and last.aftermath.notice
            quiet = time.monotonic() - max(self._last_gesture, self._requests.busy_at)
            if quiet > (_FINISH_SECONDS if last.acts and not is_confirmed else _LOOK_SECONDS):
                return

    def _handle(self, message: Message) -> None:
        transcript = self.transcript
        match message["type"]:
            case "gesture":
                self._last_gesture = time.monotonic()
                transcript.gesture(self._framed(message))
                if transcript.sign_in and not transcript.sign_in.under_way:
                    self._look_for_sign_out()
            case "table":
                transcript.table(self._framed(message))
            case "document":
                self._place(message["context"]).call("record.start", _CHANNEL)
                if message["context"] == self._tab.context and "navigation" in message:
                    arrival = self._place().call("record.arrival")
                    self._requests.note_new_page(arrival["began"])
                    transcript.arrived(arrival["url"], self._way_here(arrival))
            case "parsed":
                # A frame may be gone by the time that a click in it is reported.
                self._map_frames(None, None)
                self._look_for_sign_out()
            case "dialog":
                self._requests.note_dialog_closed()
                transcript.answered_dialog(message["accepted"], message.get("userText"))
            case "download":
                transcript.downloaded()
            case kind:
                self._panel.press(message)
                if kind == "remove column":
                    self._call_everywhere("picker.drop", message["pick"])

    def _way_here(self, arrival: Message) -> str | None:
        """How the person brought the browser here, unless it was through the page."""
        how = arrival.get("how", "")
        if how in ("back_forward", "reload"):
            by_page = time.monotonic() - self._last_gesture < _REACTION_SECONDS
            return None if by_page else how.removesuffix("_forward")
        history = cdp.send(self._tab.window, "Page.getNavigationHistory", {}, self._call_deadline())
        ways = [entry["transitionType"] for entry in history["entries"] if entry["url"] == arrival["url"]]
        return "navigate" if ways and ways[-1] in _BY_ADDRESS_BAR else None

    def _map_frames(self, context: str | None, frame: Any) -> None:
        outline = self._place(context).call("record.outline")
        self._frames[outline["document"]] = frame
        for inner in outline["frames"]:
            with _unless_page_changes():
                if inner_context := self._place(context).context_of_frame(inner["ref"]):
                    self._map_frames(inner_context, _in_frame(inner["target"], frame))

    def _framed(self, message: Gesture) -> Gesture:
        if message["framed"] and message["document"] not in self._frames:
            with _unless_page_changes():
                self._map_frames(None, None)
        frame = self._frames.get(message["document"])
        for holder in (message, message.get("hover") or {}):
            if "target" in holder:
                holder["target"] = _in_frame(holder["target"], frame)
        if follower := message.get("follower"):
            follower["target"] = _in_frame(follower["target"], frame)
        if radio := message.get("radio"):
            radio["buttons"] = _in_frame(radio["buttons"], frame)
        if "option" in message:
            message["option"] = _in_frame(message["option"], frame)
        return message

    def _look_for_sign_out(self) -> None:
        sign_in = self.transcript.sign_in
        if sign_in and not sign_in.sign_out:
            sign_in.sign_out = self._place().call("record.signOutControl")

    def _place(self, context: str | None = None) -> Place:
        return Place(self._tab, self._call_deadline(), {}, context)

    def _call_everywhere(self, function: str, argument: object) -> None:
        all_frames.call(self._tab, function, argument, deadline=self._call_deadline())

    def _call_deadline(self) -> Deadline:
        return self._deadline.within(_CALL_SECONDS)


def _unless_page_changes() -> AbstractContextManager[None]:
    """The person may leave the page, close it or sit in a dialog at any time, and loses nothing by it."""
    return suppress(CommandError)


def _in_frame(target: Any, frame: Any) -> Any:
    if frame is None:
        return target
    return ({"css": target} if isinstance(target, str) else target) | {"frame": frame}
