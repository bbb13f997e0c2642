"""Someone who knows the port of a driver that the test has started gets nothing from it."""

import socket
import sys
import time
from contextlib import ExitStack, closing, suppress
from urllib.parse import quote

import psutil
import pytest

from otto_dsl.browser.process import discovery, driver_process, processes
from otto_dsl.browser.session.session import Session
from otto_dsl.core.deadline import Deadline

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the port is closed only on Linux")

NEW_SOCKET = (
    "GET /session HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
OPEN_SOCKET = """
return new Promise((resolve) => {
  const socket = new WebSocket(args);
  socket.onopen = () => resolve('open');
  socket.onerror = () => resolve('refused');
});
"""


def driver_of(session):
    return psutil.Process(session.browser_pid).parent()


def addresses_of(session):
    connections = driver_of(session).net_connections()
    return sorted(each.laddr for each in connections if each.status == "LISTEN")


def send(address, request):
    connection = socket.create_connection(address, 10)
    connection.sendall(request.encode())
    return closing(connection)


def get(path):
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n"


def is_unanswered(connection):
    connection.setblocking(False)
    try:
        return not connection.recv(100)
    except (BlockingIOError, ConnectionResetError):
        return True


def assert_answers_only_otto(session, deadline):
    with ExitStack() as stack:
        asked = [
            stack.enter_context(send(address, request))
            for address in addresses_of(session)
            for request in (NEW_SOCKET, get("/status"))
        ]
        with closing(session.open_tab(deadline)) as tab:
            assert tab.run_script("return 1", None, deadline) == 1
        assert asked
        assert all(map(is_unanswered, asked))
        assert sum(bool(each.raddr) for each in driver_of(session).net_connections()) == 1


@pytest.fixture(scope="module")
def unguarded(make_launch_options):
    """A browser that was started as on the systems where the port stays open."""
    with closing(Session(make_launch_options())) as session:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(driver_process, "sys", type("OtherSystem", (), {"platform": "darwin"}))
            session.start(Deadline(60))
        yield session


@on_linux
def test_the_driver_answers_nobody_but_otto(session, deadline):
    session.start(deadline)
    assert_answers_only_otto(session, deadline)
    browser_limit = psutil.Process(session.browser_pid).rlimit(psutil.RLIMIT_NOFILE)
    assert browser_limit[1] == psutil.Process().rlimit(psutil.RLIMIT_NOFILE)[1]


@on_linux
@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_whoever_connects_before_otto_gets_no_answer_and_the_start_fails(
    launch_options, monkeypatch, fails, deadline, host
):
    try:
        socket.create_server((host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError:
        pytest.skip(f"this computer has no {host}")
    connect, early, drivers = driver_process.DriverProcess.connect, [], []

    def connect_second(driver, deadline):
        drivers.append(driver.process)
        while not early:
            deadline.sleep(0.005)
            with suppress(ConnectionRefusedError):
                early.append(stack.enter_context(send((host, driver.port), NEW_SOCKET)))
        time.sleep(0.3)  # A driver that was not held would answer in this time.
        return connect(driver, deadline)

    with ExitStack() as stack, closing(Session(launch_options)) as session:
        monkeypatch.setattr(driver_process.DriverProcess, "connect", connect_second)
        with fails("browser_start_failed") as error:
            session.start(deadline)
        assert "another program connected" in error.value.message
        assert is_unanswered(early[0])
        assert not processes.is_alive(drivers[0])


@on_linux
def test_a_program_that_took_the_port_first_is_told_nothing(launch_options, monkeypatch, fails, deadline):
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr("selenium.webdriver.common.utils.free_port", lambda: other.getsockname()[1])
        with closing(Session(launch_options)) as session, fails("browser_start_failed"):
            session.start(deadline)
        other.setblocking(False)
        with suppress(BlockingIOError), other.accept()[0] as connection:
            assert is_unanswered(connection)


@on_linux
def test_a_driver_inside_a_script_that_prints_is_guarded_too(launch_options, tmp_path, monkeypatch, deadline):
    script = tmp_path / "chromedriver"
    real = discovery.find_programs(launch_options.browser, print).driver
    script.write_text(f'#!/bin/sh\necho Starting\necho the driver\n"{real}" "$@"\necho Ended\n')
    script.chmod(0o755)
    monkeypatch.setenv("SE_CHROMEDRIVER", str(script))
    with closing(Session(launch_options)) as session:
        session.start(deadline)
        family = processes.with_descendants([driver_of(session).parent()])
        assert_answers_only_otto(session, deadline)
    assert not list(filter(processes.is_alive, family))


def test_an_open_port_lists_no_sessions_even_under_the_path_that_the_process_list_shows(unguarded):
    flag = next(word for word in driver_of(unguarded).cmdline() if word.startswith("--url-base="))
    base = flag.partition("=")[2]
    for path in ("", f"/{base}", f"/{quote(base)}", f"/{base.replace(' ', '+')}"):
        for command in ("sessions", "shutdown"):
            with send(addresses_of(unguarded)[0], get(f"{path}/{command}")) as connection:
                assert b" 200 " not in connection.recv(100)
    assert unguarded.running


@pytest.mark.parametrize("origin", ["http://shop.test", "http://127.0.0.1:{}", "http://localhost:{}"])
def test_a_page_cannot_reach_an_open_port(unguarded, web, deadline, origin):
    address = addresses_of(unguarded)[0]
    with send(address, NEW_SOCKET) as connection:
        assert b" 101 " in connection.recv(100)
    with closing(unguarded.open_tab(deadline)) as tab:
        tab.navigate(origin.format(web.port), deadline)
        assert tab.run_script(OPEN_SOCKET, f"ws://127.0.0.1:{address.port}/session", deadline) == "refused"
