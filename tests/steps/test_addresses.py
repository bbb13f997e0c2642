import pytest

from otto_dsl import CommandError


@pytest.mark.parametrize("verb", ["navigate", "fetch"])
@pytest.mark.parametrize(
    "address",
    [
        "https://other.test/",
        "https://notshop.test/",
        "https://shop.test.other.test/",
        "//other.test/",
        "https://shop.test@other.test/",
        "https://other.test\\@shop.test/",
        "https://other.test\\.shop.test/",
        "file:///nothing/here",
        "chrome://version",
        "javascript:alert(1)",
    ],
)
def test_an_input_cannot_lead_off_the_site(run, web, verb, address):
    with pytest.raises(CommandError) as caught:
        run(f"- {verb}: ${{{{ input.address }}}}", address=address)
    assert caught.value.code == "site_mismatch"
    assert {request.host for request in web.requests} <= {"shop.test"}


def test_subdomains_and_listed_hosts_belong_to_the_site(run):
    run.write("site.yaml", "hosts: [partner.test]")
    steps = """
        - navigate: www.shop.test/
        - navigate: https://partner.test/
        - navigate: back
        - return: ${{ page.url }}
    """
    assert run(steps) == "https://www.shop.test/"


def test_the_home_page_is_loaded_only_when_a_step_needs_it(run, web):
    web.page("shop.test/list", "<title>List</title>")
    assert run("- navigate: /list\n- return: ${{ page.title }}") == "List"
    assert not web.requests_to("shop.test/")
    assert run("- return: ${{ page.title }}") == "Home"


def test_an_error_page_is_not_read_as_the_page_asked_for(run, web, fails):
    web.page("shop.test/item", "<title>No such item</title>", 404)
    with pytest.raises(CommandError) as caught:
        run("- navigate: /item\n- return: ${{ page.title }}")
    assert (caught.value.code, caught.value.details["status"]) == ("http_error", 404)
    with fails("no_such_thing"):
        run("- navigate: /item\n  errors: {404: no_such_thing}")
    assert run("- navigate: /item\n  accept: 404\n- return: ${{ page.title }}") == "No such item"
