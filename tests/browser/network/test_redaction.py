import random
import string
from urllib.parse import quote

import pytest

from otto_dsl.browser.network.redaction import Redactor, scrub_address, scrub_text
from otto_dsl.runtime import secrets


def scrub_html(text):
    redactor = Redactor()
    redactor.learn_from_page(text)
    return redactor.apply(text)


@pytest.mark.parametrize(
    "text",
    [
        '<input type=hidden value="s3cr3t" name="authenticity_token">',
        "<input type=password value=s3cr3t>",
        "<meta content='s3cr3t' name='csrf-token'>",
        '<rs-app token="{&quot;token&quot;:&quot;abc-s3cr3t-def&quot;}">',
        '<script>data = "{\\"accessToken\\":\\"abc-s3cr3t-def\\"}"</script>',
        '<a href="/logout?csrf=abc-s3cr3t&amp;next=1">',
        "eyJhbGciOiJub25lIn0.eyJzdWIiOjF9s3cr3t.c2ln",
        "Authorization: Bearer abc-s3cr3t-def",
    ],
)
def test_credentials_in_a_page_are_found(text):
    assert "s3cr3t" not in scrub_html(text)


@pytest.mark.parametrize(
    "text", ["https://me:s3cr3t@shop.test/", "GET /a?api_key=s3cr3t failed", 'sent {"password": "s3cr3t"}']
)
def test_credentials_in_free_text_are_found(text):
    assert "s3cr3t" not in scrub_text(text)


@pytest.mark.parametrize(
    "text",
    [
        '{"author": "ada_lovelace_1815", "nextPageToken": "CAoQAA1234", "session": "Morning keynote"}',
        '<meta name="csrf-param" content="authenticity_token"><input name=q value=teapots>',
        "https://shop.test/?id=0aB1cD2eF3gH4iJ5kL6mN7oP8qR9sT0uV&key=price&code=GB&sort=new",
    ],
)
def test_ordinary_data_is_left_alone(text):
    assert scrub_html(text) == scrub_text(text) == text


def test_a_script_keeps_the_words_that_it_calls_tokens():
    script = "lexer = {token: 'keyword.operator', password: 'Password'}"
    assert scrub_html(script) == script


def test_a_secret_has_one_stand_in_however_it_is_spelt():
    spelt = "a/b &é a%2Fb%20%26%C3%A9 a%2Fb+%26%C3%A9 a\\/b &\\u00e9 a/b &amp;é"
    assert Redactor(["a/b &é"]).apply(spelt).split() == ["REDACTED0001"] * 5


def test_a_short_number_stays_a_number_and_leaves_longer_ones_alone():
    assert Redactor(["1234"]).apply('{"pin": 1234, "id": 51234}') == '{"pin": 909090900001, "id": 51234}'


@pytest.mark.parametrize(
    ("secret", "text", "hidden"),
    [
        ("4000123456785555", "c=4000+1234+5678+5555&n=1", "c=#&n=1"),
        ("4000 1234 5678 5555", '{"c": 4000123456785555}', '{"c": #}'),
        ("4000123456785555", "4000%2D1234%2D5678%2D5555 4000&nbsp;1234\xa05678\\u00a05555", "# #"),
        ("4000123456785555", "a=4000&b=1234&c=5678&d=5555&e=1", "a=#&b=#&c=#&d=#&e=1"),
        ("4000123456785555", '{"a":"40001234","b":"56785555"}', '{"a":"#","b":"#"}'),
        ("4000123456785555", "<b>40001234</b> <b>56785555</b>", "<b>#</b> <b>#</b>"),
        ("de89370400440532013000", "DE89 3704 0044 0532 0130 00", "#"),
        ("5551234567", "phone=%28555%29+123-4567", "phone=%28#"),
        ("12/28", "expiry=12+%2F+28&id=91228", "expiry=#&id=91228"),
    ],
)
def test_a_regrouped_secret_is_hidden_and_its_fields_stay(secret, text, hidden):
    redactor = Redactor([secret])
    assert redactor.apply(text, is_request=True) == hidden.replace("#", redactor.stand_in(secret))


def test_a_short_secret_is_not_looked_for_in_code_or_regrouped_in_a_page():
    redactor = Redactor(["1228"])
    assert redactor.apply("width = 1228", is_code=True) == "width = 1228"
    assert redactor.apply("$12.28") == "$12.28"


def test_data_loses_a_secret_that_is_regrouped_a_number_or_a_key():
    data = {"said": "Card 4000-1234 refused", "card": 40001234, "40001234": 7}
    hidden = {"said": "Card [redacted] refused", "card": "[redacted]", "[redacted]": 7}
    assert secrets.redact(data, ["40001234"]) == hidden


@pytest.mark.parametrize(
    "alphabet",
    [
        string.ascii_letters,
        string.hexdigits[:16],
        string.ascii_uppercase + "234567",
        string.ascii_letters + string.digits + "+/",
    ],
)
def test_random_values_are_found_in_a_path_and_under_any_name(alphabet):
    choices = random.Random(1).choices
    for value in ("".join(choices(alphabet, k=32)) for _ in range(100)):
        assert value not in scrub_text(f'{{"grant": "{value}"}}')
        assert quote(value, "") not in scrub_text(f"https://shop.test/share/{quote(value, '')}/view")


@pytest.mark.parametrize(
    "text",
    [
        "/blog/10-things-that-changed-in-html5-and-css3-2024",
        "/wiki/Donaudampfschifffahrtsgesellschaft",
        "getChatMessagesForRoomV2 XMLHttpRequestEventTarget",
        "INV-2026-000123-EU 2026-01-05T12-30-00 4000123456785555",
        "/assets/index-B7x9kQ2fZw81LpT0.js",
        '{"commit_id": "9fceb02d0ae598e95dc970b74767f19372d61af8"}',
    ],
)
def test_words_numbers_files_and_ids_are_not_taken_for_random_values(text):
    assert scrub_text(text) == text


def test_an_address_that_a_command_is_given_keeps_its_path():
    url = "https://shop.test/rooms/oiyMSyc67iDkPyk2nWDyQBF2/send"
    assert scrub_address(f"{url}?access_token=abcd1234") == f"{url}?access_token=REDACTED0001"
