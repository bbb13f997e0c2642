import pytest

from otto_dsl.core.errors import CommandError

PAGE = """<!doctype html><style>.old { display: none }</style>
<meta http-equiv=refresh content="600; https://shop.test/refreshed">
<div class=row><a href=a>One <span class=old>was</span></a><p>x<br>y</div>
<div class=row><x-y><template shadowrootmode=open><a href=/b>Two</a></template></x-y></div>"""
FIELDS = "fields: {name: a, link: {css: a, attr: href}, text: p}"


def from_html(run, web, html, step):
    web.page("https://shop.test/deep/page", html)
    return run(f"- fetch: /deep/page\n  as: html\n- {step}\n  from: ${{{{ html }}}}")


def test_html_gives_the_same_rows_as_the_page(run, web):
    rows = from_html(run, web, PAGE, f"extract: .row\n  {FIELDS}")
    assert rows == [
        {"name": "One", "link": "https://shop.test/deep/a", "text": "x\ny"},
        {"name": "Two", "link": "https://shop.test/b", "text": None},
    ]
    assert rows == run(f"- navigate: /deep/page\n- extract: .row\n  {FIELDS}")


def test_nothing_in_the_html_runs_or_loads(run, web):
    html = """<meta http-equiv=refresh content="0; https://shop.test/loaded">
      <link rel=stylesheet href=/loaded>
      <script src=/loaded></script><script>document.querySelector('p').textContent = 'ran'</script>
      <img src=/loaded onerror="fetch('/loaded')"><iframe src=/loaded></iframe>
        <p style="background:url(/loaded)">Calm"""
    for _ in range(2):
        assert from_html(run, web, html, "extract: p") == ["Calm"]
    assert web.requests_to("https://shop.test/loaded") == []


def test_loose_table_rows_are_kept(run, web):
    assert from_html(run, web, "<tr><td>1<td>2</tr>", "extract: td") == ["1", "2"]


def test_empty_is_looked_for_in_the_html(run, web):
    assert from_html(run, web, "<p class=none>Nothing", "extract: .row\n  empty: .none") == []
    with pytest.raises(CommandError) as raised:
        from_html(run, web, "<p>Redesigned", "extract: .row\n  empty: .none")
    assert raised.value.code == "target_not_found"
