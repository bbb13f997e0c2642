import pytest

from otto_dsl.core.errors import CommandError
from otto_dsl.steps.targets import normalise

CARD = """
<div id="before" class="item"></div>
<x-card id="card"><template shadowrootmode="open">
  <section id="section"><x-inner id="inner"><template shadowrootmode="open">
    <button id="deep" class="item">Deep</button>
  </template></x-inner><slot></slot></section>
</template><b id="light" class="item">Light</b></x-card>
<div id="after" class="item"></div>
"""


def test_css_sees_through_open_shadow_roots_across_combinators(browser):
    browser.show(CARD)
    assert browser.ids("button") == ["deep"]
    assert browser.ids("body x-card section button") == ["deep"]
    assert browser.ids("x-card > section > x-inner > .item") == ["deep"]
    assert browser.ids("#before + x-card button") == ["deep"]
    assert browser.ids("x-card:has(x-inner button)") == ["card"]
    assert browser.ids("x-card > button") == []
    assert browser.ids(".item") == ["before", "deep", "light", "after"]
    assert browser.ids("#after, button, #before") == ["before", "deep", "after"]


def test_commas_and_combinators_inside_quotes_and_brackets_are_not_split(browser):
    browser.show(CARD + '<a id="odd" title="a, b > c]" class="1x w-1/2"></a>')
    assert browser.ids('a[title="a, b > c]"]') == ["odd"]
    assert browser.ids(r".\31 x.w-1\/2") == ["odd"]
    assert browser.ids(":is(#before, #after):not(#before + x-card + *)") == ["before"]


def test_css_inside_an_element_stays_inside_unless_it_starts_with_a_sibling(browser):
    browser.show("""<div><table>
      <tr id="row"><td><a id="title"></a></td></tr><tr><td><b id="score"></b></td></tr>
      <tr><td><b></b></td></tr>
    </table></div>""")
    assert browser.ids({"css": "div a", "in": "#row"}) == []
    assert browser.ids({"css": "> td > a", "in": "#row"}) == ["title"]
    assert browser.ids({"css": "+ tr b", "in": "#row"}) == ["score"]
    assert browser.ids({"css": "~ tr b, a", "in": "#row"}) == ["title", "score", None]
    assert browser.ids({"css": ":scope", "in": "#row"}) == ["row"]


def test_a_closed_root_is_entered_when_in_names_its_host(browser):
    browser.show("""<x-outer><template shadowrootmode="closed"><x-safe><template shadowrootmode="closed">
      <button id="secret" onclick="received.push('opened')">Open</button>
      </template></x-safe></template></x-outer>""")
    assert browser.ids("button") == []
    browser.click({"text": "Open", "in": {"css": "x-safe", "in": "x-outer"}})
    assert "opened" in browser.received


def test_text_is_the_whole_text_of_the_smallest_element(browser):
    browser.show("""
      <div><button id="save">  Save\n now&nbsp;</button></div><p id="longer">Save now or later</p>
      <p id="split">Add <i hidden>it</i> to <b>basket</b></p><input id="field" value="Typed">
      <a id="shouting" style="text-transform: uppercase">Sign in</a><script>"Save now"</script>""")
    assert browser.ids({"text": "Save now"}) == ["save"]
    assert browser.ids({"text": "save now"}) == []
    assert browser.ids({"contains": "Save now"}) == ["save", "longer"]
    assert browser.ids({"text": ["Nope", "Add to basket", "Typed"]}) == ["split", "field"]
    assert browser.ids({"text": "Sign in"}) == browser.ids({"text": "SIGN IN"}) == ["shouting"]


def test_matches_is_a_pattern_in_any_letter_case(browser):
    browser.show('<ul><li id="a"><b>u/Ada</b> 12 karma<li id="b">u/ada_lovelace</ul>')
    assert browser.ids({"css": "li", "matches": "^(u/)?ada( |$)"}) == ["a"]
    assert browser.ids({"matches": "_love"}) == ["b"]


def test_text_is_found_through_slots(browser):
    browser.show("""<x-button><template shadowrootmode="open">
      <button id="real">Pay <slot></slot></button></template>12 euros</x-button>""")
    assert browser.ids({"text": "Pay 12 euros"}) == ["real"]
    browser.click({"role": "button", "name": "Pay 12 euros"})
    assert browser.received == ["click:real"]


