"""`otto report`."""

import click

from otto_dsl.cli.invocation import Invocation
from otto_dsl.runtime.report.store import find_report


@click.command()
@click.argument("run_id", required=False)
@click.option("--open", "opens", is_flag=True, help="Open it in your browser.")
@click.pass_obj
def command(otto: Invocation, run_id: str | None, opens: bool) -> None:
    """Find the report of a failed or traced run: the newest, or that of RUN_ID."""
    path = find_report(otto.settings.runs_folder, run_id)
    if opens:
        click.launch(str(path))
    otto.finish({"runId": path.stem, "path": str(path)}, lambda value: value["path"])
