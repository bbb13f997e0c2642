"""Follows docs/guide/tutorial.md as it is written: its commands, its edits, and the output that it shows."""

import re
import shlex
from datetime import UTC, datetime, timedelta
from urllib.parse import urljoin

from openpyxl import load_workbook

from otto_dsl.authoring.practice import DEFAULT_PORT, shop
from tests.support.cli import ROOT

TUTORIAL = ROOT / "docs" / "guide" / "tutorial.md"
INSTRUCTION = re.compile(
    r"```sh\n(?P<line>.*?)\n```"
    r"|```text\n(?P<shown>.*?)\n```"
    r"|In `(?P<grown>\S+)`, add these lines under the line that starts with `(?P<anchor>.*?)`"
    r".*?```yaml\n(?P<lines>.*?)\n```"
    r"|In `(?P<changed>\S+)`, change `(?P<old>.*?)` to `(?P<new>.*?)`",
    re.DOTALL,
)


class Reader:
    def __init__(self, otto):
        self.otto = otto
        self.output = ""
        self.failures = []

    def follow(self, instruction):
        if instruction["line"]:
            self.type(*shlex.split(instruction["line"]))
        elif instruction["shown"]:
            self.see(instruction["shown"])
        elif instruction["grown"]:
            anchor = rf"(?m)^ *{re.escape(instruction['anchor'])}.*\n"
            self.edit(instruction["grown"], anchor, lambda line: f"{line[0]}{instruction['lines']}\n")
        else:
            self.edit(instruction["changed"], re.escape(instruction["old"]), instruction["new"])

    def type(self, program, *words):
        assert program == "otto"
        outcome = self.sign_in(words[1]) if words[0] == "login" else self.otto.plain(*words)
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


def test_the_tutorial_does_what_it_says(own_otto, practice_site):
    text = TUTORIAL.read_text("utf-8").replace(f"localhost:{DEFAULT_PORT}", f"localhost:{practice_site.port}")
    instructions = list(INSTRUCTION.finditer(text))
    assert sum(each[0].count("```") for each in instructions) == text.count("```")

    reader = Reader(own_otto)
    for instruction in instructions:
        reader.follow(instruction)

    assert ["downlod" in each for each in reader.failures] == [True], "only the planned mistake may fail"
    _, *rows = load_workbook(own_otto.folder / "stock.xlsx").active.values
    assert [row[:2] for row in rows] == [(plant.name, plant.price) for plant in shop.PLANTS]
    last_month = datetime.now(UTC).replace(day=1) - timedelta(days=1)
    assert sorted(file.name for file in (own_otto.folder / "invoices").iterdir()) == [
        f"INV-{last_month:%y%m}{day}.pdf" for day in ("01", "12", "24")
    ]
