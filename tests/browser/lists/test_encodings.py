import pytest

JAPANESE = "入札のお知らせ"
STEPS = "- fetch: /notice\n  as: html\n- extract: h1\n  from: ${{ html }}\n  one: true"
OLD_STYLE = '<meta http-equiv="Content-Type" content="text/html; charset=euc-jp">'


@pytest.mark.parametrize(
    ("head", "text", "encoding", "kind"),
    [
        ("<!-- <meta charset=koi8-r> --><meta charset=shift_jis>", JAPANESE, "shift_jis", "text/html"),
        (OLD_STYLE, JAPANESE, "euc-jp", "text/html"),
        ("<meta charset=shift_jis>", JAPANESE, "utf-8", "text/html; charset=utf-8"),
        ("<meta charset=shift_jis>", JAPANESE, "utf-8-sig", "text/html"),
        ("<meta charset=utf-16>", JAPANESE, "utf-8", "text/html"),
        ("", JAPANESE, "utf-8", "text/html"),
        ("", "Café crème", "cp1252", "text/html"),
    ],
)
def test_fetch_decodes_as_the_browser_would(run, web, head, text, encoding, kind):
    web.page(
        "https://shop.test/notice", f"{head}<h1>{text}</h1>".encode(encoding), headers={"content-type": kind}
    )
    assert run(STEPS) == text


def test_a_replay_decodes_as_the_recorded_run_did(run, web, tmp_path):
    body = f"<meta charset=shift_jis><h1>{JAPANESE}</h1>".encode("shift_jis")
    web.page("https://shop.test/notice", body, headers={"content-type": "text/html"})
    assert run.options(record=tmp_path / "a.har")(STEPS) == JAPANESE
    assert run.options(replay=tmp_path / "a.har")(STEPS) == JAPANESE
