"""A site's `blockedWhen`, checked on arrival at a page."""

from otto_dsl.browser.elements.targets import Condition
from otto_dsl.core.errors import CommandError
from otto_dsl.steps import conditions
from otto_dsl.steps.run import Run

# Some block pages only test that the browser runs scripts, and then move on by themselves.
_MOVING_ON_SECONDS = 3


def raise_if_blocked(run: Run) -> None:
    if not run.command.site.blocked_when:
        return None
    grace = run.deadline.within(_MOVING_ON_SECONDS)
    while True:
        try:
            return _check(run)
        except CommandError as error:
            if error.code != "site_blocked" or grace.expired:
                raise
        if not _has_scripts(run):
            return _check(run)  # the page may have moved on meanwhile
        run.browser.page().wait_for_change(grace)


def _check(run: Run) -> None:
    site = run.command.site
    run.browser.page().raise_if_blocked(run.deadline)
    if any(run.evaluate(sign) for sign in site.blocked_when if conditions.is_expression(sign)):
        raise CommandError("site_blocked", f"{site.name} shows a block page.")


def _has_scripts(run: Run) -> bool:
    has_scripts: Condition = {"target": {"css": "script"}, "state": "attached"}
    return run.browser.page().first_holding([has_scripts], run.deadline) is not None
