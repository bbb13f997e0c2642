import pytest

from benchmarks.content import f1_on_articles, ottos_text, trafilaturas_text
from otto_dsl.content.convert import distilled_html, to_markdown
from tests.support.corpus import read_capture

URL = "https://news.test/story"
PROSE = "".join(
    f"<p>Ferns of kind {number} grow best in shade, and want soil that never quite dries out in summer.</p>"
    for number in range(8)
)
SAYS_ARTICLE = '<meta property="og:type" content="article">'
CARDS = "".join(
    f'<div class="card"><h3><a href="/p/{number}">Fern number {number}</a></h3>'
    f"<p>A hardy plant of sort {number} that is happy in shade and will come back year after year.</p></div>"
    for number in range(20)
)


def page(content, head=""):
    return f"""<html><head><title>Ferns | Garden</title>{head}</head><body>
        <header><a href="/">Garden</a></header><nav><a href="/shop">Shop</a></nav>
        <div class="cookie-banner">We use cookies.</div><div>{content}</div>
        <footer>All rights reserved.</footer></body></html>"""


ARTICLE = f"""<article><h1>Ferns</h1>
    <div class="share-bar"><a href="https://s.test/">Share this</a></div>{PROSE}
    <h2>Water</h2><ul><li><a href="/rain">Rain</a></li><li>Tap</li></ul><pre>water(2)</pre>
    <table><tr><th>Day</th><th>Litres</th></tr><tr><td>Mon</td><td>2</td></tr></table>
    <p>Ask <span class="author">Ada</span> for more.</p>
    <div class="related-posts"><h2>Also read</h2><a href="/moss">Moss</a></div></article>"""


@pytest.mark.parametrize("head", [SAYS_ARTICLE, ""])
def test_an_article_keeps_its_structure_and_loses_its_surroundings(head):
    markdown = to_markdown(page(ARTICLE, head), URL, distil=True)
    assert markdown.startswith("# Ferns\n\nFerns of kind 0")
    assert markdown.endswith(
        "## Water\n\n- [Rain](https://news.test/rain)\n- Tap\n\n```\nwater(2)\n```\n\n"
        "| Day | Litres |\n| --- | --- |\n| Mon | 2 |\n\nAsk Ada for more."
    )


def test_distilled_html_is_the_same_content_in_bare_tags():
    html = distilled_html(page(ARTICLE), URL)
    assert to_markdown(html) == to_markdown(page(ARTICLE), URL, distil=True)
    assert "class=" not in html


@pytest.mark.parametrize("head", [SAYS_ARTICLE, ""])
def test_a_list_under_an_introduction_keeps_every_entry_and_the_way_onward(head):
    onward = '<nav class="pagination"><a href="?page=2">Next</a></nav>'
    markdown = to_markdown(
        page(f"<div>{PROSE[:420]}</div><div>{CARDS}</div>{onward}", head), URL, distil=True
    )
    assert all(f"(https://news.test/p/{number})" in markdown for number in range(20))
    assert "?page=2" in markdown
    assert not any(frame in markdown for frame in ("Shop", "cookies", "rights"))


def test_a_product_keeps_its_price_beside_a_long_description():
    markdown = to_markdown(page(f"<h1>Ferns</h1><div>£4.50</div><div>{PROSE}</div>"), URL, distil=True)
    assert "£4.50" in markdown


def test_a_page_with_no_wrapper_keeps_what_stands_beside_its_prose():
    markdown = to_markdown(f"<header>Garden</header><h1>Ferns</h1><b>£4.50</b><div>{PROSE}</div>", URL, True)
    assert markdown.startswith("# Ferns\n\n**£4.50**\n\nFerns of kind 0")


def test_a_table_that_holds_all_the_prose_stays_a_table():
    rows = PROSE.replace("<p>", "<tr><td>Fern<td>").replace("</p>", "")
    table = f"<table><thead><tr><th>Plant<th>Care</thead><tbody>{rows}</tbody></table>"
    assert "| Plant | Care |\n| --- | --- |\n| Fern | Ferns of kind 0" in to_markdown(page(table), URL, True)


