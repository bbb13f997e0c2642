"""Compiles steps. All that it knows of a verb is what the verb declares."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from otto_dsl.core.errors import CommandError
from otto_dsl.language.compiler import scalars, targets
from otto_dsl.language.compiler.context import Reader, Reference
from otto_dsl.language.expressions.located import Located
from otto_dsl.language.model.grammar import TARGET_KEYS
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import COMMON_OPTIONS, Kind, Option, Verb
from otto_dsl.language.source.nodes import Node
from otto_dsl.language.values.synonyms import synonym

_FIELDS = (Kind.PAGE_FIELDS, Kind.DATA_FIELDS)
_BLOCKS = (*_FIELDS, Kind.STEPS, Kind.TEXT_MAP, Kind.DATA_MAP)


def steps(reader: Reader, node: Node, name: str) -> list[Step]:
    if not isinstance(node.value, list):
        reader.wrong_kind(
            node, name, "a list of steps", "Start each step on a new line, with a dash and a space."
        )
        return []
    outer = reader.step_options
    compiled = [step for item in node.value if (step := _step(reader, item))]
    reader.step_options = outer
    _warn_of_unreachable(reader, node.value)
    return compiled


def branches(reader: Reader, node: Node, name: str) -> list[Located]:
    compiled = []
    for item in reader.items(node, name):
        entries = reader.known_entries(item, name, "A branch", ("when", "do"), required=("when", "do"))
        forms = {key: form for key, form in (("when", "condition"), ("do", "steps")) if key in entries}
        compiled.append(
            reader.located(item, {key: reader.read(forms[key], entries[key], key) for key in forms})
        )
    return compiled


def names(reader: Reader, node: Node, name: str) -> Located:
    def saved(reader: Reader, child: Node, key: str) -> Any:
        value = targets.saved_value(reader, child, key)
        scalars.check_name(reader, node.keys[key])
        reader.names.add(key)
        return value

    return reader.mapping(node, name, saved)


def shape(reader: Reader, node: Node, name: str) -> str | None:
    value = scalars.literal(reader, node, name, "the name of a shape")
    if value is not None:
        reader.check_shape(value, node)
    return value


def _warn_of_unreachable(reader: Reader, items: list[Node]) -> None:
    for item, following in pairwise(items):
        if "return" in item.keys and "if" not in item.keys and following.keys:
            message = "This step never runs, since the `return` above it ends the command"
            hint = "Move it above the `return`, or give the `return` an `if`."
            reader.warn(next(iter(following.keys.values())), "unreachable_step", message, hint)
            return


def _step(reader: Reader, node: Node) -> Step | None:
    verb = _verb_of(reader, node)
    step = _with_verb(reader, node, verb) if verb else None
    # Also when the step is wrong, so that its mistake is reported once.
    if (saved := node.at("as")) and isinstance(saved.value, str):
        reader.names.add(saved.value)
    return step


def _verb_of(reader: Reader, node: Node) -> Verb | None:
    present = [reader.verbs[key] for key in node.keys if key in reader.verbs]
    for verb in present:
        if not any(verb.name in other.options for other in present):
            return verb
    if not node.keys:
        spaced = (
            re.sub(r"^([\w-]+)(?::| |$) *", r"\1: ", node.value).strip()
            if isinstance(node.value, str)
            else ""
        )
        hint = reader.rewrite(node, spaced) if spaced.partition(":")[0] in reader.verbs else None
        message = "A step is a verb, a colon, a space and its value"
        reader.report(node, "unknown_step", message, hint or f"The steps are {', '.join(reader.verbs)}.")
    elif not node.is_reported:
        _report_missing_verb(reader, node)
    return None


def _report_missing_verb(reader: Reader, node: Node) -> None:
    word = next((key for key in node.keys if key not in COMMON_OPTIONS), next(iter(node.keys)))
    if "if" in node.keys and word in ("then", "do") and "choose" in reader.verbs:
        hint = (
            "For one step, put `if` beside its verb. For several, write:\n" + reader.verbs["choose"].example
        )
    elif word in COMMON_OPTIONS or any(word in verb.options for verb in reader.verbs.values()):
        hint = f"`{word}` is an option. Remove the dash, so that it belongs to the step above."
    else:
        hint = reader.suggest(word, reader.verbs, "The steps are")
    reader.report(node.keys[word], "unknown_step", f'"{word}" is not a step', hint)


def _with_verb(reader: Reader, node: Node, verb: Verb) -> Step:
    declared = reader.step_options = {**COMMON_OPTIONS, **verb.options}
    given = _check_options(reader, node, verb, declared)
    row = _row_names(reader, given, declared)
    values = {verb.name: None}
    main = node.value[verb.name]
    if verb.main.kind is Kind.DATA:
        scalars.report_bare_name(reader, main)
    # Bodies come after what is evaluated before them, and before what sees the names that they save.
    parts = [(verb.name, verb.main, main)] if verb.main.required or not main.is_null else []
    parts += [(key, declared[key], child) for key, child in given.items()]
    for key, option, child in sorted(parts, key=lambda part: _compile_order(part[1])):
        values[key] = _option(reader, child, key, option, row)
        if option.kind is Kind.ROW_KEY and row and "keep" not in given:
            _check_row_keys(reader, child, row)
    options = reader.located(node, {key: values[key] for key in given})
    options.sources[verb.name] = reader.source(reader.place_of(node, verb.name))
    step = Step(verb, values[verb.name], options, reader.source(node.keys[verb.name]))
    if verb.main.kind in (Kind.COMMAND, Kind.HOOK) and step.main is not None:
        key = next((key for key in given if declared[key].kind is Kind.DATA_MAP), "")
        passed = options[key] if isinstance(options.get(key), dict) else {}
        reader.references.append(Reference(step, main, given.get(key), passed, reader.in_test))
    return step


def _compile_order(option: Option) -> int:
    if option.sees_body:
        return 3
    return 2 if option.kind is Kind.STEPS else int(option.kind in (Kind.BRANCHES, Kind.NAMES))


def _check_options(reader: Reader, node: Node, verb: Verb, declared: Mapping[str, Option]) -> dict[str, Node]:
    given = {key: child for key, child in node.value.items() if key in declared}
    # What was probably meant, or put one level too deep, is not reported as missing too.
    meant = set(node.value[verb.name].keys)
    unknown = [key for key in node.keys if key not in declared and key != verb.name]
    if unknown and _report_missing_indent(reader, node, unknown[0], declared):
        unknown = []
    for key in unknown:
        close = reader.nearest(key, declared)
        meant |= {name for name in declared if close and f'"{name}"' in close}
        is_missing = (other := synonym(key, declared)) is not None and other not in given
        _report_unknown_option(reader, node.keys[key], verb, close, may_be_target=not is_missing)
    for key, option in declared.items():
        if key not in given:
            if option.required and key not in meant:
                hint = f"Add `{key}:` under it. {option.description}"
                reader.report(node.keys[verb.name], "missing_key", f"`{verb.name}` needs `{key}`", hint)
            continue
        for other in (other for other in option.needs if other not in given and other not in meant):
            hint = f"Add `{other}`, or remove `{key}`."
            reader.report(node.keys[key], "missing_key", f"`{key}` works only with `{other}`", hint)
        for other in (other for other in option.excludes if other in given):
            message = f"A step cannot have both `{key}` and `{other}`"
            reader.report(node.keys[key], "conflicting_keys", message, "Keep one of them.")
    return given


def _report_missing_indent(reader: Reader, node: Node, key: str, declared: Mapping[str, Option]) -> bool:
    """Whether `key` follows an empty `fields:` or `do:`, and should be indented under it."""
    keys = list(node.keys)
    above = keys[max(0, keys.index(key) - 1)]
    if above not in declared or declared[above].kind not in _BLOCKS or node.value[above].value != "":
        return False
    dash = ", and start each step with a dash" * (declared[above].kind is Kind.STEPS)
    hint = f"Indent it, and the rest of `{above}`, by two more spaces{dash}."
    reader.report(node.keys[key], "invalid_value", f"This line is beside `{above}`, not under it", hint)
    node.value[above].is_reported = True
    return True


def _report_unknown_option(
    reader: Reader, key: Node, verb: Verb, close: str | None, *, may_be_target: bool
) -> None:
    if key.value in reader.verbs:
        hint = "Put a dash before it, lined up with the dashes of the other steps."
        reader.report(key, "unknown_option", f"`{key.value}` is a second step inside `{verb.name}`", hint)
        return
    if may_be_target and key.value in TARGET_KEYS and verb.main.kind is Kind.TARGET:
        close = f"It belongs to the target: {verb.name}: {{css: ..., {key.value}: ...}}"
    hint = close or f"Its options are {', '.join([*verb.options, *COMMON_OPTIONS])}."
    reader.report(key, "unknown_option", f'`{verb.name}` has no option "{key.value}"', hint)


def _row_names(reader: Reader, given: Mapping[str, Node], declared: Mapping[str, Option]) -> list[str]:
    for key, node in given.items():
        if declared[key].kind in _FIELDS:
            return list(node.keys)
        if declared[key].kind is Kind.SHAPE and isinstance(node.value, str):
            return list(reader.shapes.get(node.value, ()))
    return []


def _check_row_keys(reader: Reader, node: Node, row: list[str]) -> None:
    for each in node.value if isinstance(node.value, list) else [node]:
        name = each.value if isinstance(each.value, str) and not scalars.has_expression(each) else ""
        if name and name not in row and name.removeprefix("-") not in row:
            hint = reader.nearest(name, row) or f"The fields are {', '.join(row[:40])}."
            reader.report(each, "unknown_name", f'The rows have no field "{name.removeprefix("-")}"', hint)


def _option(reader: Reader, node: Node, name: str, option: Option, row: list[str]) -> Any:
    if not option.provides and not option.sees_row:
        return _value(reader, node, name, option)
    seen = row if option.sees_row and option.kind not in _FIELDS else []
    # Each row has a scope of its own. Other loops keep what they save, from one turn to the next.
    keeps_saved = "item" not in option.provides
    earlier = len(reader.unknown_names)
    with reader.scope([*option.provides, *seen], keeps_saved=keeps_saved):
        value = _value(reader, node, name, option)
    if keeps_saved:
        reader.unknown_names[earlier:] = [
            use for use in reader.unknown_names[earlier:] if use[0] not in reader.names
        ]
    return value


def _value(reader: Reader, node: Node, name: str, option: Option) -> Any:
    if option.words and (found := reader.as_word(node, option.words)):
        return found
    if option.words and option.kind in (Kind.TEXT, Kind.TEXTS):

        def word(reader: Reader, node: Node, name: str) -> Any:
            return reader.word(node, name, option.words)

        one = scalars.or_expression(word)
        return (scalars.one_or_list(one) if option.kind is Kind.TEXTS else one)(reader, node, name)
    if option.keys and node.keys:
        entries = reader.known_entries(node, name, f"`{name}`", option.keys)
        return reader.located(node, {key: scalars.text(reader, child, key) for key, child in entries.items()})
    value = reader.read(option.kind.name.lower(), node, name)
    if option.check and isinstance(value, str):
        try:
            option.check(value)
        except CommandError as error:
            reader.report(node, "invalid_value", error.message, error.hint)
    return value
