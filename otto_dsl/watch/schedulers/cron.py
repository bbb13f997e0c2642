"""cron: one line in the user's crontab. The other lines stay as they are."""

import os
import re
import shlex
import shutil

import psutil

from otto_dsl.watch.schedulers.entry import Entry, failure, run


def line_of(entry: Entry) -> bytes:
    # cron ends a command at a % that has no backslash before it.
    command = shlex.join(entry.command).replace("%", r"\%")
    return os.fsencode(f"* * * * * {command} >/dev/null 2>&1 # {entry.name}\n")


def is_running() -> bool:
    names = (process.info["name"] for process in psutil.process_iter(["name"]))
    return is_installed() and any(name in ("cron", "crond") for name in names)


def is_installed() -> bool:
    return bool(shutil.which("crontab"))


def has(entry: Entry) -> bool:
    return line_of(entry) in _read()


def install(entry: Entry) -> None:
    if line_of(entry) not in (lines := _read()):
        run("crontab", "-", stdin=b"".join([*_others(lines, entry), line_of(entry)]))


def uninstall(entry: Entry) -> None:
    if (others := _others(lines := _read(), entry)) != lines:
        run("crontab", "-" if others else "-r", stdin=b"".join(others))


def _others(lines: list[bytes], entry: Entry) -> list[bytes]:
    return [line for line in lines if not line.rstrip().endswith(f"# {entry.name}".encode())]


def _read() -> list[bytes]:
    done = run("crontab", "-l", check=False)
    # After any other failure, writing the crontab would wipe out the entries that could not be read.
    if done.returncode and not re.search(rb"no crontab for|can't open .*No such file", done.stderr):
        raise failure(done)
    return [line + b"\n" for line in done.stdout.removesuffix(b"\n").split(b"\n")] if done.stdout else []
