"""switch-tab."""

from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Awaits, Kind, Option, Verb
from otto_dsl.steps.run import LOAD_SECONDS, Run


def _switch_tab(run: Run, step: Step) -> None:
    tab = run.browser.tab()
    first = tab.window.root
    if run.option(step, "switch-tab") == "first":
        tab.return_to(first)
        return
    popups = first.wait_until(
        lambda: [each for each in first.family[1:] if not each.failure], run.wait_deadline()
    )
    if not popups:
        hint = "Check that an earlier step opens one, and that it has not closed itself."
        raise CommandError("popup_not_opened", "No other tab or window is open.", hint=hint)
    tab.switch_to(popups[-1], run.wait_deadline(LOAD_SECONDS))


VERBS = [
    Verb(
        "switch-tab",
        "Go back to the first tab, or on to the latest popup. The other one stays open.",
        "- click: {text: Preview}\n  popup: true\n- switch-tab: first",
        Option(Kind.TEXT, "The tab that the next steps work in.", required=True, words=("first", "popup")),
        _switch_tab,
        awaits=Awaits.ALL,
    )
]
