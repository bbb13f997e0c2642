"""Follows docs/guide/tutorial.md as it is written: its commands, its edits, and the output that it shows."""

import re
import shlex
from datetime import UTC, datetime, timedelta
from urllib.parse import urljoin

import pytest
from openpyxl import load_workbook

from otto_dsl.authoring.practice import DEFAULT_PORT, shop
from tests.support.cli import ROOT
from tests.support.shells import needs_powershell, powershell

TUTORIAL = ROOT / "docs" / "guide" / "tutorial.md"
ADDRESS = f"localhost:{DEFAULT_PORT}"
INSTRUCTION = re.compile(
    r"```sh\n(?P<line>.*?)\n```"
    r"|```text\n(?P<shown>.*?)\n```"
    r"|In `(?P<grown>\S+)`, add these lines under the line that starts with `(?P<anchor>.*?)`"
    r".*?```yaml\n(?P<lines>.*?)\n```"
    r"|In `(?P<changed>\S+)`, change `(?P<old>.*?)` to `(?P<new>.*?)`",
    re.DOTALL,
)


class Reader:
    def __init__(self, otto, shell):
        self.otto = otto
        self.shell = shell
        self.address = ADDRESS
        self.output = ""
        self.failures = []

    def follow(self, instruction):
        if instruction["line"]:
            self.type(instruction["line"].replace(ADDRESS, self.address))
        elif instruction["shown"]:
            self.see(instruction["shown"].replace(ADDRESS, self.address))
        elif instruction["grown"]:
            anchor = rf"(?m)^ *{re.escape(instruction['anchor'])}.*\n"
            self.edit(instruction["grown"], anchor, lambda line: f"{line[0]}{instruction['lines']}\n")
        else:
            self.edit(instruction["changed"], re.escape(instruction["old"]), instruction["new"])

    def type(self, line):
        if line == "otto demo":
            # The first option stands for a terminal.
            outcome = self.shell(self.otto, f"{line} --background --port 0")
            self.address = re.search(r"localhost:\d+", outcome.stderr)[0]
        elif line.startswith("otto login "):
            outcome = self.sign_in(line.split()[2])
        else:
            outcome = self.shell(self.otto, line)
        self.output = outcome.stdout + outcome.stderr
        if outcome.code:
            self.failures.append(self.output)

    def sign_in(self, url):
        """Sends the form that a person fills in. The window of `otto login` is tested with the engine."""
        steps = f"""
            - navigate: {url}
            - fetch: {urljoin(url, "/login")}
              method: POST
              form: {{username: Gardener}}
        """
        return self.otto.run(steps, site="localhost")

    def see(self, shown):
        output = " ".join(self.output.split())
        for line in shown.splitlines():
            assert " ".join(line.strip("…").split()) in output, self.output

    def edit(self, name, pattern, replacement):
        file = self.otto.folder / name
        text, count = re.subn(pattern, replacement, file.read_text("utf-8"))
        assert count == 1, text
        file.write_text(text, "utf-8")


def posix(otto, line):
    program, *words = shlex.split(line)
    assert program == "otto"
    return otto.plain(*words)


@pytest.mark.parametrize("shell", [posix, pytest.param(powershell, marks=needs_powershell)])
def test_the_tutorial_does_what_it_says(own_otto, shell):
    text = TUTORIAL.read_text("utf-8")
    instructions = list(INSTRUCTION.finditer(text))
    assert sum(each[0].count("```") for each in instructions) == text.count("```")

    reader = Reader(own_otto, shell)
    for instruction in instructions:
        reader.follow(instruction)

    assert ["downlod" in each for each in reader.failures] == [True], "only the planned mistake may fail"
    _, *rows = load_workbook(own_otto.folder / "stock.xlsx").active.values
    assert [row[:2] for row in rows] == [(plant.name, plant.price) for plant in shop.PLANTS]
    last_month = datetime.now(UTC).replace(day=1) - timedelta(days=1)
    assert sorted(file.name for file in (own_otto.folder / "invoices").iterdir()) == [
        f"INV-{last_month:%y%m}{day}.pdf" for day in ("01", "12", "24")
    ]
