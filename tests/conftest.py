"""Fixtures for all tests. A test process shares one server, one browser and one service."""

import signal
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest

pytest.register_assert_rewrite("tests.support")

from otto_dsl.core.errors import CommandError  # noqa: E402
from tests.support.cli import Otto  # noqa: E402
from tests.support.corpus import CORPUS  # noqa: E402
from tests.support.running import CommandRunner  # noqa: E402

HOUSEKEEPING_SECONDS = 60

# A shell's background job ignores Ctrl-C, and so would the programs that the tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def server():
    from tests.support.server import Server

    server = Server()
    yield server
    server.stop()


@pytest.fixture
def web(server):
    web = server.reset()
    yield web
    errors = web.errors.copy()
    server.reset()
    if errors:
        raise errors[0]


@pytest.fixture(scope="session")
def make_launch_options(server, tmp_path_factory):
    """Makes options with a new, empty profile."""
    from tests.support.bench import launch_options_in

    return lambda: launch_options_in(tmp_path_factory.mktemp("browser"), server)


@pytest.fixture
def launch_options(make_launch_options):
    """For a test that starts a browser of its own."""
    return make_launch_options()


@pytest.fixture(scope="session")
def shared_session(make_launch_options):
    from otto_dsl.browser.session.session import Session

    session = Session(make_launch_options())
    yield session
    session.close()


@pytest.fixture
def session(shared_session, web):
    """The shared browser. What a test leaves in it (cookies, storage, tab sessions) goes afterwards."""
    yield shared_session
    for tab in list(shared_session.tabs().values()):
        tab.close()
    if web.requests:
        _forget_site_data(shared_session, web)


def _forget_site_data(session, web):
    from otto_dsl.browser.bidi import cdp
    from otto_dsl.core.deadline import Deadline

    deadline = Deadline(HOUSEKEEPING_SECONDS)
    with session.blank_tab(deadline) as tab:
        tab.send("storage.deleteCookies", {}, deadline)
        for origin in _origins(web):
            data = {"origin": origin, "storageTypes": "local_storage,service_workers"}
            cdp.send(tab.window, "Storage.clearDataForOrigin", data, deadline)


def _origins(web):
    return {"{}://{}".format(*urlsplit(request.url)) for request in web.requests}


@pytest.fixture
def deadline():
    """Far enough off for a busy machine."""
    from otto_dsl.core.deadline import Deadline

    return Deadline(HOUSEKEEPING_SECONDS)


@pytest.fixture
def tab(session, deadline):
    tab = session.open_tab(deadline)
    yield tab
    tab.close()


@pytest.fixture
def run(session, tmp_path):
    return CommandRunner(session, tmp_path)


@pytest.fixture(scope="session")
def make_lasting_home(server, tmp_path_factory):
    """Makes a home whose service stays warm until the last test has run."""
    with ExitStack() as services:

        def make():
            home = tmp_path_factory.mktemp("home")
            services.callback(Otto(home, tmp_path_factory.mktemp("stop"), server.browser_args).stop)
            return home

        yield make


@pytest.fixture(scope="session")
def shared_home(make_lasting_home):
    return make_lasting_home()


@pytest.fixture
def otto(shared_home, server, web, tmp_path):
    """The CLI, on a warm service that tests share. Cookies that the server set go afterwards."""
    otto = Otto(shared_home, tmp_path, server.browser_args)
    yield otto
    if web.has_set_cookies:
        web.page("*/forget-me", "Forgotten", headers={"clear-site-data": '"cookies", "storage"'})
        for host in {request.host for request in web.requests}:
            otto.run(f"- navigate: https://{host}/forget-me", site=host)


@pytest.fixture
def own_otto(server, web, tmp_path, tmp_path_factory):
    """The CLI with a new home, for a test that stops, kills or restarts the service."""
    otto = Otto(tmp_path_factory.mktemp("home"), tmp_path, server.browser_args)
    yield otto
    otto.stop()


@pytest.fixture(scope="session")
def corpus():
    """The folder of real captures, which is not part of the repository."""
    if not CORPUS.is_dir():
        pytest.skip(f"the captures of real sites are not at {CORPUS}")
    return CORPUS


@pytest.fixture
def editors(web):
    from tests.support.editors import Editors

    return Editors(web)


@pytest.fixture
def practice_site():
    from otto_dsl.authoring.practice import PracticeSite

    with PracticeSite() as site:
        yield site


@pytest.fixture
def fails():
    """`with fails("code") as caught:` expects that CommandError."""

    @contextmanager
    def expect(code):
        with pytest.raises(CommandError) as caught:
            yield caught
        assert caught.value.code == code, caught.value.message

    return expect
