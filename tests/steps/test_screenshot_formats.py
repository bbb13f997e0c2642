from pathlib import Path

import pytest


@pytest.mark.parametrize(("name", "start"), [("a.pdf", b"%PDF"), ("a.JPG", b"\xff\xd8"), ("a.webp", b"RIFF")])
def test_a_screenshot_is_in_the_format_that_its_name_says(run, web, name, start):
    web.page("shop.test/", "<h1>Receipt</h1>")
    assert Path(run(f"- screenshot: page\n  to: {name}")).read_bytes().startswith(start)


@pytest.mark.parametrize(("what", "name"), [("h1", "a.pdf"), ("page", "a.gif")])
def test_a_format_that_cannot_be_made_is_refused(run, fails, what, name):
    with fails("invalid_step_value"):
        run(f"- screenshot: {what}\n  to: {name}")
    assert not (run.folder / name).exists()
