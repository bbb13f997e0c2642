import os
import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.faults.person import WHO_AM_I, Person
from tests.support.cli import Otto

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")


@pytest.mark.parametrize("option", ["--out", "--record"])
def test_a_file_that_cannot_be_written_after_a_commit_says_so_and_invites_no_second(person, web, option):
    web.json("*/post", {"id": 7})
    (person.otto.folder / "full.json").symlink_to("/dev/full")
    error = person.otto.run("- fetch: /post\n  method: POST\n  commit: true", option, "full.json").error
    assert (error["code"], error["committed"], error["retryable"]) == ("file_not_written", True, False)
    assert "No space left" in error["message"]
    assert len(web.requests_to("*/post")) == 1


@pytest.fixture
def small_disk(tmp_path_factory):
    disk = tmp_path_factory.mktemp("disk")
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("this user may not mount a small disk")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def _fill(file):
    with suppress(OSError), file.open("ab", buffering=0) as filling:
        while True:
            filling.write(bytes(1 << 20))


def test_a_full_disk_under_the_profile_is_named_and_loses_no_login(small_disk, server, web, tmp_path):
    otto = Otto(small_disk / "home", tmp_path, server.browser_args)
    person = Person(otto, web)
    try:
        person.sign_in()
        assert person.is_signed_in()
        _fill(small_disk / "filler")
        failed = otto.run("- navigate: /account\n- fail: no_good")
        assert failed.error["code"] == "no_good"
        assert "No space left" in str(failed.envelope["warnings"])
        otto.stop()
        # A start deletes these, which would make room.
        for sessions in list(small_disk.rglob("Sessions*")):
            shutil.rmtree(sessions, ignore_errors=True)
        _fill(small_disk / "filler")
        assert otto.run(WHO_AM_I).error["code"] == "profile_unusable"
        assert "is full" in otto.plain("doctor").stdout
        (small_disk / "filler").unlink()
        assert person.is_signed_in()
    finally:
        otto.stop()
