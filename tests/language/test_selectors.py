import pytest

from otto_dsl.language.compiler import css

VALID = r"""
li:has(> a[href], + p):not(.a, .b .c)
:is(h1, h2) > :where(a,b)
:scope > td:nth-child(2n + 1 of .a, .b)
[a=b i], [ a ~= "x y" ], [data-x|='é' I], [a$=b]
shreddit-composer div
*|a, svg foreignObject, *
.md\:flex #\31 23 .日本
input:not(:checked):read-only:dir(ltr):lang(en)
my-tag:state(on):defined, :host(.a), :popover-open
a~b+i>u
TR.Row > TD
""".strip().split("\n")
INVALID = """
a:has(b:has(i))
a,
a >> b
.1a
[a=1]
[a=b c]
[]
a:nth-child()
a:nth-of-type(2 of b)
a:not()
a:visible
a:hover()
a{}
a)
a*
[href]a
> a
a:
""".strip().split("\n")


def test_lint_and_chromium_agree_on_what_is_css(tab, deadline):
    attempt = "try { document.querySelector(css); return true } catch { return false }"
    check = f"return args.map((css) => {{ {attempt} }})"
    browser = dict(zip(VALID + INVALID, tab.run_script(check, VALID + INVALID, deadline), strict=True))
    assert browser == {selector: selector in VALID for selector in browser}
    assert browser == {selector: css.fault_in(selector) is None for selector in browser}


def test_css_is_not_taken_for_words():
    assert [
        selector for selector in [*VALID, "nav a", "h3, h4", "+ tr .score"] if css.is_words(selector)
    ] == []


@pytest.mark.parametrize(
    "words", ["Sign in", "Menu", "OK", "log out", "Amazon.com", "Sign-in", "次へ", "Page 2", "Total: 5"]
)
def test_words_are_not_taken_for_css(words):
    assert css.is_words(words)


def test_a_selector_inside_something_may_start_with_a_combinator(load):
    steps = load(
        "- extract: tr\n  fields: {a: + tr .score, b: {anyOf: ['> a']}}\n- click: {css: '> a', in: nav}"
    ).steps
    assert steps[0].options["fields"] == {"a": "+ tr .score", "b": {"anyOf": ["> a"]}}
