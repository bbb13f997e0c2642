"""A hook's own thread. It runs none of otto's steps, so it can be stopped without harm."""

import ctypes
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import TypeVar

from otto_dsl.core.deadline import Deadline

T = TypeVar("T")
Inbox = queue.SimpleQueue[Callable[[], object]]

# When time runs out in one of the hook's steps, that step's own error says more. It needs a moment to arrive.
_GRACE_SECONDS = 0.5


class _Abandoned(BaseException):
    """Raised inside a hook that nobody waits for any more."""


class HookThread(threading.Thread):
    """It takes turns with the run's thread. Each hands work to the other, and does what it is handed."""

    def __init__(self, hook: str, deadline: Deadline) -> None:
        super().__init__(name=f"hook {hook}", daemon=True)
        # Where the hook was when its time ran out.
        self.stack = traceback.StackSummary()
        self._hook, self._deadline = hook, deadline
        self._for_hook, self._for_run = Inbox(), Inbox()
        self._is_closed = False
        self.start()

    def run(self) -> None:
        with suppress(_Abandoned):
            self._work_until(Future())

    def call(self, code: Callable[[], T]) -> T:
        """From the run's thread. A hook may sleep or loop for ever, so the wait ends at the deadline."""
        outcome = _hand_over(code, self._for_hook, self._for_run)
        with self._deadline.on_cancel(partial(self._for_run.put, _wake)):
            self._serve_hook(outcome, self._deadline)
        self._serve_hook(outcome, Deadline(_GRACE_SECONDS))
        if self._is_closed or not outcome.done():
            self._interrupt()
            self._deadline.check(f'running the hook "{self._hook}"')
        return outcome.result()

    def ask(self, work: Callable[[], T]) -> T:
        """From the hook: have the run's thread do this."""
        outcome = _hand_over(work, self._for_run, self._for_hook)
        self._work_until(outcome)
        return outcome.result()

    def close(self) -> None:
        self._is_closed = True
        self._for_hook.put(_wake)

    def _serve_hook(self, outcome: Future[T], deadline: Deadline) -> None:
        while not (outcome.done() or self._is_closed or deadline.expired or deadline.cancelled):
            with suppress(queue.Empty):
                self._for_run.get(timeout=deadline.remaining)()

    def _work_until(self, outcome: Future[T]) -> None:
        while not outcome.done():
            if self._is_closed:
                raise _Abandoned
            self._for_hook.get()()

    def _interrupt(self) -> None:
        if not self._is_closed and (frame := sys._current_frames().get(self.ident or 0)):
            self.stack = traceback.extract_stack(frame)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self.ident or 0), ctypes.py_object(_Abandoned)
            )
        self.close()


def on_run_thread(work: Callable[[], T]) -> T:
    """For all that a hook asks of otto. A thread that the hook started itself is never interrupted."""
    thread = threading.current_thread()
    return thread.ask(work) if isinstance(thread, HookThread) else work()


def on_this_thread(code: Callable[[], T]) -> Callable[[], T]:
    """A hook's function, in a form that a step can call."""
    thread = threading.current_thread()
    return partial(thread.call, code) if isinstance(thread, HookThread) else code


def _hand_over(work: Callable[[], T], inbox: Inbox, own_inbox: Inbox) -> Future[T]:
    outcome: Future[T] = Future()

    def do() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)
        own_inbox.put(_wake)

    inbox.put(do)
    return outcome


def _wake() -> None:
    """Ends a wait for the inbox."""
