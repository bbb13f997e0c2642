import json
import re
import shutil
from contextlib import contextmanager

import pytest

from otto_dsl.errors import CommandError
from otto_dsl.language.bundled import COMMANDS


@pytest.fixture
def capture(corpus):
    """Gives a capture's text and its model-labelled expected values."""

    def read(name):
        path = corpus / name
        return path.read_text("utf-8"), json.loads(path.with_suffix(".expected.json").read_bytes())

    return read


@pytest.fixture
def fails():
    @contextmanager
    def expect(code):
        with pytest.raises(CommandError) as caught:
            yield caught
        assert caught.value.code == code, caught.value.message

    return expect


@pytest.fixture
def impatient(run):
    """Puts copies of the bundles first, whose long waits are short, for a test of what never comes."""
    for site in ("reddit.com", "linkedin.com"):
        copy = shutil.copytree(COMMANDS / site, run.commands / site, ignore=shutil.ignore_patterns("checks"))
        for file in copy.glob("*.yaml"):
            file.write_text(re.sub(r"timeout: \d+s", "timeout: 700ms", file.read_text("utf-8")), "utf-8")
