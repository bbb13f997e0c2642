"""cron watches Gitea's issues, behind a login. The changes arrive by e-mail, webhook and Matrix."""

import csv
import tempfile
import time
from pathlib import Path

import pytest
from filelock import FileLock
from lxml import html

from tests.support.cli import Otto
from tests.support.sites.synapse import Synapse

pytestmark = pytest.mark.timeout(1500)

SITE = "127.0.0.1"
BROWSER_ARGS = ("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
ISSUES = """
    description: The newest open issues.
    steps:
      - navigate: URL/alice/office/issues
      - extract: "#issue-list > .flex-item"
        fields:
          title: .issue-title
          link: {css: .issue-title, attr: href}
          opened: .flex-item-body
        next: {text: Next}
        limit: 25
"""
# As a person would, with `otto login`.
SIGN_IN = """
    - navigate: URL/user/login
    - script: return window.config.csrfToken
      as: token
    - fetch: /user/login
      form: {user_name: alice, password: PASSWORD, remember: "on", _csrf: "${{ token }}"}
      as: reply
"""
SIGN_OUT = """
    - navigate: URL/
    - script: return window.config.csrfToken
      as: token
    - fetch: /user/logout
      form: {_csrf: "${{ token }}"}
      as: reply
"""
TITLE = "<b>Urgent</b> & *late* @room =1+1"


@pytest.fixture
def gitea():
    from tests.apps import servers

    # Not under pytest's folder, which is closed to the user that Gitea runs as.
    with tempfile.TemporaryDirectory(prefix="otto-") as folder, servers.gitea(Path(folder)) as app:
        yield app


@pytest.fixture
def synapse(tmp_path_factory):
    server = Synapse(tmp_path_factory.mktemp("synapse"))
    yield server
    server.stop()


@pytest.fixture
def otto(tmp_path, cron):
    # cron and the shell each give a meaning to some of these characters.
    otto = Otto(tmp_path / "Zoë's 100% home", tmp_path, BROWSER_ARGS)
    otto.env |= cron.env
    yield otto
    if (watches := otto.home / "watches").exists():
        with FileLock(watches / ".locks" / ".ticking.lock"):
            otto.stop()
    otto.stop()


def wait_for(otto, is_done):
    give_up_at, log = time.monotonic() + 400, otto.home / "watches" / "scheduler.log"
    while not is_done():
        assert time.monotonic() < give_up_at, log.exists() and log.read_text()
        time.sleep(3)


def test_exactly_the_row_that_changed_arrives(otto, cron, gitea, mailbox, webhook, synapse):
    from tests.apps.records import PASSWORD

    def run(steps):
        assert otto.run(steps.replace("URL", gitea.url).replace("PASSWORD", PASSWORD), site=SITE).envelope[
            "ok"
        ]

    def runs():
        return otto("watch", "show", "issues", "--all").value["history"]

    ada, bot = synapse.register("Ada"), synapse.register("otto")
    room = ada.start_room(bot)
    matrix = f"matrix://{bot.token}@127.0.0.1:{synapse.port}/{room}?hsreq=no"
    otto.write("issues.yaml", ISSUES.replace("URL", gitea.url), SITE)
    run(SIGN_IN)
    otto.stop()
    notify = [
        word for address in (mailbox.address, webhook.address, matrix) for word in ("--notify", address)
    ]
    assert otto("watch", "add", "issues", SITE, "issues", "--every", "1m", "--out", "new.csv", *notify).value

    with cron.running():
        wait_for(otto, runs)
        [baseline, *_] = runs()
        assert (baseline["status"], baseline["rows"]) == ("baseline", 25), baseline["error"]
        edited = baseline["added"][22]
        gitea.api(
            f"/api/v1/repos/alice/office/issues/{edited['link'].split('/')[-1]}", {"title": TITLE}, "PATCH"
        )
        wait_for(otto, lambda: ada.heard(room))
    shown = TITLE.replace("@", "@\u2060")
    row = ["Changed", f"{shown} ({edited['link']})", f"title: {edited['title']} → {shown}"]
    [mail] = mailbox.messages
    assert mail["subject"] == "otto watch issues: 1 changed"
    assert html.fromstring(mail.get_body(["html"]).get_content()).xpath("//td/text()") == row
    assert [each["message"] for each in webhook.messages] == [" | ".join(row)]
    assert [each.splitlines()[1:] for each in ada.heard(room)] == [[" | ".join(row)]]

    with FileLock(otto.home / "watches" / ".locks" / ".ticking.lock"):
        # The new issue pushes the oldest past the limit.
        gitea.api("/api/v1/repos/alice/office/issues", {"title": "Kettle is back"})
        result = otto("watch", "run", "issues").value
    assert ([each["title"] for each in result["added"]], result["changed"], result["removed"]) == (
        ["Kettle is back"],
        [],
        [],
    )
    with (otto.folder / "new.csv").open(encoding="utf-8-sig") as file:
        assert [each["title"] for each in csv.DictReader(file)] == ["Kettle is back"]

    run(SIGN_OUT)
    assert [otto("watch", "run", "issues").error["code"] for _ in range(2)] == ["manual_login_required"] * 2
    run(SIGN_IN)
    result = otto("watch", "run", "issues").value
    assert (result["added"], result["changed"], result["removed"]) == ([], [], [])
    assert webhook.titles[1:] == ["issues: 1 new", "issues: you need to sign in", "issues: working again"]
    assert f"otto login {SITE}" in webhook.messages[2]["message"]
    assert len(mailbox.messages) == len(ada.heard(room)) == 4

    otto("watch", "remove", "issues")
    assert cron.read() is None
