import re
import shutil

import pytest

from otto_dsl.language.model.bundled import COMMANDS
from tests.support.corpus import read_capture


@pytest.fixture
def capture(corpus):
    return lambda name: read_capture(corpus / name)


@pytest.fixture
def impatient(run):
    """Puts copies of the bundles first, whose long waits are short, for a test of what never comes."""
    for site in ("reddit.com", "linkedin.com"):
        copy = shutil.copytree(COMMANDS / site, run.commands / site, ignore=shutil.ignore_patterns("checks"))
        for file in copy.glob("*.yaml"):
            file.write_text(re.sub(r"timeout: \d+s", "timeout: 700ms", file.read_text("utf-8")), "utf-8")
