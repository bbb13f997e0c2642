import json
import re
import signal
import socket
import sys
from contextlib import ExitStack, suppress

import pytest

from otto_dsl.authoring.practice import DEFAULT_PORT, shop

FERNS = [plant.name for plant in shop.search("fern")]


def test_without_a_terminal_the_demo_shows_its_result_and_ends(otto):
    outcome = otto.plain("demo", "--port", 0)
    assert outcome.code == 0
    assert all(name in outcome.stdout for name in FERNS)
    assert "demo --background" in outcome.stderr


def test_the_demo_moves_to_a_free_port_when_its_own_is_taken(otto):
    with ExitStack() as held:
        with suppress(OSError):  # then it is taken already
            held.enter_context(socket.create_server(("127.0.0.1", DEFAULT_PORT)))
        outcome = otto("demo")
    assert [plant["name"] for plant in outcome.value["plants"]] == FERNS
    assert f"Port {DEFAULT_PORT} is taken" in outcome.stderr


def test_a_port_that_was_asked_for_is_not_swapped_for_another(otto, practice_site):
    assert otto("demo", "--port", practice_site.port).error["code"] == "port_unavailable"


def test_a_demo_in_the_background_stays_open_until_stop(own_otto):
    first = own_otto.plain("demo", "--background", "--port", 0).stderr
    port = int(re.search(r"localhost:(\d+)", first)[1])
    # It takes the place of the first.
    again = own_otto.plain("demo", "--background", "--port", port).stderr
    cared_for = own_otto(*re.search("run .* getCare .*", again)[0].split()).value["plants"]
    assert len(cared_for) == len(shop.search("cactus"))
    own_otto.stop()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_a_served_demo_suggests_commands_that_work_until_ctrl_c(otto):
    with otto.start("demo", "--serve", "--port", 0, "--json") as demo:
        try:
            suggestion = next(line for line in demo.stderr if "getCare" in line)
            cared_for = otto(*re.search("run .*", suggestion)[0].split()).value["plants"]
            next(line for line in demo.stderr if "tutorial" in line)
        finally:
            demo.send_signal(signal.SIGINT)
        assert len(cared_for) == len(shop.search("cactus"))
        assert json.loads(demo.stdout.read())["ok"]
    assert demo.returncode == 0
