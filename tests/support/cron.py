"""Debian's cron and crontab, with crontabs of their own.

Each runs in a mount namespace in which the test's folder covers cron's. So they can neither read nor change
a real crontab, and the system's jobs do not run.
"""

import os
import shlex
import shutil
import subprocess
from contextlib import contextmanager

SPOOL = "/var/spool/cron/crontabs"


def is_available():
    can_mount = os.geteuid() == 0 and not subprocess.run(["unshare", "--mount", "true"]).returncode
    return can_mount and os.path.isdir(SPOOL) and shutil.which("cron")


class Cron:
    def __init__(self, folder):
        self._spool, programs = folder / "crontabs", folder / "bin"
        for each in (self._spool, programs):
            each.mkdir()
        shutil.chown(self._spool, group="crontab")
        self._spool.chmod(0o1730)
        self._crontab = programs / "crontab"
        self._crontab.write_text(
            f'#!/bin/sh\nexec {shlex.join(self._isolated(shutil.which("crontab")))} "$@"\n'
        )
        self._crontab.chmod(0o755)
        # With these variables, otto uses this cron.
        self.env = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "OTTO_SCHEDULER": "cron"}

    def read(self):
        """None if the user has no crontab."""
        done = subprocess.run([self._crontab, "-l"], capture_output=True)
        return None if done.returncode else done.stdout

    def write(self, content):
        subprocess.run([self._crontab, "-"], input=content, check=True)

    @contextmanager
    def running(self):
        """The daemon ends with the block, and also if the tests are killed."""
        command = self._isolated("setpriv", "--pdeathsig", "KILL", shutil.which("cron"), "-f")
        with subprocess.Popen(command) as daemon:
            try:
                yield
            finally:
                daemon.kill()

    def _isolated(self, *command):
        mounts = (
            f"mount --bind {shlex.quote(str(self._spool))} {SPOOL}",
            "mount --bind /dev/null /etc/crontab",
            "mount -t tmpfs none /etc/cron.d",
            "mount -t tmpfs none /run",
        )
        return ["unshare", "--mount", "sh", "-c", " && ".join([*mounts, 'exec "$@"']), "sh", *command]
