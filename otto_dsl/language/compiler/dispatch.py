"""The function that compiles each form: every `Kind`, and the forms that the grammar adds."""

from functools import partial
from typing import Any

from otto_dsl.core.errors import did_you_mean
from otto_dsl.language.compiler import fields, scalars, steps, targets
from otto_dsl.language.compiler.context import Form, Reader
from otto_dsl.language.compiler.scalars import inserting, matching, one_or_list, or_expression
from otto_dsl.language.expressions import escaping
from otto_dsl.language.model.schema import entity_kinds
from otto_dsl.language.source.nodes import Node
from otto_dsl.language.values import locales, zones


def mapping_of(form: Form) -> Form:
    return lambda reader, node, name: reader.mapping(node, name, form)


def _shapes(reader: Reader, node: Node, name: str) -> Any:
    with reader.scope(("item", "index")):
        return reader.mapping(node, name, scalars.data)


def _url_or_query(reader: Reader, node: Node, name: str) -> Any:
    if isinstance(node.value, dict):
        return scalars.text_map(reader, node, name)
    return scalars.template(reader, node, name, escaping.NEXT_URL, "an address or query values")


def _locale(reader: Reader, node: Node, name: str) -> str | None:
    wanted = "a language, such as en-GB, en-US or de"
    written = matching(r"[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8})*", wanted)(reader, node, name)
    if written is None or locales.find(written):
        return written  # type: ignore[no-any-return]
    known = ", ".join(locales.similar_locales(written))
    hint = f"Use one that writes numbers and dates in the same way: {known}." if known else f"Write {wanted}."
    reader.report(node, "invalid_value", f'"{written}" is not a known locale', hint)
    return None


def _timezone(reader: Reader, node: Node, name: str) -> str | None:
    written = scalars.literal(reader, node, name)
    # EST is in the database too, but has no summer time, unlike the places that use it.
    if written is None or (("/" in written or written == "UTC") and zones.find(written)):
        return written
    cities = {each.rpartition("/")[2]: each for each in zones.names() if "/" in each}
    city = cities.get(written.rpartition("/")[2].title().replace(" ", "_"))
    hint = did_you_mean(city or written, [*cities.values(), "UTC"])
    general = "Write UTC, or a region and a city, such as Europe/Berlin or America/New_York."
    reader.report(node, "invalid_value", f'"{written}" is not a known time zone', hint or general)
    return None


FORMS: dict[str, Form] = {
    "text": scalars.text,
    "texts": one_or_list(scalars.text),
    "text_map": or_expression(scalars.text_map),
    "fill": inserting(escaping.FILL),
    "url": scalars.url,
    "url_or_query": _url_or_query,
    "path": inserting(escaping.PATH),
    "pattern": scalars.pattern,
    "name": scalars.identifier,
    "code": scalars.code,
    "number": or_expression(scalars.number),
    "boolean": or_expression(scalars.flag),
    "duration": scalars.duration,
    "data": scalars.data,
    "data_map": or_expression(mapping_of(scalars.data)),
    "names": steps.names,
    "expression": scalars.expression,
    "row_key": one_or_list(scalars.text),
    "target": targets.target,
    "target_or_url": targets.target_or_url,
    "condition": targets.condition,
    "condition_or_duration": targets.condition_or_duration,
    "steps": steps.steps,
    "branches": steps.branches,
    "page_fields": partial(fields.fields_of, fields.page_field),
    "data_fields": partial(fields.fields_of, fields.data_field),
    "shape": steps.shape,
    "command": matching(
        r"([\w-][\w.-]*/)?[\w-][\w.-]*", "a command's name without .yaml, or SITE/COMMAND for another site's"
    ),
    "hook": scalars.identifier,
    # The grammar's own.
    "literal": scalars.literal,
    "literal_pattern": partial(scalars.pattern, fixed=True),
    "literal_duration": scalars.literal_duration,
    "flag": scalars.flag,
    "position": or_expression(scalars.position),
    "role": targets.role,
    "xpath": targets.xpath,
    "inner_target": targets.inner_target,
    "inner_targets": one_or_list(targets.inner_target),
    "conditions": one_or_list(targets.condition),
    "host": scalars.host,
    "address": matching(r"https?://[^\s/?#{}\[\]]+[^\s{}]*", "an address that starts with https://"),
    "locale": _locale,
    "timezone": _timezone,
    "shapes": _shapes,
    "aliases": mapping_of(scalars.literal),
    "entities": mapping_of(lambda reader, node, name: reader.word(node, name, entity_kinds())),
}
