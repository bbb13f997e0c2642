"""Test watches with real cron, Gitea, a mail server and Synapse, and kill them. Run it as root, on Linux."""

from collections.abc import Sequence

from scripts.suites import Suite, pytest


def run(arguments: Sequence[str]) -> int:
    from scripts.suites import apps

    apps.install()
    return pytest("-m", "watch", "--numprocesses=0", *arguments)


SUITE = Suite(run, tests=["tests/watch/real/*"], tools={"crontab": "cron", "git": "git", "Xvfb": "xvfb"})
