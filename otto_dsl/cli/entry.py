"""Where `otto` starts. Any failure ends as one error and an exit status."""

import os
import sys

from otto_dsl.cli import fast_path, options
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import terminal


def main() -> int:
    exit_status = perform(sys.argv[1:])
    if "threading" not in sys.modules:
        # Only the thin client ran, and all is flushed. A normal exit would add a tenth to its time.
        os._exit(exit_status)
    return exit_status


def perform(line: list[str]) -> int:
    terminal.prepare()
    flags, words = options.take_global(line)
    otto = Invocation(flags, words)
    try:
        try:
            _dispatch(otto, words)
        except BrokenPipeError:
            raise
        except (Exception, KeyboardInterrupt) as problem:
            otto.fail(problem)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Output goes to a reader that has closed the pipe, as `head` does, or to a full disk.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if not isinstance(error, BrokenPipeError):
            done = " The command itself succeeded, and changed the site." if otto.committed else ""
            otto.say(f"error: The output could not be written: {error.strerror}.{done}")
            return 1
    return otto.exit_status


def _dispatch(otto: Invocation, words: list[str]) -> None:
    if otto.flags.get("ai_help"):
        from otto_dsl.cli.ai_help import show

        show(otto)
    elif instruction := os.environ.get("_OTTO_COMPLETE"):
        from otto_dsl.cli.commands.completion import complete

        complete(instruction)
    elif not _ran_without_click(otto, words[1:]):
        from otto_dsl.cli.group import dispatch

        dispatch(otto, words)


def _ran_without_click(otto: Invocation, words: list[str]) -> bool:
    """Importing click would slow every run. It is needed only for help and for mistakes."""
    if otto.name in fast_path.COMMANDS:
        match options.parse_simply(words, fast_path.OPTIONS):
            case (arguments, given) if arguments:
                fast_path.run(otto, arguments, given)
                return True
    elif otto.name == "cmd":
        match options.parse_simply(words, fast_path.ACTION_OPTIONS):
            case ([], given) if "action" in given:
                fast_path.act(otto, given)
                return True
    return False
