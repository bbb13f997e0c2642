"""Compiles targets and conditions."""

import re
from functools import lru_cache
from typing import Any

from otto_dsl.core import limits
from otto_dsl.core.errors import did_you_mean
from otto_dsl.language.compiler import css, scalars, selector_hints
from otto_dsl.language.compiler.context import Reader
from otto_dsl.language.expressions import escaping
from otto_dsl.language.expressions.parser import OPEN
from otto_dsl.language.model import grammar
from otto_dsl.language.model.aria_roles import ROLES
from otto_dsl.language.source.nodes import Node
from otto_dsl.language.values import durations

_WANTED = "CSS, or a target such as {text: Save}"
MAX_HINTED_LENGTH = 1000
_XPATH_WORDS = """
    last position count id local-name namespace-uri name string concat starts-with contains
    substring-before substring-after substring string-length normalize-space translate boolean not true
    false lang number sum floor ceiling round node text comment processing-instruction and or div mod
"""
_XPATH_FUNCTIONS = frozenset(_XPATH_WORDS.split())


def target(reader: Reader, node: Node, name: str, *, relative: bool = False) -> Any:
    if not isinstance(node.value, dict):
        return _bare_selector(reader, node, name, relative)
    entries = reader.known_entries(node, name, "A target", grammar.TARGET_KEYS)
    if not node.value:
        reader.report(node, "invalid_value", "This target is empty", f"Give it {_WANTED}.")
    return reader.located(node, {key: part(reader, node, key, relative) for key in entries})


def inner_target(reader: Reader, node: Node, name: str) -> Any:
    return target(reader, node, name, relative=True)


def part(reader: Reader, mapping: Node, key: str, relative: bool) -> Any:
    """One key of a target."""
    node, relative = mapping.value[key], relative or "in" in mapping.value
    if node.value == [] and not node.is_reported:
        reader.report(
            node, "invalid_value", f"`{key}` is an empty list, so nothing would match", "Add an item."
        )
    elif key == "css":
        return _selector(reader, node, key, relative)
    elif key == "anyOf":
        return [target(reader, each, key, relative=relative) for each in reader.items(node, key)]
    return reader.follow(grammar.TARGET_KEYS[key], node, key)


def role(reader: Reader, node: Node, name: str) -> Any:
    value = scalars.text(reader, node, name)
    # Only a warning, since a page may make up a role of its own.
    if isinstance(value, str) and value.isalpha() and value.lower() not in ROLES:
        hint = (
            did_you_mean(node.value, ROLES) or "Common ones are button, link, textbox, checkbox and heading."
        )
        reader.warn(node, "invalid_value", f'"{node.value}" is not a standard role', hint)
    return value


def _bare_selector(reader: Reader, node: Node, name: str, relative: bool) -> Any:
    """A string where a target goes is CSS, but people also put other things there."""
    text = node.value if isinstance(node.value, str) and not node.is_null else ""
    if len(text) > limits.EXPRESSION_CHARACTERS:
        return _selector(reader, node, name, relative)
    written = re.sub(r"\$\{\{.*?\}\}", "", text, flags=re.DOTALL)
    if re.match(r"https?://|/\w*$", text):
        hint = "To wait for a page or to test for it, write {url: pattern}. For a fixed value, {value: ...}."
        reader.report(node, "invalid_selector", f"`{name}` needs an element, but this is an address", hint)
    elif len(text) < MAX_HINTED_LENGTH and (meant := selector_hints.meant_by(text)):
        message = f"This is {meant[0]}, where CSS is expected"
        reader.report(node, "invalid_selector", message, reader.rewrite(node, meant[1]))
    elif (
        text[:1] not in "“‘"
        and not scalars.NEAR_EXPRESSION.search(written)
        and (css.is_words(written) or text.startswith("text="))
    ):
        _report_words(reader, node, name, relative)
    else:
        return _selector(reader, node, name, relative)
    return None


def _report_words(reader: Reader, node: Node, name: str, relative: bool) -> None:
    text, verb = node.value, reader.verbs.get(name)
    key = "label" if verb and f"{name}: {{label:" in verb.example else "text"
    hint = reader.rewrite(node, f"{{{key}: {selector_hints.in_braces(text.removeprefix('text='))}}}")
    if verb and verb.main.words and name not in reader.step_options:
        hint = f"`{name}` takes a target, or {' or '.join(verb.main.words)}. For example:\n{verb.example}"
    elif re.fullmatch(r"[a-z]\w*", text) and (relative or (verb and f"{name}: ." in verb.example)):
        hint = f"If it is a class, it needs a dot. {reader.rewrite(node, f'.{text}')}\nIf it is words: {hint}"
    elif re.fullmatch(r"[a-z][\w.]*", text):
        hint += f"\nIf it is the name of an element, write {{css: {text}}}."
    message = f'"{text}" looks like words on the page, but would be read as CSS'
    reader.report(node, "words_as_selector", message, hint)