def test_a_section_of_a_manual_may_be_about_anything():
    section = (
        '<div class="section" id="s-comments"><h2><a class="toc-backref" href="#top">Comments</a></h2>Use #.'
    )
    markdown = to_markdown(page(f"<h1>Ferns</h1>{PROSE}{section}</div>"), URL, distil=True)
    assert markdown.endswith("## Comments\n\nUse #.")


def test_a_short_article_in_japanese_is_an_article():
    prose = "<p>シダは日陰でよく育ち、夏でも完全には乾かない土を好みます。</p>" * 4
    markdown = to_markdown(page(f"<div>{prose}</div>", SAYS_ARTICLE) + "<div>広告</div>", URL, distil=True)
    assert markdown.endswith("好みます。")


def test_a_list_loses_menus_that_are_only_named_so_but_not_the_like_parts_of_its_entries():
    links = '<a href="/a">Reply</a> <a href="/b">Save</a> <a href="/c">Hide</a>'
    cards = CARDS.replace("</p>", f'</p><div class="card-footer">{links}</div>')
    menu = f'<div id="topNav">{links.replace("Reply", "Offers")}</div>'
    share = '<a href="https://s.test/?u=https%3A%2F%2Fnews.test%2Fstory">Tell a friend</a>'
    markdown = to_markdown(
        page(f'{menu}{cards}{share}<nav><a href="?p=2" data-next>Next »</a></nav>'), URL, True
    )
    assert [markdown.count(word) for word in ("Reply", "Offers", "friend", "?p=2")] == [20, 0, 0, 1]


def test_an_article_loses_the_headlines_of_the_sites_others_wherever_it_is_served():
    teaser = (
        '<p><b>Read more</b></p><p><a href="https://garden.test/b">Ten things that moss can teach us</a></p>'
    )
    head = SAYS_ARTICLE + '<link rel="canonical" href="https://garden.test/a">'
    with_teaser, without = (page(f"<div>{PROSE}{each}{PROSE}</div>", head) for each in (teaser, ""))
    assert to_markdown(with_teaser, URL, distil=True) == to_markdown(without, URL, distil=True)


BESIDE_THE_PROSE = {
    "a recipe": (SAYS_ARTICLE, "<div><h2>You need</h2><ul><li>2 leeks</ul></div>", "- 2 leeks"),
    "a numbered caption": (
        SAYS_ARTICLE,
        "<figure><figcaption>Fig. 1: a frond</figcaption></figure>",
        "Fig. 1",
    ),
    "a price in a form": ("", "<form><b>£4.50</b></form>", "£4.50"),
    "facts in an aside": ("", "<aside><dl><dt>Height<dd>1 m</dl></aside>", "1 m"),
}


@pytest.mark.parametrize(("head", "html", "kept"), BESIDE_THE_PROSE.values(), ids=BESIDE_THE_PROSE)
def test_an_article_keeps(head, html, kept):
    article = f"<article><h1>Ferns</h1><div>{PROSE}</div>{html}</article>"
    assert kept in to_markdown(page(article, head), URL, distil=True)


def test_a_misleading_name_on_every_paragraph_costs_none_of_them():
    named = PROSE.replace("<p>", '<p class="subscribers-only">')
    assert to_markdown(page(named, SAYS_ARTICLE), URL, distil=True).count("Ferns of kind") == 8


def test_articles_score_at_least_what_trafilatura_does(corpus):
    assert f1_on_articles(corpus, ottos_text).f1 >= max(0.935, f1_on_articles(corpus, trafilaturas_text).f1)


def test_every_story_of_a_front_page_keeps_its_link(corpus):
    html, expected = read_capture(corpus / "hackernews/front-with-job-row.html")
    markdown = to_markdown(html, "https://news.ycombinator.com/", distil=True)
    assert [f"]({story['url']})" in markdown for story in expected["items"]] == [True] * 30
