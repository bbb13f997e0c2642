import pytest

from otto_dsl.core.url_passwords import hide_passwords, shown_address

PASSWORDS = ["hunter2", "hun@ter2", "hun/ter2", "hun#ter2", "hun ter2", "hun%40ter2", "12ter2", "h:un?ter2"]


@pytest.mark.parametrize("password", PASSWORDS)
def test_a_password_is_hidden_whatever_it_holds(password):
    said = hide_passwords({"urls": [f'Could not open "https://ada@work.test:{password}@shop.test/@ada".']})
    assert said == {"urls": ['Could not open "https://ada@work.test:[redacted]@shop.test/@ada".']}
    assert shown_address(f"ada:{password}@shop.test") == "ada:[redacted]@shop.test"


@pytest.mark.parametrize(
    "text",
    [
        "https://shop.test:8443/@ada?mail=ada@work.test",
        "Could not open http://localhost:8000: write to ada@work.test",
        "Could not open https://shop.test: write to ada@work.test",
        "http://[::1]:80/@ada",
        "ssh://git@shop.test/",
        "//ancestor::a[@href]",
        "from:ada@work.test",
    ],
)
def test_other_text_is_left_alone(text):
    assert hide_passwords(text) == text


def test_no_error_warning_log_or_report_has_the_password(otto):
    address = "https://ada:hunter2@shop.test/"
    outcomes = [
        otto.run("- navigate: /\n- navigate: ${{ input.url }}", f"url={address}"),
        otto.run(f"- navigate: /\n- fetch: {address}\n  optional: true\n- navigate: {address}"),
        otto.run("- navigate: ${{ input.url }}", "url=ada:hunter2@shop.test"),
        otto("extract-content", "https://ada:hunter2@shop.test:port/"),
        otto("extract-content", "ada:hunter2@shop.test"),
        otto("create", address, "home"),
    ]
    assert "has a name or a password" in outcomes[0].error["message"]
    assert not any(each.envelope["ok"] or "hunter2" in each.stdout + each.stderr for each in outcomes)
    written = [path for end in ("html", "ndjson") for path in otto.home.rglob(f"*.{end}")]
    assert outcomes[0].error["details"]["report"] in map(str, written)
    assert [path for path in written if b"hunter2" in path.read_bytes()] == []
