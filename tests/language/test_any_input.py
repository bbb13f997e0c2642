"""Seeded damage to valid inputs never brings a traceback, or a position outside the file."""

import json
import random
import re

import pytest

from scripts import fuzz

PIECES = [
    "${{",
    "}}",
    "\n",
    "\n  ",
    "- ",
    ": ",
    "&a ",
    "*a",
    "<<: ",
    "[]",
    "{}",
    "null",
    "---",
    "\r",
    "\ufeff",
    "1e999",
]
PIECES += [*"{}[](),:#&*!|>'\"%@`?\\\t.~$=-0é“\x00\x85"]
VALUES = [None, True, -1, 1e99, "", "${x}", "${{", "end", "if", "a\nb", [], {}, [[]], [None], "\ud800"]


def damaged_text(text, others, chance):
    tokens = re.findall(r"\w+|\W", text) or [""]
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(tokens) + 1)
        borrowed = re.findall(r"\w+|\W", chance.choice(others)) or [""]
        tokens[start : start + chance.choice((0, 1, 1, 4))] = [
            chance.choice(chance.choice((PIECES, borrowed)))
        ]
    return "".join(tokens)


def damaged_data(value, texts, chance):
    if chance.random() < 0.03:
        return chance.choice(chance.choice((VALUES, texts)))
    if isinstance(value, dict):
        return {key: damaged_data(child, texts, chance) for key, child in value.items()}
    return [damaged_data(child, texts, chance) for child in value] if isinstance(value, list) else value


def inputs(name, count, seed=0):
    chance, seeds = random.Random(seed), fuzz.seeds(name)
    for _ in range(count):
        text = chance.choice(seeds)
        if name == "importer":
            yield json.dumps(damaged_data(json.loads(text), re.findall(r'"([^"\\]*)"', text), chance))
        else:
            yield damaged_text(text, seeds, chance)


@pytest.mark.parametrize(
    ("name", "count"), [("loader", 500), ("expression", 3000), ("selector", 3000), ("importer", 200)]
)
def test_damaged_input_brings_no_traceback_and_no_position_outside_the_file(name, count):
    for text in [*fuzz.seeds(name), *inputs(name, count)]:
        try:
            fuzz.PROPERTIES[name](text)
        except Exception as error:
            raise AssertionError(f"for {text!r}") from error
