"""The JSON Schemas of command files and site.yaml, made from the grammar and the verb table."""

from __future__ import annotations

from otto_dsl.language.model import grammar
from otto_dsl.language.model.aria_roles import ROLES
from otto_dsl.language.model.bundled import SCHEMAS
from otto_dsl.language.model.grammar import Schema, form, record
from otto_dsl.language.model.verb import COMMON_OPTIONS, Kind, Option, Verb, Verbs
from otto_dsl.language.values import durations

# Where text is wanted, otto keeps what was written, so `with: 123` is text too.
_SCALAR = {"type": ["string", "number", "boolean"]}
_FILLED = {
    "type": "string",
    "pattern": r"\$\{\{",
    "patternErrorMessage": "This needs ${{ }} or another kind of value.",
}


def entity_kinds() -> list[str]:
    files = (SCHEMAS / "entities").glob("*.schema.json")
    return sorted(file.name.removesuffix(".schema.json") for file in files)


def command_schema(verbs: Verbs) -> Schema:
    return _whole(
        "An otto command.", grammar.COMMAND, {**_FORMS, **_step_forms(verbs), "entities": _entities()}
    )


def site_schema() -> Schema:
    needed = (
        "host address locale timezone shapes literal_duration conditions text_map aliases condition target"
    )
    parts = "targets inner_target css xpath text texts role pattern position expression literal"
    return _whole(
        "The settings of a site, for otto.",
        grammar.SITE,
        {name: _FORMS[name] for name in f"{needed} {parts}".split()},
    )


def _whole(description: str, root: Schema, forms: dict[str, Schema]) -> Schema:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "description": description,
        **root,
        "definitions": forms,
    }


def _any_of(*schemas: Schema) -> Schema:
    return {"anyOf": list(schemas)}


def _one_or_list(item: Schema) -> Schema:
    return _any_of(item, {"type": "array", "items": item})


def _mapping(values: Schema) -> Schema:
    return {"type": "object", "additionalProperties": values}


def _text_or(keys: dict[str, Schema], types: list[str]) -> Schema:
    return record(keys) | {"type": [*types, "object"]}


def _entities() -> Schema:
    return _mapping({"enum": entity_kinds()})


_TEXT_FORMS = "text fill url path pattern code css xpath literal literal_pattern name shape command hook"
_FORMS: dict[str, Schema] = {
    **dict.fromkeys(_TEXT_FORMS.split(), _SCALAR),
    "role": {"type": "string", "examples": list(ROLES)},
    "texts": _one_or_list(form("text")),
    "row_key": _one_or_list(form("text")),
    "text_map": _any_of(_mapping(_any_of(form("texts"), {"type": "null"})), _FILLED),
    "number": _any_of({"type": "integer", "minimum": 0}, {"type": "string", "pattern": r"^[0-9]+$|\$\{\{"}),
    "position": _any_of({"type": "integer"}, {"type": "string", "pattern": r"^-?[0-9]+$|\$\{\{"}),
    "flag": _any_of(
        {"type": "boolean"},
        {
            "type": "string",
            "pattern": "^([Yy][Ee][Ss]|[Nn][Oo]|[Oo]([Nn]|[Ff]{2})|[Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee])$",
        },
    ),
    "boolean": _any_of(form("flag"), _FILLED),
    "literal_duration": {
        "type": "string",
        "pattern": durations.PATTERN,
        "patternErrorMessage": "Write 500ms, 10s or 2m.",
    },
    "duration": _any_of(form("literal_duration"), _FILLED),
    "expression": _FILLED,
    "data": {},
    "data_map": _any_of({"type": "object"}, _FILLED),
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
    "target": _text_or(grammar.TARGET_KEYS, ["string"]),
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
    "page_fields": _mapping(_text_or(grammar.PAGE_FIELD_KEYS, ["string"])),
    "data_fields": _mapping(_any_of(record(grammar.FIELD_KEYS), {})),
    "steps": {"type": "array", "items": form("step")},
}


def _option(option: Option, description: str | None = None) -> Schema:
    schema = form(option.kind.name.lower())
    if option.keys:
        schema = _any_of(record({key: {"description": option.description} for key in option.keys}), _FILLED)
    elif option.words and option.kind in (Kind.TEXT, Kind.TEXTS):
        schema = _any_of({"enum": list(option.words)}, _FILLED)
        schema = _one_or_list(schema) if option.kind is Kind.TEXTS else schema
    elif option.words:
        schema = _any_of({"enum": list(option.words)}, schema)
    return schema | {"description": description or option.description}


def _step_forms(verbs: Verbs) -> dict[str, Schema]:
    """A step is told apart by its verb with `if`, so that an editor never has to guess among alternatives."""
    named = {verb.name: {"description": _explained(verb)} for verb in verbs.values()}
    common = {name: _option(option) for name, option in COMMON_OPTIONS.items()}
    # Without `type`, a step that is still blank would count as every verb, and be offered all their options.
    has_verb = {"type": "object", **_any_of(*({"required": [name]} for name in verbs))}
    cases = [{"if": _is(verb, verbs), "then": _step(verb)} for verb in verbs.values()]
    without_verb = record(named | {name: {} for name in common})
    step = {"type": "object", "properties": common, "allOf": [*cases, {"if": has_verb, "else": without_verb}]}
    return {"step": step}


def _is(verb: Verb, verbs: Verbs) -> Schema:
    owners = [{"required": [other.name]} for other in verbs.values() if verb.name in other.options]
    return {"type": "object", "required": [verb.name]} | ({"not": _any_of(*owners)} if owners else {})


def _step(verb: Verb) -> Schema:
    main = _option(verb.main, _explained(verb))
    if not verb.main.required:
        main = _any_of(main, {"type": "null"}) | {"description": main["description"]}
    options = {name: _option(option) for name, option in verb.options.items()}
    required = [name for name, option in verb.options.items() if option.required]
    return record({verb.name: main, **{name: {} for name in COMMON_OPTIONS}, **options}, *required)


def _explained(verb: Verb) -> str:
    return f"{verb.summary}\n\n{verb.name}: {verb.main.description}"
