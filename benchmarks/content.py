"""How well articles are extracted, by the method of Zyte's article extraction benchmark.

python -m benchmarks.content [CORPUS]
"""

from __future__ import annotations

import json
import re
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import trafilatura
from markdown_it import MarkdownIt

from benchmarks.harness import markdown_table
from otto_dsl.content.convert import to_markdown, to_text

_SHINGLE = 4


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float
    milliseconds: float


def ottos_markdown(html: str, url: str) -> str:
    return to_markdown(html, url, distil=True)


def ottos_text(html: str, url: str) -> str:
    """The words that the markdown shows: the truth is plain text, with no addresses in it."""
    return to_text(MarkdownIt().enable("table").render(ottos_markdown(html, url)))


def trafilaturas_text(html: str, url: str) -> str:
    return trafilatura.extract(html, include_comments=False) or ""


def trafilaturas_markdown(html: str, url: str) -> str:
    wanted = {"output_format": "markdown", "include_links": True, "include_images": True}
    return trafilatura.extract(html, url, include_comments=False, **wanted) or ""


def f1_on_articles(corpus: Path, extract: Callable[[str, str], str]) -> Score:
    precisions, recalls, seconds = [], [], []
    for page in sorted(corpus.glob("articles/zyte-*.html")):
        truth = json.loads(page.with_suffix(".truth.json").read_text("utf-8"))
        started = time.process_time()
        text = extract(page.read_text("utf-8"), truth["url"])
        seconds.append(time.process_time() - started)
        found, wanted = _shingles(text), _shingles(truth["articleBody"])
        precisions.append((found & wanted).total() / found.total())
        recalls.append((found & wanted).total() / wanted.total())
    means = statistics.mean(precisions), statistics.mean(recalls)
    return Score(*means, statistics.harmonic_mean(means), statistics.median(seconds) * 1000)


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + _SHINGLE]) for at in range(max(1, len(words) - _SHINGLE + 1)))


def main() -> None:
    corpus = Path(sys.argv[1] if sys.argv[1:] else "../shared/corpus")
    if not (corpus / "articles").is_dir():
        raise SystemExit(f"There are no articles in {corpus}.")
    ways = {
        "otto's markdown, as rendered": ottos_text,
        "trafilatura's plain text": trafilaturas_text,
        "otto's markdown, addresses counted as words": ottos_markdown,
        "trafilatura's markdown with links and pictures, likewise": trafilaturas_markdown,
    }
    scores = {name: f1_on_articles(corpus, extract) for name, extract in ways.items()}
    rows = [
        [name, *(f"{x:.3f}" for x in score[:3]), round(score.milliseconds)] for name, score in scores.items()
    ]
    print(markdown_table(["", "precision", "recall", "F1", "CPU ms a page"], rows))


if __name__ == "__main__":
    main()
