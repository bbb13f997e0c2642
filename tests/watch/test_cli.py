import csv
import json

import pytest
from jsonschema import validate
from ruamel.yaml import YAML

from otto_dsl.core import settings
from otto_dsl.language.model.bundled import SCHEMAS
from otto_dsl.watch.lint import problems_in

PLANTS = """
    description: Plants.
    inputFields: [{name: limit, type: number}]
    steps:
      - navigate: /plants
      - extract: li
        fields: {name: b, price: {css: i, type: number}, seen: {css: u, type: date}}
        limit: ${{ input.limit }}
"""


def test_a_watch_from_its_start_to_its_removal(otto, web, webhook):
    def stock(**prices):
        rows = (f"<li><b>{name}</b> <i>{price}</i> <u>3 hours ago</u>" for name, price in prices.items())
        web.page("https://shop.test/plants", "".join(rows))

    otto.write("plants.yaml", PLANTS)
    options = ("--every", "1h", "--out", "new.csv", "--notify", "env=HOOK")
    added = otto(
        "watch", "add", "plants", "shop.test", "plants", "limit=3", *options, env={"HOOK": webhook.address}
    )
    with open(added.value["file"], encoding="utf-8") as file:
        validate(YAML(typ="safe").load(file), json.loads((SCHEMAS / "watch.schema.json").read_text("utf-8")))
    stock(Fern=10, Ivy=5, Moss=2, Oak=90)
    assert otto("watch", "run", "--due").value["watches"][0]["key"] == ["name"]

    stock(Palm=30, Fern=8, Ivy=5, Moss=2)
    shown = otto.plain("watch", "run", "plants", cwd=otto.commands).stdout
    assert shown.startswith(
        "plants: 1 new, 1 changed.\n\nChanged  Fern | price: 10 → 8\nNew      Palm | price: 30"
    )
    assert (otto.folder / "new.csv").read_text("utf-8-sig").count("\n") == 2
    assert webhook.titles == ["plants: 1 new, 1 changed"]

    history = csv.DictReader(otto.plain("watch", "show", "plants", "--output", "csv").stdout.splitlines())
    last = list(history)[-1]
    assert [last[name] for name in ("change", "new.name", "old.price", "new.price")] == [
        "changed",
        "Fern",
        "10",
        "8",
    ]

    (otto.commands / "shop.test" / "plants.yaml").unlink()
    [problem] = otto("lint", added.value["file"]).envelope["value"]["problems"]
    assert (problem["code"], problem["line"]) == ("unknown_command", 2)
    assert otto("watch", "remove", "plants").value["runs"] == 2


@pytest.mark.parametrize(
    ("lines", "code", "words"),
    [
        ("at: 25:00", "invalid_value", "not a time of day"),
        ("every: 1h\nat: 08:00", "conflicting_keys", "both"),
        ("evry: 1h", "unknown_key", '"every"'),
        ("when: ${{ price < 5 }}", "unknown_name", "new.price"),
        ("when: new.price < 5", "invalid_value", "${{ new.price < 5 }}"),
        ("keepDays: 0", "invalid_value", "keepDays"),
        ("notify: slack://hunter2", "unknown_key", "secrets"),
        ("input: {limit: many}", "invalid_value", "must be a number"),
    ],
)
def test_lint_points_at_a_mistake(tmp_path, lines, code, words):
    text = f"\ufeffversion: 1\r\nwatch: news.ycombinator.com/getFrontPage\r\n{lines}"
    (file := tmp_path / "news.yaml").write_text(text, "utf-8")
    [problem] = problems_in(file, settings.load({"home": tmp_path}))
    assert (problem.code, problem.source.line) == (code, text.count("\n") + 1)
    assert words in f"{problem.message} {problem.hint}"
    assert "hunter2" not in str(problem)
