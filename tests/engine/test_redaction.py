import pytest

from otto_dsl.browser.redaction import Redactor, scrub_text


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


def test_a_short_number_stays_a_number_and_spares_longer_ones():
    assert Redactor(["1234"]).apply('{"pin": 1234, "id": 51234}') == '{"pin": 909090900001, "id": 51234}'
