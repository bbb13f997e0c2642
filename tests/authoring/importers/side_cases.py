"""Selenium IDE commands, with what @seleniumhq/side-runtime 4.0.13 gives: the variable `out`, or FAILS."""

FAILS = "fails"

PAGE = """<!doctype html><title>Form</title>
<form id=bare action=/sent><input id=a name=a value=one required><input id=b name=b required>
  <textarea id=note name=note>Dear</textarea></form>
<form id=handled onsubmit="event.preventDefault(); document.title = 'Handled'"><input id=c><input id=d></form>
<input id=locked readonly><input id=off disabled><p id=hidden hidden>Hidden</p>
<div id=rich contenteditable>Hi</div>
<p class=row>First</p><p class=row>Second</p><p id=empty></p>
<input class=twin type=hidden value=1><input class=twin value=2>
<select id=size><option value=0>1<option value=1>2<option value=2>Large&nbsp;one</select>
<select id=many multiple><option selected>Red<option selected>Green<option value=b>Blue</select>
<button id=ask onclick="document.title = confirm('Sure?')">Ask</button>
<button id=name onclick="document.title = prompt('Name?')">Name</button>
<button id=drop onclick="setTimeout(() => document.querySelector('#hidden').remove(), 200)">Drop</button>
<a id=away href=/sent target=_blank>Away</a>
<iframe hidden srcdoc="<p>Tracker"></iframe><iframe srcdoc="<p>Framed</p><input readonly>"></iframe>
"""
SENT = "<!doctype html><title>Sent</title><p>Sent</p>"


def value_of(locator):
    return ("storeValue", locator, "out")


def script(code):
    return ("executeScript", f"return {code}", "out")


TITLE = ("storeTitle", "out", "out")
MANY = script("[...many.selectedOptions].map((each) => each.label).join()")
OPENS = {
    "command": "click",
    "target": "id=away",
    "opensWindow": True,
    "windowHandleName": "w",
    "windowTimeout": 9000,
}

CASES = {
    "sendKeys appends": ([("sendKeys", "id=a", "X"), ("sendKeys", "id=a", "Y"), value_of("id=a")], "oneXY"),
    "sendKeys appends in an editor": ([("sendKeys", "id=rich", "!"), ("storeText", "id=rich", "out")], "Hi!"),
    "sendKeys deletes from the end": ([("sendKeys", "id=a", "${KEY_BACK_SPACE}X"), value_of("id=a")], "onX"),
    "type replaces, trims and unescapes": (
        [("type", "id=note", " ${nbsp}a\\nb\\\\ "), value_of("id=note")],
        "\xa0a\nb\\",
    ),
    "submit needs no button": (
        [("submit", "id=bare"), ("assertTitle", "Sent"), script("location.search")],
        "?a=one&b=&note=Dear",
    ),
    "submit takes a field's form": (
        [("submit", "id=c"), ("waitForText", "css=.row", "First"), TITLE],
        "Handled",
    ),
    "a hidden element is present": ([("assertElementNotPresent", "id=hidden")], FAILS),
    "an element is waited for until it has gone": (
        [
            ("click", "id=drop"),
            ("waitForElementNotPresent", "id=hidden", "9000"),
            ("storeElementCount", "id=hidden", "out"),
        ],
        0,
    ),
    "an absent element is not present": ([("assertElementNotPresent", "xpath=//table"), TITLE], "Form"),
    "a read-only field is not editable": ([("assertEditable", "id=locked")], FAILS),
    "a plain field is editable": ([("assertNotEditable", "id=a")], FAILS),
    "editable or not": (
        [
            ("assertEditable", "id=a"),
            ("assertNotEditable", "id=locked"),
            ("waitForElementNotEditable", "id=off", "900"),
            TITLE,
        ],
        "Form",
    ),
    "assertText reads the first match": ([("assertText", "css=.row", "Second")], FAILS),
    "assertText takes no text": (
        [("assertText", "id=empty", ""), ("assertNotText", "css=.row", "Second"), TITLE],
        "Form",
    ),
    "assertNotText needs its element": ([("assertNotText", "id=absent", "First")], FAILS),
    "storeValue reads the first match": ([value_of("css=.twin")], "1"),
    "a value is no label": (
        [("select", "id=size", "value=1"), ("assertSelectedLabel", "id=size", "2"), value_of("id=size")],
        "1",
    ),
    "a label may be mostly equal": (
        [("select", "id=size", "label=mostly-equals:Large one"), value_of("id=size")],
        "2",
    ),
    "addSelection keeps the others": ([("addSelection", "id=many", "value=b"), MANY], "Red,Green,Blue"),
    "removeSelection keeps the others": ([("removeSelection", "id=many", "label=Red"), MANY], "Green"),
    "answerPrompt": ([("click", "id=name"), ("answerPrompt", "Ada"), TITLE], "Ada"),
    "a skipped command": (
        [{"command": "type", "target": "id=a", "value": "X", "skip": True}, value_of("id=a")],
        "one",
    ),
    "a window that is not selected": ([OPENS, TITLE], "Form"),
    "a window that is selected": (
        [OPENS, ("pause", "50"), ("selectWindow", "handle=${w}"), ("storeText", "css=p", "out")],
        "Sent",
    ),
    "hidden frames count": (
        [
            ("selectFrame", "index=1"),
            ("assertNotEditable", "css=input"),
            ("assertElementNotPresent", "id=a"),
            ("storeText", "css=p", "out"),
        ],
        "Framed",
    ),
    "a loop's value is its limit": (
        [script("0"), ("while", "${out} !== 5", "3"), script("${out} + 1"), ("end",)],
        FAILS,
    ),
    "a script is unescaped": (
        [
            ("executeScript", "const digit = /\\\\d/;\\nreturn digit.test('1')", "out"),
            ("assert", "out", "true"),
        ],
        True,
    ),
}


def project(url, commands):
    listed = [
        each
        if isinstance(each, dict)
        else dict(zip(("command", "target", "value"), (*each, "", ""), strict=False))
        for each in (("open", "/"), *commands)
    ]
    return {"url": url, "tests": [{"name": "a", "commands": listed}]}
