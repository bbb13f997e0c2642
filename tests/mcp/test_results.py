import json

import pytest

from otto_dsl.core import limits
from otto_dsl.mcp.results import Results, first_warnings

LONG = '"紅\\\n' * 30_000


def take_cuts(part):
    assert len(json.dumps(part, ensure_ascii=False).encode()) <= limits.MCP_RESULT_BYTES - 2000
    return {cut["path"]: cut["offset"] for cut in part.pop("_truncated", {"parts": []})["parts"]}


def completed(results, value, path, start, cuts):
    """The value with all that was cut from it, read as a model would."""
    if isinstance(value, list):
        value = [completed(results, item, f"{path}/{start + at}", 0, cuts) for at, item in enumerate(value)]
    elif isinstance(value, dict):
        paths = {key: f"{path}/{key.replace('~', '~0').replace('/', '~1')}" for key in value}
        value = {key: completed(results, child, paths[key], 0, cuts) for key, child in value.items()}
    if path not in cuts:
        return value
    more = results.read({"resultId": "r", "path": path, "offset": cuts[path]})
    rest = completed(results, more["result"], path, cuts[path], take_cuts(more))
    return value | rest if isinstance(value, dict) else value + rest


@pytest.mark.parametrize(
    "result",
    [
        {"text": LONG, "title": "Tea"},
        {"a/b~": [LONG, 1, {"c": LONG}], "d": list(range(30_000))},
        {str(number): number for number in range(20_000)},
        {str(number): "x" * 5000 for number in range(60)},
        {"posts": [{"comments": [{"text": "x" * 900, "comments": [LONG]}] * 2}]},
    ],
    ids=range(5),
)
def test_each_part_is_within_the_limit_and_together_they_are_the_result(result):
    results = Results()
    first = results.first_part("r", result)
    cuts = take_cuts(first)
    assert cuts
    assert completed(results, first, "", 0, cuts) == result


def test_a_long_error_still_says_that_it_committed():
    error = {"message": LONG, "details": {"body": LONG}, "code": "unconfirmed", "committed": True}
    shown = Results().first_part("r", {"error": error})["error"]
    assert (shown["code"], shown["committed"]) == ("unconfirmed", True)


def test_many_warnings_are_counted():
    *shown, last = first_warnings([f"Row {number} failed." for number in range(5000)])
    assert last == f"{5000 - len(shown):,} more warnings are not shown."
