from otto_dsl.browser.elements import frames, inspection
from otto_dsl.browser.elements.page import Page
from otto_dsl.browser.elements.targets import show


def test_inspect_lists_what_is_in_frames_with_targets_that_reach_it(tab, web, deadline):
    web.page(
        "https://pay.test/",
        "<button>Pay</button><iframe name=card srcdoc='<input placeholder=Number>'></iframe>",
    )
    html = "<a href=/>Home</a><iframe id=payment src=https://pay.test/></iframe><iframe hidden src=https://pay.test/></iframe>"
    tab.navigate(web.page("https://shop.test/", html), deadline)
    found = inspection.inspect(frames.enter(tab, {}, deadline), 200)
    targets = [each["target"] for each in found["elements"]]
    assert [each["tag"] for each in found["elements"]] == ["a", "button", "input"]
    assert show(targets[1]) == '{role: button, name: Pay, frame: "#payment"}'
    assert [Page(tab).query(each, deadline)["tag"] for each in targets] == ["a", "button", "input"]
    assert inspection.inspect(frames.enter(tab, {}, deadline), 2) == {
        "elements": found["elements"][:2],
        "total": 3,
    }
