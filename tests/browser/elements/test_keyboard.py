import pytest

from otto_dsl.browser.elements import keyboard


@pytest.mark.parametrize(
    ("written", "on_mac", "elsewhere"),
    [
        ("Cmd+A", "Meta+a", "Control+a"),
        ("Control+a", "Meta+a", "Control+a"),
        ("ControlOrMeta+Shift+Z", "Meta+Shift+Z", "Control+Shift+Z"),
        ("Meta+Enter", "Meta+Enter", "Control+Enter"),
        ("Control+End", "Control+End", "Control+End"),
        ("Control+Meta+f", "Control+Meta+f", "Control+Meta+f"),
        ("ControlRight+a", "ControlRight+a", "ControlRight+a"),
    ],
)
def test_a_shortcut_follows_the_browsers_system(written, on_mac, elsewhere):
    pressed = [keyboard.for_system(keyboard.codes(written), is_mac) for is_mac in (True, False)]
    assert pressed == [keyboard.codes(on_mac), keyboard.codes(elsewhere)]


@pytest.mark.parametrize("chord", ["Meta+a", "Control+a"])
def test_select_all_works_wherever_it_was_recorded(browser, chord):
    browser.show("<input value=old oninput='out.textContent = this.value'><p id=out></p>")
    browser.press(chord, "input")
    browser.press("x")
    assert browser.text("p") == "x"
