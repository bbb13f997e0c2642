"""The commented files that `otto create` starts from. As they stand, they fit the practice site."""

from pathlib import Path

TEMPLATES = {
    "list": "Read a list of things, over all of its pages.",
    "table": "Read a table by its headers.",
    "search": "Type into a search box, and read the results.",
    "form": "Fill in a form, and send it.",
    "api": "Fetch JSON with the browser's cookies, a page at a time.",
    "hook": "Hand part of the work to a Python function.",
}


def read(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")