def _selector(reader: Reader, node: Node, name: str, relative: bool) -> Any:
    value = scalars.template(reader, node, name, escaping.CSS, "CSS" if name == "css" else _WANTED)
    if value is None:
        return None
    selector = re.sub(r"(:nth-[\w-]+\([^()]*)\0", r"\g<1>1", scalars.sample(value, "\0")).replace("\0", "x")
    if fault := css.fault_in(selector, relative):
        hint = (
            fault.hint or "CSS looks like .price, #total or nav a. For words on the page, write {text: ...}."
        )
        hint = "A comment starts with # and a space." if " // " in selector else hint
        reader.report(node, "invalid_selector", f"This is not valid CSS: {fault.reason}", hint)
    elif (classes := re.fullmatch(r"(\w*\.[\w-]+) ([a-z]+)", selector)) and classes[2] not in css.ELEMENTS:
        hint = f"If it is a second class of the same element, write {classes[1]}.{classes[2]}"
        reader.warn(node, "invalid_selector", f'HTML has no element called "{classes[2]}"', hint, classes[2])
    return value


def xpath(reader: Reader, node: Node, name: str) -> Any:
    value = scalars.template(reader, node, name, escaping.XPATH)
    if value is not None and (fault := xpath_fault(scalars.sample(value, "1"))):
        reader.report(node, "invalid_selector", f"This is not valid XPath: {fault.reason}", fault.hint)
    return value


@lru_cache(maxsize=1024)
def xpath_fault(path: str) -> css.Fault | None:
    from lxml import etree

    if len(path) > limits.EXPRESSION_CHARACTERS:
        return css.TOO_LONG
    try:
        etree.XPath(path)
    except (etree.XPathError, ValueError) as error:
        return css.Fault(str(error).lower(), "Check its brackets and quotes. It looks like //a[@rel='next'].")
    for function in re.findall(r"(?<![\w-])([a-zA-Z][\w-]*+)\s*\(", re.sub(r"'[^']*'|\"[^\"]*\"", "", path)):
        if function not in _XPATH_FUNCTIONS:
            hint = (
                did_you_mean(function, _XPATH_FUNCTIONS - {"starts-with"}) or "Browsers have XPath 1.0 only."
            )
            return css.Fault(f"browsers have no {function}()", hint)
    return None


def target_or_url(reader: Reader, node: Node, name: str) -> Any:
    is_url = isinstance(node.value, str) and node.value.startswith(("http://", "https://", "/", OPEN))
    return (scalars.url if is_url else target)(reader, node, name)


def condition(reader: Reader, node: Node, name: str) -> Any:
    if isinstance(node.value, dict) and "url" in node.value:
        return reader.record(node, name, grammar.URL_CONDITION)
    if not isinstance(node.value, str) or len(node.value) > limits.EXPRESSION_CHARACTERS:
        return target(reader, node, name)
    if isinstance(node.data(), bool):
        return node.data()
    written = re.sub(r"\$\{\{.*\}\}", "", node.value, flags=re.DOTALL).strip()
    if (node.value.lstrip().startswith(OPEN) and not written) or _is_test(reader, node.value):
        return scalars.expression(reader, node, name, "a test")
    return target(reader, node, name)


def _is_test(reader: Reader, text: str) -> bool:
    """Whether it is `input.more` or `${{ count }} > 3`, where CSS would silently never match."""
    first = re.match(r"(?:not )?([\w-]+)(?:\.(\w+))?", text)
    if first and first[1] == "input" and first[2] in (reader.inputs or ()):
        return True
    if first and first[1] in reader.names and first[1] not in css.ELEMENTS:
        return True
    return bool(re.search(r"\s(==|!=|<=?|>=)\s|\s>\s*\d|\}\} (and|or) ", re.sub(r"\[.*\]", "", text)))


def condition_or_duration(reader: Reader, node: Node, name: str) -> Any:
    if isinstance(node.value, str) and re.fullmatch(r"[0-9.]*[0-9] ?[a-z]*", node.value):
        return scalars.literal_duration(reader, node, name)
    if isinstance(node.value, str) and durations.is_duration(re.sub(r"^\$\{\{.*\}\}", "1", node.value)):
        return scalars.text(reader, node, name)
    return condition(reader, node, name)


def saved_value(reader: Reader, node: Node, name: str) -> Any:
    """Data; but a target that is kept for later has its values escaped, like any other."""
    keys = node.keys.keys()
    if keys <= grammar.TARGET_KEYS.keys() and not keys.isdisjoint(("css", "xpath", "anyOf")):
        return inner_target(reader, node, name)
    return scalars.data(reader, node, name)
