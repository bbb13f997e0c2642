"""How well articles are extracted, by the method of Zyte's article extraction benchmark.

python -m benchmarks.content [CORPUS]
"""

from __future__ import annotations

import json
import re
import statistics
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import click
import trafilatura
from markdown_it import MarkdownIt

from benchmarks.harness import bench, markdown_table
from benchmarks.publish import publish_option, show
from otto_dsl.content.convert import to_markdown, to_text
from tests.support.corpus import CORPUS

_SHINGLE = 4


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def ottos_markdown(html: str, url: str) -> str:
    return to_markdown(html, url, distil=True)


def rendered(markdown: str) -> str:
    """The words that markdown shows: the truth is plain text, with no addresses in it."""
    return to_text(MarkdownIt().enable("table").render(markdown))


def ottos_text(html: str, url: str) -> str:
    return rendered(ottos_markdown(html, url))


def trafilaturas_text(html: str, url: str) -> str:
    return trafilatura.extract(html, include_comments=False) or ""


def trafilaturas_markdown(html: str, url: str) -> str:
    wanted = {"output_format": "markdown", "include_links": True, "include_images": True}
    return trafilatura.extract(html, url, include_comments=False, **wanted) or ""


def f1_on_articles(corpus: Path, extract: Callable[[str, str], str]) -> Score:
    precisions, recalls = [], []
    for page in sorted(corpus.glob("articles/zyte-*.html")):
        truth = json.loads(page.with_suffix(".truth.json").read_text("utf-8"))
        text = extract(page.read_text("utf-8"), truth["url"])
        found, wanted = _shingles(text), _shingles(truth["articleBody"])
        precisions.append((found & wanted).total() / found.total())
        recalls.append((found & wanted).total() / wanted.total())
    means = statistics.mean(precisions), statistics.mean(recalls)
    return Score(*means, statistics.harmonic_mean(means))


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + _SHINGLE]) for at in range(max(1, len(words) - _SHINGLE + 1)))


@click.command()
@click.argument("corpus", type=Path, default=CORPUS)
@publish_option
def main(corpus: Path, publish: bool) -> None:
    if not (corpus / "articles").is_dir():
        raise SystemExit(f"There are no articles in {corpus}.")
    with bench() as b:

        @cache
        def through_the_browser(html: str, url: str) -> str:
            served = b.web.page(f"https://news.test{urlsplit(url).path}", html)
            return str(b.otto("extract-content", served).value["content"])

        ways = {
            "otto's markdown, as rendered": lambda html, url: rendered(through_the_browser(html, url)),
            "trafilatura's plain text": trafilaturas_text,
            "otto's markdown, addresses counted as words": through_the_browser,
            "trafilatura's markdown with links and pictures, likewise": trafilaturas_markdown,
        }
        rows = [[name, *(f"{x:.3f}" for x in f1_on_articles(corpus, way))] for name, way in ways.items()]
    show("content", markdown_table(["Extractor", "Precision", "Recall", "F1"], rows), publish=publish)


if __name__ == "__main__":
    main()
