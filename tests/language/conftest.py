from datetime import UTC, datetime

import pytest

from otto_dsl.language.expressions import escaping, template
from otto_dsl.language.library.library import Library
from otto_dsl.steps.registry import VERBS
from tests.support.running import whole_file, write_text


@pytest.fixture(scope="session")
def value():
    """value("${{ a + 1 }}", a=1)"""

    def evaluate(text, into=escaping.TEXT, /, shapes=None, locale=None, **names):
        now = datetime(2026, 3, 31, 12, tzinfo=UTC)
        environment = template.Environment(shapes or {}, locale, now, lambda: "https://shop.test/a/b")
        return template.evaluate(template.Template(text, into), names, environment)

    return evaluate


@pytest.fixture
def write(tmp_path):
    return lambda name, text: write_text(
        tmp_path / name, text if "site." in name or ".py" in name else whole_file(text)
    )


@pytest.fixture
def load(tmp_path):
    """The command that a file's bytes, or its steps alone, compile to."""

    def compiled(content):
        file = tmp_path / "shop.test" / "example.yaml"
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else whole_file(content).encode())
        return Library([tmp_path], VERBS).command("shop.test", "example")

    return compiled
