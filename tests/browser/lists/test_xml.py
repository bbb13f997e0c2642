import pytest

from otto_dsl.core.errors import CommandError

RSS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<rss xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:media="http://search.yahoo.com/mrss/"><channel>
<title>Plot</title><item><media:title>Other</media:title><title><![CDATA[Peas & <b>purée</b>]]></title>
<link>https://plot.test/1</link><pubDate>Mon, 05 Jan 2026 10:00:00 +0100</pubDate><dc:creator>Al</dc:creator>
<enclosure url="/1.mp3"/><script>ran</script></item></channel></rss>""".encode("latin-1")
FIELDS = r"""fields:
    title: title
    link: {css: link}
    sent: {css: pubDate, type: date}
    author: {css: 'dc\:creator'}
    sound: {css: enclosure, attr: url}
    other: {xpath: ./link}
    script: {css: script}"""
ROW = {
    "title": "Peas & <b>purée</b>",
    "link": "https://plot.test/1",
    "sent": "2026-01-05T09:00:00Z",
    "author": "Al",
    "sound": "/1.mp3",
    "other": "https://plot.test/1",
    "script": "ran",
}


def serve(web, body, kind="application/xml"):
    web.page("https://shop.test/feed", body, headers={"content-type": kind})


def fetched(run, step):
    return run(f"- fetch: /feed\n  as: feed\n- {step}\n  from: ${{{{ feed }}}}")


@pytest.mark.parametrize("kind", ["application/xml", "application/rss+xml; charset=iso-8859-1"])
def test_a_feed_gives_the_same_rows_fetched_or_opened(run, web, kind):
    serve(web, RSS, kind)
    step = f"extract: {{css: item}}\n  {FIELDS}"
    assert fetched(run, step) == run(f"- navigate: /feed\n- {step}") == [ROW]


def test_atom_links_are_absolute(run, web):
    entry = '<entry><link rel="prev" href="/1"/><summary>Sown <b>early</b> today</summary></entry>'
    serve(web, f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>')
    rows = fetched(run, "extract: {css: entry}\n  fields: {link: {css: link, attr: href}, text: summary}")
    assert rows == [{"link": "https://shop.test/1", "text": "Sown early today"}]


def test_broken_xml_is_an_error_that_says_where(run, web):
    serve(web, "<?xml version='1.0'?><rss><item>Peas & beans</item></rss>")
    with pytest.raises(CommandError, match="not well formed: error on line 1"):
        fetched(run, "extract: {css: item}")


def test_opened_xml_cannot_be_paged(run, web):
    serve(web, RSS)
    with pytest.raises(CommandError, match="This page is XML"):
        run("- navigate: /feed\n- extract: {css: item}\n  next: a")
