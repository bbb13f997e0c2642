"""Where `otto` starts. Whatever goes wrong below ends as one error and an exit status."""

from __future__ import annotations

import os
import sys

from otto_dsl.cli import options, running, terminal
from otto_dsl.cli.invocation import Invocation


def main() -> int:
    terminal.prepare()
    flags, words = options.take_global(sys.argv[1:])
    otto = Invocation(flags, words)
    try:
        try:
            _dispatch(otto, words)
        except BrokenPipeError:
            raise
        except (Exception, KeyboardInterrupt) as problem:
            otto.fail(problem)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Output goes to a reader that has had enough, as `head` does, or to a full disk.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if not isinstance(error, BrokenPipeError):
            otto.say(f"error: The output could not be written: {error.strerror}.")
            return 1
    return otto.exit_status


def _dispatch(otto: Invocation, words: list[str]) -> None:
    if otto.flags.get("ai_help"):
        from otto_dsl.cli.ai_help import show

        show(otto)
    elif otto.name in running.COMMANDS and (parsed := options.parse_simply(words[1:], running.OPTIONS)):
        # Importing click would double the time of a warm run. It gets the lines that need help or an error.
        running.run(otto, *parsed)
    else:
        from otto_dsl.cli.group import dispatch

        dispatch(otto, words)
