"""Rules: what stays true of a result when the site's content changes."""

from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

from otto_dsl.authoring.checks.diff import shown
from otto_dsl.language.values.conversions import search, to_text

WHOLE = "."


class Rule(TypedDict, total=False):
    minRows: int
    maxRows: int
    required: list[str]
    patterns: dict[str, str]


def broken_rules(rules: Mapping[str, Rule], result: Any) -> Iterator[str]:
    for path, rule in rules.items():
        name, part = "The result" if path == WHOLE else path, _at(result, path)
        if part is None:
            yield f"{name} is missing"
            continue
        yield from _counts(rule, name, part)
        rows = part if isinstance(part, list) else [part]
        for field in rule.get("required", ()):
            if lacking := [number for number, row in enumerate(rows, 1) if _is_blank(_at(row, field))]:
                yield f'{name} has no "{field}"{_where(lacking, part)}'
        for field, pattern in rule.get("patterns", {}).items():
            values = {number: _at(row, field) for number, row in enumerate(rows, 1)}
            if wrong := [number for number, value in values.items() if not _fits(value, pattern)]:
                place, example = _where(wrong, part), shown(values[wrong[0]])
                yield f'{name} has a "{field}" that does not match {pattern}{place}: {example}'


def rules_for(result: Any) -> dict[str, Rule]:
    """Rules that this result keeps: its lists have rows, and what every row has is required."""
    parts = {WHOLE: result} | (result if isinstance(result, dict) else {})
    rules = {path: _rule_for(part) for path, part in parts.items() if isinstance(part, list | dict)}
    return {path: rule for path, rule in rules.items() if rule}


def _rule_for(part: Any) -> Rule:
    rows = part if isinstance(part, list) else [part]
    rule: Rule = {"minRows": 1} if isinstance(part, list) and part else {}
    if rows and all(isinstance(row, dict) for row in rows):
        simple = (name for name, value in rows[0].items() if not isinstance(value, list | dict))
        if required := [name for name in simple if not any(_is_blank(row.get(name)) for row in rows)]:
            rule["required"] = required
    return rule


def _counts(rule: Rule, name: str, part: Any) -> Iterator[str]:
    if not isinstance(part, list):
        if rule.keys() & {"minRows", "maxRows"}:
            yield f"{name} is not a list of rows, but {shown(part)}"
    elif len(part) < rule.get("minRows", 0):
        yield f"{name} has {len(part)} rows, and must have at least {rule['minRows']}"
    elif len(part) > rule.get("maxRows", len(part)):
        yield f"{name} has {len(part)} rows, and must have at most {rule['maxRows']}"


def _at(value: Any, path: str) -> Any:
    """A key that has a dot of its own, as a table's header may, is found too."""
    if path == WHOLE:
        return value
    if not isinstance(value, dict):
        return None
    key, _, rest = path.partition(".")
    return value.get(path) if path in value or not rest else _at(value.get(key), rest)


def _fits(value: Any, pattern: str) -> bool:
    return value is None or bool(search(pattern, to_text(value)))


def _is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _where(numbers: list[int], part: Any) -> str:
    if not isinstance(part, list):
        return ""
    return f" in row {numbers[0]}" + (f" and {len(numbers) - 1} more" if len(numbers) > 1 else "")
