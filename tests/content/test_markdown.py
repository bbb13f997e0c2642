import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from otto_dsl.content.convert import to_markdown, to_text

CASES = {
    "headings without their permalinks": ('<h2><b>Use</b> <a href="#use">¶</a></h2>', "## Use"),
    "absolute links": ('<a href="b c?x=(1)">B</a>', "[B](https://a.test/docs/b%20c?x=(1))"),
    "no script links": ('<a href="javascript:go()">Go</a>', "Go"),
    "an icon link by its label": ('<a href="/c" aria-label="Cart"><svg/></a>', "[Cart](https://a.test/c)"),
    "a card that is one link": (
        '<a href="/p"><div><h3>Fern</h3><div>£4</div></div></a>',
        "### [Fern](https://a.test/p)\n\n£4",
    ),
    "nested and numbered lists": (
        '<ol start="9"><li>a<ul><li>b</li></ul></li><li><p>c</p><p>d</p></li></ol>',
        "9. a\n   - b\n10. c\n\n    d",
    ),
    "task lists": ('<ul><li><input type="checkbox" checked>done</li></ul>', "- [x] done"),
    "emphasis with its spaces outside": ("a<b> b </b><i>c</i><em>d</em>", "a **b** *cd*"),
    "quotations": ("<blockquote><p>a</p><p>b</p></blockquote>", "> a\n>\n> b"),
    "code with its language and spacing": (
        '<pre><code class="language-py">if a:\n    b("```")\n</code><button>Copy</button></pre>',
        '````py\nif a:\n    b("```")\n````',
    ),
    "code whose lines are tags": (
        '<pre><div><span class="line-number">1</span>a</div><div>  b<br></div><div>c</div></pre>',
        "```\na\n  b\nc\n```",
    ),
    "code beside a column of numbers": (
        '<table><tr><td class="linenos"><pre>1\n2</pre></td><td><pre>a\nb</pre></td></tr></table>',
        "```\na\nb\n```",
    ),
    "tables with bars and line breaks in their cells": (
        "<table><tr><th>S</th><th>L</th></tr><tr><td>1|2</td><td>a<br>b</td></tr></table>",
        "| S | L |\n| --- | --- |\n| 1\\|2 | a<br>b |",
    ),
    "tables made of roles": (
        '<div role="table"><div role="row"><i role="columnheader">A</i><i role="columnheader">B</i></div>'
        '<div role="row"><i role="cell">1</i><i role="cell">2</i></div></div>',
        "| A | B |\n| --- | --- |\n| 1 | 2 |",
    ),
    "a layout table as text": ("<table><tr><td>a</td><td>b</td></tr></table>", "a b"),
    "formulas and powers": ('<math alttext="x^2"><mi>x</mi></math> 10<sup>3</sup>', "$x^2$ 10^3"),
    "lazy pictures": (
        '<img alt="Fern" src="data:image/gif;base64,AA" data-src="/f.png">',
        "![Fern](https://a.test/f.png)",
    ),
    "nothing hidden": ('a<p hidden>b</p><p style="display: none">c</p><script>d</script>', "a"),
    "names with underscores as they are": ("snake_case_name", "snake_case_name"),
    "nothing": ("", ""),
}


@pytest.mark.parametrize(("html", "markdown"), CASES.values(), ids=CASES)
def test_markdown_has(html, markdown):
    assert to_markdown(html, "https://a.test/docs/") == markdown


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text("ab1 .#*_`[]()<>&;!\\-+=~:", min_size=1, max_size=12))
def test_a_pages_text_is_still_that_text_once_the_markdown_is_rendered(text):
    markdown = to_markdown(f"<p>{text.replace('&', '&amp;').replace('<', '&lt;')}</p>")
    assert to_text(MarkdownIt().render(markdown)) == " ".join(text.split())


def test_text_keeps_lines_paragraphs_and_cells():
    html = "<p>a <b>b</b><br>c</p><ul><li>d</li><li>e</li></ul><table><tr><td>1</td><td>2</td></tr></table>"
    assert to_text(html) == "a b\nc\n\nd\ne\n\n1\t2"


@pytest.mark.parametrize("tag", ["div", "blockquote", "b", "li"])
def test_very_deep_nesting_loses_no_text(tag):
    assert "deep" in to_markdown(f"<{tag}><span>" * 900 + "deep", distil=True)


def test_characters_that_xml_cannot_hold_are_dropped():
    assert to_markdown("<p>a\x00\x1b<script></script>&#27;&#xfdd3;b\ud83d<i hidden></i>c</p>") == "abc"
