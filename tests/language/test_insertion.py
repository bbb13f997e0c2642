"""An inserted value never changes the form of a URL, a selector, a pattern or a path."""

import re
from pathlib import PurePosixPath, PureWindowsPath
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
import tinycss2
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from otto_dsl.core.errors import CommandError
from otto_dsl.language.expressions.escaping import CSS, FILL, NEXT_URL, PATH, PATTERN, URL, XPATH

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
hostile = st.text("ab1 /\\.?#&=%@:'\"[](){},*+>~|$^-\né🙂", min_size=1, max_size=12)


@seeded
@given(hostile.filter(lambda text: text not in (".", "..")))
def test_in_a_url_a_value_is_one_segment_or_one_query_value(value, text):
    url = urlsplit(value("https://shop.test/items/${{ x }}/edit?q=${{ x }}&n=1", URL, x=text))
    assert (url.netloc, url.fragment) == ("shop.test", "")
    assert [unquote(segment) for segment in url.path.split("/")] == ["", "items", text, "edit"]
    assert parse_qs(url.query) == {"q": [text], "n": ["1"]}


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("/items/${{ x }}/edit", ".."),
        ("/items/.${{ x }}", "."),
        ("/${{ x }}/other.test", ""),
        ("${{ base }}${{ x }}", ".other.test"),
        ("https://${{ x }}.shop.test/", "other.test/"),
        ("https://shop.test:${{ x }}/", "1@other.test"),
    ],
)
def test_a_value_that_would_lead_elsewhere_is_refused(value, template, text):
    with pytest.raises(CommandError, match=r"host|another page"):
        value(template, URL, x=text, base="https://shop.test")


def test_a_url_may_start_with_a_value_or_take_its_subdomain_from_one(value):
    assert value("${{ a }}/${{ b }}", URL, a="https://shop.test/x", b="y/z") == "https://shop.test/x/y%2Fz"
    assert value("https://${{ a }}.shop.test:${{ b }}/", URL, a="fr", b=8080) == "https://fr.shop.test:8080/"


@seeded
@given(hostile)
def test_in_css_a_value_is_one_name_or_one_string(value, text):
    selector = value("#${{ x }} .a-${{ x }}[b='${{ x }}'][c=${{ x }}]", CSS, x=text)
    identity, _, _, name, quoted, bare = tinycss2.parse_component_value_list(selector)
    assert (identity.value, identity.is_identifier, name.value) == (text, True, f"a-{text}")
    assert [token.value for token in (*quoted.content, *bare.content)] == ["b", "=", text, "c", "=", text]


def test_a_number_can_be_a_position_in_css(value):
    assert value("li:nth-child(${{ n }})", CSS, n=12) == "li:nth-child(12)"


@seeded
@given(hostile)
def test_in_xpath_a_value_is_one_string(value, text):
    root = etree.Element("root")
    wanted = etree.SubElement(root, "a", title=f"<{text}>", id=text)
    etree.SubElement(root, "a", title="other", id="other")
    assert root.xpath(value("//a[@title='<${{ x }}>' or @id=${{ x }}]", XPATH, x=text)) == [wanted]


@seeded
@given(hostile)
def test_in_a_pattern_a_value_matches_itself(value, text):
    assert re.findall(value("<${{ x }}>", PATTERN, x=text), f"<other><{text}>") == [f"<{text}>"]


@seeded
@given(hostile | st.sampled_from(["..", "CON", "nul.txt", "é" * 300 + ".pdf", "C:"]))
def test_in_a_path_a_value_is_one_ordinary_name(value, text):
    path = value("files/${{ x }}", PATH, x=text)
    assert len(PurePosixPath(path).parts) == len(PureWindowsPath(path).parts) == 2
    assert not re.match(r"files/(\.|con$|nul\.)", path, re.IGNORECASE)
    assert len(path.encode()) < 200


@pytest.mark.parametrize("into", [URL, CSS, XPATH, PATTERN, PATH, FILL])
def test_null_is_refused_by_name(value, into):
    with pytest.raises(CommandError, match=r"`input\.id` is null"):
        value("a/${{ input.id }}", into, input={})


def test_null_in_the_next_address_says_that_there_is_none(value):
    assert [value("/a?after=${{ x }}", NEXT_URL, x=x) for x in ("b&c", None)] == ["/a?after=b%26c", ""]


def test_a_target_kept_in_set_escapes_its_values_too(load):
    (step,) = load("- set: {row: {css: '#${{ input.id }}'}}").steps
    assert step.main["row"]["css"].evaluate({"input": {"id": "a,b"}}, None) == "#a\\2c b"
