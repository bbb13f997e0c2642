import json
import stat
import sys
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import pytest

# Each way in which a page can send a request without being allowed to read the answer.
KNOCKING = """
const body = JSON.stringify({url: 'https://shop.test/driven'});
const heard = [];
await fetch(args.command, {method: 'POST', mode: 'no-cors', body}).catch(() => {});
for (const url of args.reads) {
  await fetch(url).then(async (reply) => heard.push(await reply.text()), () => {});
}
await new Promise((resolve) => {
  const socket = new WebSocket(args.socket);
  socket.onopen = () => resolve(heard.push('socket'));
  socket.onerror = resolve;
});
return heard;
"""


@pytest.mark.parametrize("origin", ["http://shop.test", "http://127.0.0.1:{}", "http://localhost:{}"])
def test_a_page_cannot_drive_the_driver_even_with_its_secrets(tab, web, deadline, origin):
    driver = tab.browser.driver
    root, socket = driver._url, driver.capabilities["webSocketUrl"]
    session_url = f"{root}/session/{driver._session_id}"
    tab.navigate(origin.format(web.port), deadline)
    doors = {"command": f"{session_url}/url", "reads": [f"{root}/sessions"], "socket": socket}
    assert tab.run_script(KNOCKING, doors, deadline) == []
    tab.browser.catch_up(deadline)
    assert web.requests_to("*/driven") == []


def test_the_driver_answers_only_under_its_secret_path(tab, deadline):
    root, opener = tab.browser.driver._url, build_opener(ProxyHandler({}))
    with opener.open(f"{root}/status") as reply:
        assert "ready" in json.load(reply)["value"]
    with pytest.raises(HTTPError):
        opener.open(urljoin(root, "/sessions"))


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
