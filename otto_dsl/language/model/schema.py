"""The JSON Schemas of command files and site.yaml, made from the grammar and the verb table."""

import re
from collections.abc import Iterable
from itertools import combinations

from otto_dsl.language.model import grammar
from otto_dsl.language.model.aria_roles import ROLES
from otto_dsl.language.model.bundled import SCHEMAS
from otto_dsl.language.model.grammar import Schema, form, record
from otto_dsl.language.model.verb import COMMON_OPTIONS, Kind, Option, Verb, Verbs
from otto_dsl.language.values import durations

# Where text is wanted, otto keeps what was written, so `with: 123` is text too.
_SCALAR = {"type": ["string", "number", "boolean"]}
_EXPRESSION = {
    "type": "string",
    "pattern": r"\$\{\{",
    "patternErrorMessage": "This needs ${{ }} or another kind of value.",
}


def entity_kinds() -> list[str]:
    files = (SCHEMAS / "entities").glob("*.schema.json")
    return sorted(file.name.removesuffix(".schema.json") for file in files)


def command_schema(verbs: Verbs) -> Schema:
    entities = _mapping({"enum": entity_kinds()})
    root = grammar.COMMAND | {"allOf": [{"properties": {"steps": {"minItems": 1}}}]}
    return file_schema("An otto command.", root, step=_any_step(verbs), entities=entities)


def site_schema() -> Schema:
    return file_schema("The settings of a site, for otto.", grammar.SITE)


def file_schema(description: str, root: Schema, **own_forms: Schema) -> Schema:
    """With the definition of each form that `root` uses."""
    forms, used = FORMS | own_forms, _references(root)
    for name in used:  # the list grows while it is read
        used += [each for each in _references(forms[name]) if each not in used]
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "description": description,
        **root,
        "definitions": {name: each for name, each in forms.items() if name in used},
    }


def _references(schema: Schema) -> list[str]:
    return list(set(re.findall(r"#/definitions/(\w+)", str(schema))))


def _any_of(*schemas: Schema) -> Schema:
    return {"anyOf": list(schemas)}


def _one_or_list(item: Schema) -> Schema:
    return _any_of(item, {"type": "array", "items": item})


def _mapping(values: Schema) -> Schema:
    return {"type": "object", "additionalProperties": values}


def _text_or(keys: dict[str, Schema], types: list[str]) -> Schema:
    return record(keys) | {"type": [*types, "object"]}


def _text_without(pattern: str) -> Schema:
    return _SCALAR | {"not": {"type": "string", "pattern": pattern}}


def _not_together(pairs: Iterable[tuple[str, str]]) -> Schema:
    clashes = [{"required": list(pair)} for pair in pairs]
    return {"not": {"type": "object", **_any_of(*clashes)}} if clashes else {}


