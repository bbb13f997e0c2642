"""A step as a plain sentence."""

import re
from pathlib import Path
from typing import Any

from otto_dsl.authoring.codegen import text_edits
from otto_dsl.authoring.editing import outline
from otto_dsl.authoring.editing.outline import WrittenStep
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.verb import Kind

MAX_VALUE_LENGTH = 90
# `{}` is the main argument, and `{key}` an option. A part in [ ] is left out unless its option is given.
_TEMPLATES = {
    "navigate": "Open {}[ with {query}]",
    "wait": "Wait for {}[ to be {state}]",
    "click": "Click {}",
    "hover": "Move the mouse over {}",
    "fill": "Type {with} into {}",
    "select": "Choose {with} in {}",
    "check": "Tick {}[ if {with}]",
    "upload": "Give the file {with} to {}",
    "press": "Press the key {}[ in {on}]",
    "scroll": "Scroll to {}",
    "extract": "Read [{fields} from ]{}[, going on through {next}]",
    "deep-query": "Look for {}",
    "fetch": "Request {}",
    "each": "Go through {}",
    "repeat": "Repeat {} times[, until {until}]",
    "intercept": "Collect the page's responses from {}",
    "read": "Read {}",
    "download": "Download {}[ to {to}]",
    "screenshot": "Take a picture of {}",
    "set": "Remember {}",
    "choose": "Take the first case that fits",
    "assert": "Make sure of {}",
    "fail": "Stop with the error {}",
    "call": "Run the command {}",
    "warn": "Warn: {}",
    "emit": "Report {}",
    "return": "Give {} as the result",
    "hook": "Run the Python function {}",
    "script": "Run some JavaScript in the page",
}
_TARGET_KINDS = (Kind.TARGET, Kind.CONDITION, Kind.CONDITION_OR_DURATION, Kind.TARGET_OR_URL)
_TARGET_WORDS = {
    "text": "“{}”",
    "name": "“{}”",
    "label": "the field “{}”",
    "placeholder": "the field that says “{}”",
    "contains": "something that says “{}”",
    "url": "an address like {}",
    "css": "{}",
}


def sentence(step: WrittenStep) -> str:
    if not step.verb:
        return "This is not a step that otto knows"
    values, options = step.node.data(), outline.options_of(step.verb)
    if step.verb.name == "check" and isinstance(values.get("with"), bool):
        return f"{'Tick' if values['with'] else 'Clear'} {target_words(values['check'])}"

    def words(placeholder: re.Match[str]) -> str:
        assert step.verb
        key = placeholder[1] or step.verb.name
        if options[key].kind in _TARGET_KINDS:
            return target_words(values.get(key))
        if key == "query" and isinstance(values[key], dict):
            return _words([f"{name} = {_words(value)}" for name, value in values[key].items()])
        is_typed = key == "with" and "${{" not in str(values.get(key))
        return f"“{_words(values.get(key))}”" if is_typed else _words(values.get(key))

    template = _TEMPLATES.get(step.verb.name, step.verb.summary.partition(".")[0])
    template = re.sub(r"\[(.*?\{(\w+)\}.*?)\]", lambda part: part[1] * (part[2] in values), template)
    return re.sub(r"\{(\w*)\}", words, template)


def sentence_at(file: str, line: int) -> str | None:
    """The innermost step on this line of a file."""
    try:
        text = Path(file).read_text("utf-8-sig")
        steps = [each for each in outline.all_steps(text, text_edits.parse(text)) if line in each.lines]
    except (OSError, ValueError, CommandError):
        return None
    return sentence(steps[-1]) if steps else None


def target_words(target: Any) -> str:
    if not isinstance(target, dict):
        return _words(target)
    if isinstance(choices := target.get("anyOf"), list):
        return " or ".join(map(target_words, choices))
    key = next((key for key in _TARGET_WORDS if key in target), None)
    named = _TARGET_WORDS[key].format(_words(target[key])) if key else ""
    if "role" in target:
        named = f"the {_words(target['role'])} {named}".strip()
    named = named or ", ".join(f"{key} {_words(value)}" for key, value in target.items())
    return f"{named} in {target_words(target['in'])}" if "in" in target else named


def _words(value: Any) -> str:
    if isinstance(value, dict):
        value = [key for key in value if not key.startswith("_")]
    if isinstance(value, list):
        *first, last = list(map(_words, value)) or ["nothing"]
        return f"{', '.join(first)} and {last}" if first else last
    text = "nothing" if value is None else " ".join(str(value).split())
    text = re.sub(r"\$\{\{ ?(?:input\.(\w+)|(.*?)) ?\}\}", lambda found: f"‹{found[1] or found[2]}›", text)
    return text if len(text) <= MAX_VALUE_LENGTH else f"{text[:MAX_VALUE_LENGTH]}…"
