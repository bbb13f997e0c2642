import re

from hypothesis import given
from hypothesis import strategies as st

from otto_dsl.browser.network.text_search import Search

LETTERS = "ab]^-\\é\n"


@given(st.lists(st.text(LETTERS, min_size=1, max_size=4)), st.text(LETTERS, max_size=60))
def test_it_finds_what_a_pattern_of_all_the_texts_finds(texts, page):
    pattern = "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
    expected = [(found[0].decode(), *found.span()) for found in re.finditer(pattern.encode(), page.encode())]
    assert list(Search(texts).matches(page.encode())) == expected