_PAGE_FIELD = {
    "if": {"type": "object", **_any_of({"required": ["value"]}, {"required": ["do"]})},
    "then": record(grammar.FIELD_KEYS),
    "else": _text_or(grammar.PAGE_FIELD_KEYS, ["string"]),
    **_not_together([("do", "value"), *combinations(grammar.WHAT_TO_READ, 2)]),
}
_TEXT_FORMS = "text fill path pattern css xpath literal literal_pattern name shape command hook"
FORMS: dict[str, Schema] = {
    **dict.fromkeys(_TEXT_FORMS.split(), _SCALAR),
    "code": _text_without(_EXPRESSION["pattern"]),
    "url": _text_without(grammar.MISTYPED_SCHEME),
    "role": {"type": "string", "examples": list(ROLES)},
    "texts": _one_or_list(form("text")),
    "row_key": _one_or_list(form("text")),
    "text_map": _any_of(_mapping(_any_of(form("texts"), {"type": "null"})), _EXPRESSION),
    "number": {"type": ["integer", "string"], "minimum": 0, "pattern": r"^[0-9]+$|\$\{\{"},
    "position": {"type": ["integer", "string"], "pattern": r"^-?[1-9][0-9]*$|\$\{\{", "not": {"const": 0}},
    "flag": {
        "type": ["boolean", "string"],
        "pattern": "^([Yy][Ee][Ss]|[Nn][Oo]|[Oo]([Nn]|[Ff]{2})|[Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee])$",
    },
    "boolean": _any_of(form("flag"), _EXPRESSION),
    "literal_duration": {
        "type": "string",
        "pattern": durations.PATTERN,
        "patternErrorMessage": "Write 500ms, 10s or 2m.",
    },
    "duration": _any_of(form("literal_duration"), _EXPRESSION),
    "expression": _EXPRESSION,
    "data": {},
    "data_map": _any_of({"type": "object"}, _EXPRESSION),
    "url_or_query": _any_of(form("url"), form("text_map")),
    "names": {"type": "object"},
    "shapes": {"type": "object"},
    "aliases": _mapping(form("literal")),
    "host": {
        "type": "string",
        "pattern": grammar.HOST,
        "patternErrorMessage": "Write a host, as shop.example.",
    },
    "address": {"type": "string", "pattern": "^https?://"},
    "locale": {"type": "string"},
    "timezone": {"type": "string"},
    "target": _text_or(grammar.TARGET_KEYS, ["string"]) | {"minProperties": 1},
    "targets": {"type": "array", "items": form("target"), "minItems": 1},
    "inner_target": form("target"),
    "inner_targets": _one_or_list(form("target")),
    "target_or_url": form("target"),
    "condition": _text_or(grammar.TARGET_KEYS | grammar.URL_CONDITION, ["string", "boolean"]),
    "conditions": _one_or_list(form("condition")),
    "condition_or_duration": form("condition"),
    "branches": {
        "type": "array",
        "items": record(
            {
                "when": form("condition", "The condition: an expression, a target or {url: pattern}."),
                "do": form("steps", "The steps to run if it is the first to hold."),
            },
            "when",
            "do",
        ),
    },
    "page_fields": _mapping(_PAGE_FIELD) | {"minProperties": 1},
    "data_fields": _mapping(_any_of(record(grammar.FIELD_KEYS), {})),
    "steps": {"type": "array", "items": form("step")},
}


def _option(option: Option, description: str | None = None) -> Schema:
    schema = form(option.kind.name.lower())
    if option.keys:
        schema = _any_of(
            record({key: {"description": option.description} for key in option.keys}), _EXPRESSION
        )
    elif option.words and option.kind in (Kind.TEXT, Kind.TEXTS):
        schema = _any_of({"enum": list(option.words)}, _EXPRESSION)
        schema = _one_or_list(schema) if option.kind is Kind.TEXTS else schema
    elif option.words:
        schema = _any_of({"enum": list(option.words)}, schema)
    return schema | {"description": description or option.description}


def _any_step(verbs: Verbs) -> Schema:
    """`if` selects a step's schema by its verb, so that an editor never has to guess among alternatives."""
    named = {verb.name: {"description": _explained(verb)} for verb in verbs.values()}
    common = {name: _option(option) for name, option in COMMON_OPTIONS.items()}
    # Without `type`, a step that is still blank would count as every verb, and be offered all their options.
    has_verb = {"type": "object", **_any_of(*({"required": [name]} for name in verbs))}
    cases = [{"if": _is(verb, verbs), "then": _step(verb)} for verb in verbs.values()]
    without_verb = record(named | {name: {} for name in common})
    return {"type": "object", "properties": common, "allOf": [*cases, {"if": has_verb, "else": without_verb}]}


def _is(verb: Verb, verbs: Verbs) -> Schema:
    owners = [{"required": [other.name]} for other in verbs.values() if verb.name in other.options]
    return {"type": "object", "required": [verb.name]} | ({"not": _any_of(*owners)} if owners else {})


def _step(verb: Verb) -> Schema:
    main = _option(verb.main, _explained(verb))
    if not verb.main.required:
        main = _any_of(main, {"type": "null"}) | {"description": main["description"]}
    options = {name: _option(option) for name, option in verb.options.items()}
    required = [name for name, option in verb.options.items() if option.required]
    declared = {**COMMON_OPTIONS, **verb.options}
    needs = {name: list(option.needs) for name, option in declared.items() if option.needs}
    return (
        record({verb.name: main, **{name: {} for name in COMMON_OPTIONS}, **options}, *required)
        | ({"dependencies": needs} if needs else {})
        | _not_together((name, other) for name, option in declared.items() for other in option.excludes)
    )


def _explained(verb: Verb) -> str:
    return f"{verb.summary}\n\n{verb.name}: {verb.main.description}"
