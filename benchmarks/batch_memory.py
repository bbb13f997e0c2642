"""Whether memory grows with a batch's length: the client, the service, the driver and the browser together.

python -m benchmarks.batch_memory
"""

from __future__ import annotations

import json
import statistics

import click

from benchmarks.harness import Bench, bench, markdown_table, megabytes, sampling
from benchmarks.publish import publish_option, show

_LENGTHS = (200, 2000)
_COMMAND = """
description: The lines of one page.
inputFields:
  - {name: page, type: number}
steps:
  - navigate: https://shop.test/pages/${{ input.page }}
  - extract: li
    fields: {name: b, note: i}
"""
_LINES = 20


def measure(b: Bench, length: int) -> list[object]:
    (b.folder / "pages.csv").write_text("\n".join(["page", *map(str, range(length))]))
    b.otto.stop()
    b.otto("run", "shop.test", "lines", "page=0")
    service = b.otto("status").value["pid"]
    with b.otto.start(
        "batch", "shop.test", "lines", "--inputs", "pages.csv", "--out", "out.ndjson"
    ) as client:

        def sample() -> tuple[float, float, float]:
            own = megabytes(client.pid)
            return own, megabytes(service), own + megabytes(service, with_children=True)

        with sampling(sample, every=0.5) as samples:
            _, said = client.communicate()
    with (b.folder / "out.ndjson").open() as results:
        names = [json.loads(line)["result"][0]["name"] for line in results if not client.returncode]
    if names != [f"/pages/{number}" for number in range(length)]:
        raise SystemExit(f"The batch gave wrong results. {said}")
    clients, services, totals = zip(*samples, strict=True)
    figures = max(clients), max(services), statistics.median(totals[len(totals) * 3 // 4 :]), max(totals)
    return [f"{length:,}", *map(round, figures)]


@click.command()
@publish_option
def main(publish: bool) -> None:
    with bench() as b:
        b.otto.write("lines.yaml", _COMMAND)
        b.web.route(
            "https://shop.test/pages/*",
            lambda request: f"<li><b>{request.path}</b><i>{'note ' * 40}</i>" * _LINES,
        )
        rows = [measure(b, length) for length in _LENGTHS]
    columns = ["Rows", "Client, peak MB", "Service, peak MB", "All, last quarter, MB", "All, peak MB"]
    show("batch-memory", markdown_table(columns, rows), publish=publish)


if __name__ == "__main__":
    main()
