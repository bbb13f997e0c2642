import pytest

from otto_dsl.browser.elements import clipboard
from otto_dsl.core.deadline import Deadline

PAST_THE_CAPTURE = "<script>write = navigator.clipboard.writeText.bind(navigator.clipboard)</script>"


@pytest.fixture
def permit(tab, deadline):
    def permit(state, name="clipboard-read"):
        wanted = {"descriptor": {"name": name}, "state": state, "origin": "https://shop.test"}
        tab.send("permissions.setPermission", wanted, deadline)

    permit("granted", "clipboard-write")
    yield permit
    permit("prompt")


@pytest.mark.parametrize(
    "copying",
    [
        "navigator.clipboard.writeText('the link')",
        "navigator.clipboard.write([new ClipboardItem({'text/plain': 'the link'})])",
        "field.focus(); field.select(); document.execCommand('copy')",
        "addEventListener('copy', (event) => { event.clipboardData.setData('text/plain', 'the link');"
        "event.preventDefault() }); document.execCommand('copy')",
    ],
)
def test_each_way_of_copying_is_caught(tab, show, script, deadline, copying):
    show("<input id=field value='the link'>")
    with clipboard.capture(tab, deadline) as copied:
        script(copying)
        assert copied.text(deadline) == "the link"
    assert "native code" in script("return String(navigator.clipboard.writeText)")


def test_a_copy_that_gets_past_is_read_from_the_real_clipboard(tab, show, script, permit, deadline):
    show(PAST_THE_CAPTURE)
    permit("granted")
    with clipboard.capture(tab, deadline) as copied:
        script("await write('for real')")
        assert copied.text(deadline) == "for real"


@pytest.mark.parametrize(
    ("state", "code"),
    [
        ("prompt", "clipboard_permission_prompt_pending"),
        ("denied", "clipboard_permission_denied"),
        ("granted", "nothing_copied"),
    ],
)
def test_what_the_person_copied_earlier_is_never_the_answer(tab, show, permit, fails, deadline, state, code):
    show()
    permit(state)
    with clipboard.capture(tab, deadline) as copied, fails(code):
        copied.text(Deadline(0.1))
