"""A watch's `when`: which changes are reported."""

from datetime import datetime

from otto_dsl.core.errors import CommandError
from otto_dsl.formats.flatten import Record
from otto_dsl.language.expressions.template import Environment, Template
from otto_dsl.language.model.program import Command
from otto_dsl.watch import keys
from otto_dsl.watch.compare import Difference


def check_fields(when: Template, rows: list[Record]) -> None:
    """A misspelled field would be null, and nothing would ever be reported."""
    for _, field in sorted(when.keys):
        if rows and not any(field in row for row in rows):
            error = keys.no_such_field(field, "when", rows)
            error.source = when.source
            raise error


def matching(when: Template, differences: list[Difference], command: Command) -> list[Difference]:
    site, now = command.site, datetime.now().astimezone()
    environment = Environment(command.shapes, site.locale, now, lambda: site.home, {}, site.timezone)
    return [each for each in differences if _holds(when, each, environment)]


def _holds(when: Template, difference: Difference, environment: Environment) -> bool:
    rows = {"old": difference.old, "new": difference.new}
    try:
        return bool(when.evaluate(rows, environment))
    except CommandError as error:
        # `new.price < old.price` is false for a new row, and for a row with no price.
        if error.code == "expression_failed" and "null" in error.message.rstrip(".").split():
            return False
        raise
