"""A real application, and the real `otto` program with a window, for each test file."""

import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from otto_dsl.authoring.record.recorder import Recorder
from otto_dsl.core import settings
from otto_dsl.service.server import Service
from scripts.suites.apps import program
from tests.apps import servers
from tests.apps.desk import JOB_SECONDS, Desk

# The browser reaches nothing but loopback.
BROWSER_ARGS = (
    "--no-proxy-server",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.timeout(JOB_SECONDS))


@pytest.fixture(scope="module")
def app(request):
    """The application that the test file names in `APP`."""
    name = request.module.APP
    if not program(name, name).exists():
        pytest.fail(f"{name} is not installed. Run: python3 scripts/test.py --apps")
    # Not under pytest's folder, which is closed to the user that Gitea runs as.
    with (
        tempfile.TemporaryDirectory(prefix="otto-") as folder,
        getattr(servers, name)(Path(folder)) as running,
    ):
        yield running


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """The service runs in this process, so that a test can be the person at the recorder's window."""
    desk = Desk(tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("work"), BROWSER_ARGS)
    desk.env["OTTO_HEADLESS"] = "0"
    with _screen() as display, pytest.MonkeyPatch.context() as patch:
        desk.env["DISPLAY"] = display
        for name, value in desk.env.items():
            patch.setenv(name, value)
        record = Recorder.run

        def announce_and_record(recorder):
            desk.recording_tabs.put(recorder._tab)
            return record(recorder)

        patch.setattr(Recorder, "run", announce_and_record)
        service = Service(settings.load(), foreground=True)
        service.ready.update(status="ready")
        serving = threading.Thread(target=service.serve)
        serving.start()
        yield desk
        service.stopping.set()
        serving.join()


@contextmanager
def _screen():
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        try:
            yield f":{int(screen.stdout.readline())}"
        finally:
            screen.terminate()