def test_a_control_is_found_by_its_role_name_label_placeholder_or_test_id(browser):
    browser.show("""
      <a id="home" href="/"><img alt="Home"></a><div id="close" role="button" aria-label="Close">x</div>
      <input id="send" type="submit" value="Send"><h2 id="title">Send</h2>
      <label for="email">Email <span>*</span></label><input id="email" placeholder="you@example.com">
      <label>Size: <select id="size"><option>Small</select></label>
      <span id="l">Notes</span><textarea id="notes" aria-labelledby="l" data-testid="notes"></textarea>""")
    assert browser.ids({"role": "link", "name": "Home"}) == ["home"]
    assert browser.ids({"role": "button"}) == ["close", "send"]
    assert browser.ids({"role": "heading", "name": "Send"}) == ["title"]
    assert browser.ids({"label": "Email"}) == browser.ids({"placeholder": "you@example.com"}) == ["email"]
    assert browser.ids({"label": "Size"}) == ["size"]
    assert browser.ids({"role": "textbox", "name": "Notes"}) == browser.ids({"testId": "notes"}) == ["notes"]


def test_in_has_has_not_nth_and_xpath_narrow(browser):
    browser.show("""<ul><li id="a" hidden>Old</li><li id="b">Tea <b>Ad</b></li>
      <li id="c">Pot <button id="buy">Buy</button></li><li id="d">Cup</li></ul>""")
    assert browser.ids({"css": "li", "has": {"text": "Ad"}}) == ["b"]
    assert browser.ids({"css": "li", "hasNot": "b, button"}) == ["a", "d"]
    assert browser.ids({"css": "li", "nth": 1}) == ["b"]
    assert browser.ids({"css": "li", "nth": -1}) == ["d"]
    assert browser.ids({"css": "li", "nth": 4}) == []
    assert browser.ids({"text": "Buy", "in": {"css": "li", "contains": "Pot"}}) == ["buy"]
    assert browser.ids({"xpath": "//li[b]"}) == ["b"]
    assert browser.ids({"xpath": "//*", "in": "#c"}) == ["buy"]
    assert browser.ids({"css": "button", "in": browser.all("#c")[0]}) == ["buy"]


def test_any_of_prefers_the_first_alternative_that_is_visible(browser):
    browser.show('<p id="old">Old</p><p id="new">New</p><p id="hidden" hidden>Hidden</p>')
    assert browser.ids({"anyOf": ["#absent", "#hidden", {"text": "New"}, "#old"]}) == ["new"]


def test_a_saved_element_is_never_found_in_another_document(browser):
    browser.show("<button>One</button>")
    [saved] = browser.all("button")
    browser.show("<button>Two</button>")
    browser.all("button")
    assert "no longer on the page" in browser.failure(browser.click, saved).message


def test_a_saved_element_tells_what_it_holds_but_never_a_password(browser):
    browser.show(
        '<input id="q" value="tea"><input type="password" value="hunter2">'
        '<input autocomplete="current-password" value="hunter2">'
    )
    field, *passwords = browser.all("input")
    attributes = {"id": "q", "value": "tea"}
    shown = {"tag": "input", "text": "tea", "value": "tea", "checked": None, "visible": True}
    assert field == shown | {"attributes": attributes}
    assert "hunter2" not in str(passwords)


def test_bad_selectors_are_named(browser):
    browser.show("")
    assert browser.failure(browser.all, "a[").code == "invalid_selector"
    assert browser.failure(browser.all, {"xpath": "//a["}).code == "invalid_selector"


@pytest.mark.parametrize(
    "target",
    [{}, "", 3, {"txet": "a"}, {"css": "a", "nth": 0}, {"css": "a", "text": None}, {"contains": " "}],
)
def test_a_computed_target_that_would_match_too_much_is_refused(target):
    with pytest.raises(CommandError) as caught:
        normalise(target)
    assert caught.value.code == "invalid_step_value"


def test_a_field_with_no_label_goes_by_the_words_beside_it(browser):
    browser.show("""<form>Name: <input id="name"><br>Email: <input id="mail"> <input id="nameless">
      <table><tr><td>Town *<td><input id="town"></table><input type="checkbox" id="gift"> Gift wrap
      <p><input id="find" placeholder="Find"><p>Note <input><label>Note <input id="note"></label></form>""")
    labels = ["Name", "Email", "Town", "Gift wrap", "Find", "Note"]
    found = [browser.ids({"label": label}) for label in labels]
    assert found == [["name"], ["mail"], ["town"], ["gift"], ["find"], ["note"]]


def test_typed_quotes_find_printed_ones(browser):
    browser.show('<button id="b">I\u2019m in\u2026</button>')
    assert browser.ids({"text": "I'm in..."}) == browser.ids({"role": "button", "name": "I'm in..."}) == ["b"]


def test_fields_named_like_properties_do_not_confuse_their_form(browser):
    names = ["parentNode", "parentElement", "children", "id", "labels"]
    browser.show(f"<form>{''.join(f'<input name={name}>' for name in names)}<b id='b'>Go</b></form>")
    assert browser.ids({"css": "> b", "in": "form"}) == ["b"]
    browser.click({"text": "Go"})
    assert browser.call("inspect.interactiveElements")["total"] == len(names)
