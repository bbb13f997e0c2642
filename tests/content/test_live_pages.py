import parsel
import pytest

from otto_dsl.actions.content import read
from otto_dsl.content.convert import to_markdown, to_text
from otto_dsl.core.errors import CommandError

COMPONENT = """<x-card id="card"><b slot="name">Fern</b><i slot="nowhere">unshown</i></x-card><script>
    card.attachShadow({mode: "open"}).innerHTML =
        `<h2 class="name"><slot name="name"></slot></h2><a href="buy">Buy</a>`
    </script>"""


@pytest.fixture
def content_of(web, tab, deadline):
    def content_of(html, format="markdown", selector=None):
        tab.navigate(web.page("https://shop.test/a/", f"<!doctype html>{html}"), deadline)
        tab.reaction.settle(deadline)
        return read(tab, format, selector, deadline)

    return content_of


def test_markdown_shows_shadow_roots_with_their_slots_filled(content_of):
    assert content_of(COMPONENT) == "## Fern\n\n[Buy](https://shop.test/a/buy)"


@pytest.mark.parametrize("format", ["markdown", "distilled_html"])
def test_links_do_not_get_the_password_of_the_pages_address(web, tab, deadline, format):
    web.page("https://shop.test/", "<p>Ferns are <a href=/buy>here</a>.")
    tab.navigate("https://ada:hunter2@shop.test/", deadline)
    assert "https://shop.test/buy" in read(tab, format, None, deadline)


def test_a_selector_reaches_into_a_shadow_root(content_of):
    assert content_of(COMPONENT, "text", "#card .name") == "Fern"


def test_a_selector_that_matches_nothing_is_an_error(content_of):
    with pytest.raises(CommandError, match=r"\.absent"):
        content_of("<p>a</p>", "raw_html", ".absent")


def test_styles_decide_what_is_shown_and_where_lines_end(content_of):
    html = """<style>.gone { display: none } .line { display: block } .row { display: flex }</style>
        <p class="gone">menu</p><span class="line">a</span><span class="line">b</span>
        <p class="row"><span>c</span><span>d</span></p><p style="white-space: pre-wrap">e\nf</p>
        <div role="tabpanel" class="gone">other tab</div>"""
    assert content_of(html) == "a\nb\n\nc d\n\ne\nf\n\nother tab"


def test_choices_buttons_and_drawn_ratings_are_read(content_of):
    html = """<select><option>S<option selected>M</select><input type="submit" value="Buy">
        <svg role="img" aria-label="4 of 5 stars"></svg><svg role="img" aria-label="Arrow"></svg>"""
    assert content_of(html) == "M Buy 4 of 5 stars"


@pytest.mark.parametrize(
    "html", ['<frameset cols="*"><frame src="/left"></frameset>', '<iframe src="/left">']
)
def test_frames_are_waited_for_and_read_in_place(otto, web, html):
    def slow(request):
        web.pause(0.3)
        return "<p>left"

    web.route("https://shop.test/left", slow)
    url = web.page("https://shop.test/", f"<!doctype html>{html}")
    assert otto("extract-content", url).value["content"] == "left"


def test_a_feed_is_given_as_it_is_written(web, tab, deadline):
    feed = "<rss><title>A &amp; B</title></rss>"
    tab.navigate(web.page("https://shop.test/feed", feed, headers={"content-type": "text/xml"}), deadline)
    assert read(tab, "text", None, deadline) == feed


def test_a_page_that_is_wholly_hidden_is_read_all_the_same(content_of):
    assert content_of('<body style="display: none"><p>early</p>') == "early"


def test_a_section_that_waits_to_be_revealed_is_read_but_a_closed_menu_is_not(content_of):
    html = """<p>top</p><div style="visibility: hidden; height: 400px"><p>results</p></div>
        <div style="visibility: hidden; height: 400px; position: fixed">menu</div>"""
    assert content_of(html) == "top\n\nresults"


def test_clean_html_keeps_what_selectors_need_and_no_code_or_secret(content_of):
    form = """<style>p {}</style><p id="a" data-testid="t" aria-label="l" style="top: 0" onclick="go()">a</p>
        <a href=" JavaScript:go()">b</a><input type="hidden" name="csrf" value="s3cret">
        <input type="password" value="s3cret"><svg class="icon"><path d="M0 0"/></svg>"""
    html = content_of(COMPONENT + form, "clean_html")
    page = parsel.Selector(html)
    assert page.css("p").attrib == {"id": "a", "data-testid": "t", "aria-label": "l"}
    assert page.css("#card > template[shadowrootmode] > h2.name")
    assert page.css("svg.icon")
    assert not any(word in html.lower() for word in ("script", "<style", "s3cret", "<path"))


