import stat
import sys

import pytest


def test_the_service_and_the_browser_listen_on_no_port(person):
    listening = {
        process.name(): {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"}
        for process in person.processes()
        if process.is_running()
    }
    assert listening.pop(person.browser().parent().name()) <= {"127.0.0.1", "::1"}
    assert not any(listening.values())


@pytest.mark.skipif(sys.platform == "win32", reason="about POSIX modes")
def test_all_that_a_failed_recorded_run_leaves_is_private(person):
    otto = person.otto
    report = otto.run("- navigate: /account\n- fail: no_good", "--record", "run.har").error["details"][
        "report"
    ]
    profile = next(otto.home.rglob("otto.lock")).parent
    # The browser chooses the modes inside its profile, which no other user can enter.
    ours = [path for path in otto.home.rglob("*") if profile not in path.parents]
    assert report in map(str, ours)
    modes = {str(path): stat.S_IMODE(path.stat().st_mode) for path in [*ours, otto.folder / "run.har"]}
    assert {path: oct(mode) for path, mode in modes.items() if mode & 0o077} == {}
