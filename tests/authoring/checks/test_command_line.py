import json
import sys
from xml.etree import ElementTree

import pytest

SEARCH = """
description: Products.
inputFields:
  - {name: query, type: string}
  - {name: key, type: string, secret: true, optional: true}
steps:
  - navigate: /search
    query: {q: "${{ input.query }}", key: "${{ input.key }}"}
  - extract: li
    fields:
      name: b
      price: {css: i, type: number}
    as: products
  - return: {products: "${{ products }}"}
"""
ORDER = """
description: Order.
steps:
  - fetch: /orders
    json: {product: tea}
    commit: true
"""
SECRET = "sesame-0123456789"


@pytest.fixture
def checks(otto, web):
    web.page("shop.test/search", "<ul><li><b>Tea</b> <i>4</i><li><b>Pot</b> <i>12</i></ul>")
    otto.write("search.yaml", SEARCH)
    return otto.commands / "shop.test" / "checks"


def by_name(outcome):
    return {check["name"].removeprefix("shop.test/"): check for check in outcome.envelope["value"]["checks"]}


def test_a_check_is_added_judged_and_updated_without_the_site(otto, web, checks):
    assert otto("check", "--add", "shop.test", "search", "query=tea", f"key={SECRET}").value
    assert not any(SECRET in file.read_text() for file in checks.iterdir())
    assert sys.platform == "win32" or (checks / "search.har").stat().st_mode & 0o077 == 0
    assert otto("check", "--add", "shop.test", "search", "query=tea").error["code"] == "file_exists"
    text, result = (checks / "search.yaml").read_text(), (checks / "search.json").read_text()
    (checks / "dearer.json").write_text(result.replace("12", "11"))
    for name, old, new in [
        ("dearer", "search.json", "dearer.json"),
        ("longer", "minRows: 1", "minRows: 3"),
        ("unrecorded", "query: tea", "query: cake"),
        ("misspelt", "result:", "reslt:"),
    ]:
        (checks / f"{name}.yaml").write_text(text.replace(old, new))
    (checks / "refused.yaml").write_text(
        "version: 1\ncommand: search\nrecording: search.har\nerror: missing_command_input"
    )
    web.requests.clear()

    judged = otto.plain("check", "--junit", "junit.xml")
    updated = by_name(otto("check", "shop.test", "--update"))

    assert judged.code == 1
    for words in (
        "products[2].price is 12, not 11",
        "at least 3",
        "q=cake",
        'Did you mean "result"',
        "2 passed, 4 failed",
    ):
        assert words in judged.stdout
    cases = ElementTree.parse(otto.folder / "junit.xml").iter("testcase")
    assert {case.get("name"): [failure.get("type") for failure in case] for case in cases} == {
        "dearer": ["wrong_result"],
        "longer": ["wrong_result"],
        "misspelt": ["invalid_check"],
        "refused": [],
        "search": [],
        "unrecorded": ["unrecorded_request"],
    }
    assert (updated["dearer"]["status"], updated["longer"]["status"]) == ("updated", "failed")
    assert json.loads((checks / "dearer.json").read_text()) == json.loads(result)
    assert not web.requests


def test_live_applies_the_rules_to_the_site_and_never_commits(otto, web, checks):
    otto.write("order.yaml", ORDER)
    head = "version: 1\nrecording: none.har\nresult: none.json\n"
    otto.write("checks/order.yaml", f"{head}command: order")
    for name, rule in {"kept": "required: [price]", "broken": "patterns: {name: ^T}"}.items():
        otto.write(
            f"checks/{name}.yaml",
            f"{head}command: search\ninput: {{query: tea}}\nrules:\n  products:\n    {rule}",
        )

    outcome = otto("check", "--live", "query=pot")

    found = by_name(outcome)
    assert outcome.error["code"] == "checks_failed"
    assert [found[name]["status"] for name in ("kept", "broken", "order")] == ["passed", "failed", "passed"]
    assert "in row 2" in found["broken"]["differences"][0]
    assert {request.query["q"] for request in web.requests_to("shop.test/search")} == {"pot"}
    assert not web.requests_to("*", "POST")


def test_having_no_checks_is_not_a_success(otto):
    assert otto("check").error["code"] == "no_checks"
