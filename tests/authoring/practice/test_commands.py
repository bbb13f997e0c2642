"""The bundled commands of the practice site, against the site itself."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from otto_dsl.authoring.practice import DEFAULT_PORT, shop
from otto_dsl.authoring.practice.pages import ACCOUNT_COOKIE
from otto_dsl.core.errors import CommandError

SIGNED_IN = {"name": ACCOUNT_COOKIE, "value": {"type": "string", "value": "Gardener"}, "domain": "localhost"}


@pytest.fixture
def practise(run, practice_site):
    practice_site.write_commands(run.commands)
    return lambda command, **inputs: run.command("localhost", command, **inputs)


def test_the_bundled_commands_aim_at_the_demos_port(run):
    assert run.library.command("localhost", "getPlants").site.home == f"http://localhost:{DEFAULT_PORT}/"


def test_a_search_gives_the_plants_of_all_its_pages(practise):
    ferns = [
        {"name": each.name, "species": each.species, "price": each.price} for each in shop.search("fern")
    ]
    assert len(ferns) == 15
    assert practise("getPlants", search="fern") == {"plants": ferns}


def test_a_search_that_finds_nothing_gives_an_empty_list(practise):
    assert practise("getPlants", search="<b>triffid & co") == {"plants": []}


def test_care_comes_from_each_plants_own_page(practise):
    found = practise("getCare", search="cactus")["plants"]
    assert [plant["care"] for plant in found] == [
        {"light": each.light, "water": each.water} for each in shop.search("cactus")
    ]


def test_the_stock_table_is_read_whole(practise):
    assert practise("getStock")["stock"] == [
        {"plant": each.name, "code": each.code, "price": each.price, "inStock": each.stock}
        for each in shop.PLANTS
    ]


def test_the_diary_is_scrolled_to_its_end(practise):
    assert practise("getDiary", limit=1000) == {"notes": shop.NOTES}


def test_a_message_reaches_the_shop_through_shadow_dom(practise, practice_site):
    message = {"name": "Me", "topic": "An order", "message": "Two ferns, please 🌿"}
    assert practise("sendMessage", **message, reply=True) == {"reference": "M-1001"}
    assert practice_site.pages.messages == [{**message, "reply": "yes"}]


def test_last_months_invoices_are_downloaded_once_the_person_has_signed_in(practise, tab, deadline):
    with pytest.raises(CommandError) as refused:
        practise("downloadInvoices")
    assert refused.value.code == "manual_login_required"

    tab.send("storage.setCookie", {"cookie": SIGNED_IN}, deadline)
    files = [Path(invoice["file"]) for invoice in practise("downloadInvoices")["invoices"]]
    tab.send("storage.deleteCookies", {}, deadline)

    last_month = datetime.now(UTC).replace(day=1) - timedelta(days=1)
    assert [file.name for file in files] == [f"INV-{last_month:%y%m}{day}.pdf" for day in ("24", "12", "01")]
    assert all(file.read_bytes().startswith(b"%PDF-") for file in files)
