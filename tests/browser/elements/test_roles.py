"""Roles and names, against those that Chromium computes for its own accessibility tree."""

import pytest

from otto_dsl.browser.bidi import cdp
from otto_dsl.language.model.aria_roles import ROLES

# Chromium's own words for some roles.
ALIASES = {"image": "img", "MathMLMath": "math", "DisclosureTriangle": "button"}
PICTURE = "src=\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>\" width=9 height=9"

ELEMENTS = f"""
<header id>Top</header><nav id><a id href=/>Home</a></nav><search id>Find</search><aside id>Side</aside>
<main id><article id><h2 id>Title</h2><p id><strong id>a</strong><em id>b</em><code id>c</code>
<time id>d</time><del id>e</del><s id>e</s>
<ins id>f</ins><mark id>g</mark><sub id>h</sub><sup id>i</sup><dfn id>j</dfn></p></article>
<blockquote id>Said</blockquote><math id><mi>x</mi></math><hr id><address id>Here</address>
<ul id><li id>One</ul><dl><dt id>Term<dd id>Meaning</dl><section id aria-label=Part>Text</section>
<figure id><img id alt=Fern {PICTURE}></figure><svg id width=9 height=9><title>Star</title></svg>
<table id><caption id>Stock</caption><thead id><tr><th id>Plant<th id>Left
<tbody><tr><th id>Fern<td id>3</table>
<table id role=grid><tr><td id>Cell</table><details id><summary id>More</summary></details>
<form id aria-label=Order><fieldset id><legend>Size</legend><input id type=radio><input id type=checkbox>
<input id type=range><input id type=number><input id type=search><input id><textarea id></textarea>
<input id list=a><datalist id=a></datalist><select id><option>A</select>
<select id multiple><optgroup id label=Ferns><option id>B</select><input id type=submit><input id type=reset>
<output id>1</output><progress id></progress><meter id></meter></fieldset></form>
<dialog id open>Hello</dialog>
<div id title=Box>Box</div><div id role="unknown button">Second</div><button id role=none>Still</button>
<a id href=/ role=text>Invalid</a><div id role=image aria-label=Drawn>x</div></main><footer id>End</footer>"""

NAMES = f"""
<style>.new::before {{ content: "New: " }} .star::after {{ content: "★" / "favourite" }}</style>
<button id><b>Sa</b>ve <span hidden>not</span><span aria-hidden=true>this</span></button>
<button id><div>Two</div><div>lines</div></button><button id title=Hint></button>
<button id class=new>Order</button><button id class=star>Add</button>
<button id>Shown<span style="visibility: hidden">unseen</span></button>
<a id href=/><img alt=Logo {PICTURE}>Home</a><a id href=/><img title=Titled {PICTURE}></a>
<a id href=/><svg width=9 height=9><title>Icon</title></svg></a><a id href=/ aria-label=Other>Text</a>
<span id=first hidden>Delete</span><span id=second>file</span>
<button id aria-labelledby="first second">x</button>
<label>Wrapped <input id></label><label for=two>One</label><label for=two>Two</label><input id=two>
<label><input id type=checkbox> Repeat <input value=3> times <select><option>daily</select></label>
<input id placeholder=Search><input id title=Tip placeholder=Hint><input id type=button value=Go>
<input id type=image alt=Send {PICTURE}><h1 id>Big <small>title</small><br>below</h1>"""


def computed(browser, html):
    """Shows the HTML, and gives Chromium's role and name for each element that has an id."""
    browser.show(html)
    browser.script("document.querySelectorAll('[id=\"\"]').forEach((each, at) => each.id = `e${at}`)")

    def send(method, **params):
        return cdp.send(browser.tab.window, method, params, browser.deadline)

    def elements(node):
        attributes = node.get("attributes", [])
        if "id" in attributes[::2]:
            yield node["backendNodeId"], attributes[2 * attributes[::2].index("id") + 1]
        for child in node.get("children", ()):
            yield from elements(child)

    ids = dict(elements(send("DOM.getDocument", depth=-1)["root"]))
    found = {}
    for node in send("Accessibility.getFullAXTree")["nodes"]:
        if not node["ignored"] and node.get("backendDOMNodeId") in ids:
            role = node["role"]["value"]
            found[ids[node["backendDOMNodeId"]]] = (ALIASES.get(role, role), node["name"]["value"].strip())
    return found


def unmatched(browser, found):
    return [
        (role, name)
        for id, (role, name) in found.items()
        if browser.ids({"css": f"#{id}", "role": role} | ({"name": name} if name else {})) != [id]
    ]


@pytest.mark.parametrize(("html", "count"), [(ELEMENTS, 65), (NAMES, 19)], ids=["roles", "names"])
def test_an_element_is_found_by_the_role_and_name_that_chromium_gives_it(browser, html, count):
    found = computed(browser, html)
    assert len(found) >= count
    assert unmatched(browser, found) == []


def test_a_role_finds_no_element_that_chromium_gives_another(browser):
    found = computed(browser, ELEMENTS)
    for role in {role for role, _ in found.values()}:
        roles = {found[id][0] for id in browser.ids({"role": role}) if id in found}
        assert roles == ({"cell", "gridcell"} if role == "cell" else {role})


def test_every_role_that_lints_can_be_stated(browser):
    browser.show("".join(f"<span id={role} role={role}>x</span>" for role in ROLES))
    assert [role for role in ROLES if role not in browser.ids({"role": role})] == []


def test_a_name_need_not_have_what_a_style_adds(browser):
    browser.show("<style>a::after { content: ' →' }</style><a id=on href=/>Next</a>")
    assert [browser.ids({"role": "link", "name": name}) for name in ("Next", "Next →")] == [["on"], ["on"]]
