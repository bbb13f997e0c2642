"""Scores `otto learn` on saved list pages.

    python -m benchmarks.learn FOLDER [NAME ...] [--otto PROGRAM | --autoscraper]

For each site, FOLDER has NAME.1.html.gz and NAME.json, which holds the `examples` to type and the `expected`
rows of each page. The command is learnt on the first page, and must also read NAME.2.html.gz if there is one.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

from benchmarks.saved_pages import Case, Refused, Rows, Site, cases_in, first_difference, parser_for, serving

# It gives each page's rows.
Tool = Callable[[Case], Iterator[Rows]]

OUTCOMES = ("fully right", "asked", "clear failure", "silently wrong")


def with_otto(site: Site, case: Case) -> Iterator[Rows]:
    file = site.learn(case)
    for site.html in case.pages:
        yield site.rows(file)


def with_autoscraper(case: Case) -> Iterator[Rows]:
    """It learns several rules for each value and gives no rows. Its longest columns are put side by side."""
    from autoscraper import AutoScraper  # deptry: ignore[DEP001]

    scraper = AutoScraper()
    try:
        scraper.build(html=case.pages[0], wanted_dict={name: [text] for name, text in case.examples.items()})
    except ValueError as error:
        raise Refused("unreadable page", str(error)) from error
    names = {rule["stack_id"]: rule["alias"] for rule in scraper.stack_list}
    if set(names.values()) != set(case.examples):
        raise Refused("no rule", "a value was not found")
    for page in case.pages:
        found = scraper.get_result_similar(html=page, grouped=True, keep_blank=True)
        columns = {names[rule]: found[rule] for rule in sorted(found, key=lambda rule: len(found[rule]))}
        rows = zip(*columns.values(), strict=False)
        yield [{name: text or None for name, text in zip(columns, row, strict=True)} for row in rows]


def outcome_of(tool: Tool, case: Case) -> tuple[str, str]:
    try:
        for number, rows in enumerate(tool(case)):
            if difference := first_difference(rows, case.expected[number]):
                return "silently wrong", f"page {number + 1}: {difference}"
    except Refused as refusal:
        return refusal.outcome, str(refusal)
    return "fully right", ""


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument(
        "--autoscraper", action="store_true", help="Needs autoscraper and beautifulsoup4<4.13."
    )
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        tool: Tool = with_autoscraper
        if not options.autoscraper:
            tool = partial(with_otto, stack.enter_context(serving(options.otto)))
        for case in cases_in(options.folder, options.names):
            outcome, reason = outcome_of(tool, case)
            counts[outcome] += 1
            if reason:
                print(f"{case.name}: {outcome}: {reason}", flush=True)
    print(f"{counts.total()} sites:", ", ".join(f"{counts[each]} {each}" for each in OUTCOMES))


if __name__ == "__main__":
    main()
