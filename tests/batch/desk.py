"""Batches of payments against a real ledger, with no site: a test says how each row ends."""

from contextlib import contextmanager

from otto_dsl.actions.call import library_of
from otto_dsl.batch import ledger, old_journals, resume
from otto_dsl.batch.batch import Batch
from otto_dsl.batch.inputs.reader import InputFile
from otto_dsl.batch.inputs.rows import read_rows
from otto_dsl.batch.ledger import Outcome

PAY = """
site: bank.test
description: Pay someone.
inputFields:
  - {name: name, type: string}
  - {name: amount, type: number, optional: true}
  - {name: currency, type: string, default: EUR}
  - {name: status, type: string, optional: true}
steps:
  - fetch: /pay
    json: ${{ input }}
    commit: true
"""


class Desk:
    def __init__(self, folder):
        self.folder, self.state = folder, folder / "state"
        self.use(PAY)

    def use(self, text, name="pay.yaml"):
        (self.folder / name).write_text(text)
        self.command = library_of([]).file(self.folder / name)

    @contextmanager
    def batch(self, file, text=None, for_all=None, sheet=None):
        if text is not None:
            (self.folder / file).write_text(text)
        read = read_rows(InputFile(self.folder / file, sheet), self.command, for_all or {})
        with ledger.opened(self.state) as opened:
            batch = Batch(opened, self.command, read)
            old_journals.migrate(self.state, batch)
            yield batch

    def send(self, file, text=None, ends=None, for_all=None, sheet=None, **intent):
        """The names that were sent; or, if there is a choice to make, the names that it is about."""
        intent = resume.Intent(**intent)
        with self.batch(file, text, for_all, sheet) as batch:
            plan = resume.plan(batch, intent)
            if plan.sent_by_others and not (intent.skips_sent or intent.sends_again):
                return {"another batch sent": _names(each.row for each in plan.sent_by_others)}
            if plan.sent_by_this_batch and not intent.resumes:
                return {"this batch sent": _names(each.row for each in plan.sent_by_this_batch)}
            resume.begin(batch, intent, plan)
            statuses = dict(zip(plan.to_run, ends or ["done"] * len(plan.to_run), strict=False))
            for row, status in statuses.items():
                batch.record(row, status, Outcome(row.inputs), is_sent=status != "failed")
            return _names(statuses)


def _names(rows):
    return [row.inputs["name"] for row in rows]
