"""What the first release stored. The journals in samples/ are its own, from batches of `desk.PAY`."""

import hashlib
import io
import json
import shutil
import subprocess
import sys
import tarfile
import threading
from pathlib import Path

import pytest

from tests.batch.shop import Shop, statuses
from tests.support.cli import ROOT
from tests.support.web import Reply

RELEASE = "b70b01dadcd6ee0a1a8f67a120073cb98f978ba8"
SAMPLES = Path(__file__).parent / "samples"
# Ada was done, Bob unconfirmed, and Cy was being sent when the batch was killed.
HALF_FINISHED = "name,amount\nAda,10\nBob,21\nCy,5\nAda,10\nDi,8\n"


@pytest.fixture
def journals(desk):
    folder = desk.state / "batches" / hashlib.sha256(b"bank.test/pay").hexdigest()[:16]
    folder.mkdir(parents=True)
    return [Path(shutil.copy(each, folder)) for each in sorted(SAMPLES.glob("*.jsonl"))]


def test_a_half_finished_batch_continues_and_its_journal_is_gone(desk, journals):
    assert desk.send("a.csv", HALF_FINISHED) == {"this batch sent": ["Ada", "Bob", "Cy"]}
    assert [each.exists() for each in journals] == [True, False]
    with desk.batch("a.csv") as batch:
        [entry] = batch.ledger.find(batch.command_key, "key", [batch.identities[batch.rows[0]].key])
        assert batch.ledger.outcome(entry).result == {"paid": "Ada"}
    assert desk.send("a.csv", resumes=True) == ["Ada", "Di"]
    assert desk.send("a.csv", resumes=True, retries=("unconfirmed",)) == ["Bob", "Cy"]


def test_its_rows_are_known_in_other_files_one_by_one(desk, journals):
    assert desk.send("a.csv", "name,amount,currency\nBob,21,EUR", resumes=True) == {
        "another batch sent": ["Bob"]
    }
    assert desk.send("b.csv", "name,amount\nAda,10\nEd,1") == {"this batch sent": ["Ada"]}


def test_rows_that_were_sent_without_their_cells_formats_are_not_sent_again(desk, journals):
    shutil.copy(SAMPLES / "orders.xlsx", desk.folder)
    assert desk.send("orders.xlsx", sheet="Payments", resumes=True) == []


def test_a_journal_cut_at_any_byte_of_its_last_entry_opens_and_a_damaged_one_does_not(desk, journals, fails):
    journals[1].write_bytes(journals[1].read_bytes()[:-5])
    journals[0].write_bytes(journals[0].read_bytes().replace(b'"unc', b""))
    with fails("invalid_journal"):
        desk.send("a.csv", HALF_FINISHED, resumes=True)
    journals[0].unlink()
    assert desk.send("a.csv", HALF_FINISHED, resumes=True) == ["Cy", "Ada", "Di"]


def test_a_profile_a_check_and_a_half_finished_batch_of_the_release_still_work(
    own_otto, web, tmp_path_factory
):
    archive = subprocess.run(
        ["git", "archive", RELEASE, "otto_dsl", "schemas", "commands"], cwd=ROOT, capture_output=True
    )
    if archive.returncode:
        pytest.skip("this clone does not have the release's commit")
    pytest.importorskip("_ruamel_yaml", reason="the release needs it, and it has no wheel for Python 3.15")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(code := tmp_path_factory.mktemp("release"), filter="data")

    def release(*words):
        env = own_otto.env | {"PYTHONPATH": str(code)}
        line = [sys.executable, "-m", "otto_dsl", *words, "--json"]
        return subprocess.Popen(line, env=env, cwd=own_otto.folder, stdout=subprocess.PIPE)

    shop, killed = Shop(own_otto, web), threading.Event()
    shop.on_page = lambda plant: Reply(
        "<main><b>4</b></main>", headers={"set-cookie": "user=ada; Path=/; Max-Age=999"}
    )
    assert json.loads(release("check", "--add", "shop.test", "price", "plant=fern").communicate()[0])["ok"]
    shop.on_order = lambda plant: plant == "moss" and killed.wait(60) and None
    with release(*(line := shop.line("order", ["fern", "moss", "ivy"], "--yes"))) as batch:
        web.wait_for_request("https://shop.test/orders", 2)
        batch.kill()
    killed.set()
    assert list(own_otto.home.glob("state/default/batches/*/*.jsonl"))
    assert statuses(own_otto(*line, "--resume")) == ["done", "unconfirmed", "done"]
    assert shop.ordered == ["fern", "moss", "ivy"]
    assert [each.cookies for each in web.requests_to("https://shop.test/orders")] == [{"user": "ada"}] * 3
    assert own_otto("check", "shop.test").code == 0