def test_html_works_under_trusted_types(web, tab, deadline):
    policy = {"content-security-policy": "default-src 'none'; require-trusted-types-for 'script'"}
    tab.navigate(
        web.page("https://shop.test/", "<table><tr id=r><td>1</td></tr></table>", headers=policy), deadline
    )
    assert read(tab, "clean_html", "#r", deadline) == '<tr id="r"><td>1</td></tr>'


SPANS = """<table><thead><tr><th rowspan=2>Plant<th colspan=2>Price<tr><th>S<th>L
    <tbody><tr><td rowspan=0>Fern<td>1<td>2<tr><td>3<td>4<tbody><tr><td rowspan=9>Ivy<td colspan=2>5
    <tbody><tr><td>Moss<td>6<td>7</table>"""
GRID = """| Plant | Price S | Price L |
| --- | --- | --- |
| Fern | 1 | 2 |
| Fern | 3 | 4 |
| Ivy | 5 |  |
| Moss | 6 | 7 |"""


@pytest.mark.parametrize(
    "around",
    ["{}", "<div role=tabpanel hidden>{}</div>", "<details>{}</details>", "<iframe srcdoc='{}'></iframe>"],
)
def test_cells_with_spans_stand_under_their_headers(content_of, around):
    assert content_of(f"<p>Prices</p>{around.format(SPANS)}", selector="body") == f"Prices\n\n{GRID}"


@pytest.mark.parametrize("name", ["markdown", "text"])
def test_the_filters_fill_the_slots_of_nested_shadow_roots(run, name):
    html = (
        '<x-a><template shadowrootmode="open"><x-b><template shadowrootmode="open">(<slot name="in"></slot>)'
        '<slot></slot></template><slot slot="in"></slot></x-b></template>given<i slot="none">no</i></x-a>'
    )
    assert run(f"- return: ${{{{ input.html | {name} }}}}", html=html) == "(given)"


@pytest.mark.parametrize(
    "head",
    ["<thead><tr><td>A<td>B<tbody>", "<tr><th>A<th>B", "<tr><td><th>B", "<tr><th>A<th>B<tr><th>C<th>D"],
)
def test_python_finds_the_same_header_rows_as_the_page(run, head):
    html = f"<table>{head}<tr><th>1<td>2<tr><th>3<td>4</table>"
    rows = run("- extract: table\n  from: ${{ input.html }}", html=html)
    header, _, *body = to_markdown(html).split("\n")
    assert header.split("|")[2].strip() == list(rows[0])[1]
    assert len(body) == len(rows) == 2


def test_python_gives_the_same_text_as_the_page(run):
    html = "<main><p>One  <b>two</b><br>three</p><ul><li>a<li hidden>b<li>c</ul><pre>x  y</pre></main>"
    (shown,) = run("- extract: main\n  from: ${{ input.html }}", html=html)
    assert list(filter(None, to_text(html).split("\n"))) == list(filter(None, shown.split("\n")))


def test_the_markdown_filter_places_such_cells_too(run):
    assert run("- return: ${{ input.html | markdown }}", html=SPANS) == GRID


@pytest.mark.parametrize("link", [">Weiter", ">Next »", ">Page suivante", " aria-label='Nächste Seite'>›"])
def test_a_list_keeps_its_link_to_the_next_page(content_of, link):
    entries = "".join(f"<div><h2><a href=/{n}>Fern number {n}</a></h2><p>In stock</div>" for n in range(12))
    markdown = content_of(f"<nav><a href=/about>About</a></nav>{entries}<nav><a href='?p=2'{link}</a></nav>")
    assert "(https://shop.test/a/?p=2)" in markdown
    assert "About" not in markdown


def test_a_frame_that_is_written_in_the_page_is_waited_for(otto, web):
    web.route("*/slow.js", lambda request: web.pause(0.5) or "")
    url = web.page(
        "https://shop.test/", "<p>Prices</p><iframe srcdoc='<script src=/slow.js></script>Fern'></iframe>"
    )
    assert "Fern" in otto("extract-content", url, "--format", "text").value["text"]
