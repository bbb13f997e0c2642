"""drag."""

from otto_dsl.browser.elements.dragging import drag
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Awaits, Effect, Kind, Option, Verb
from otto_dsl.steps.run import LOAD_SECONDS, Run
from otto_dsl.steps.targets import resolve_target


def _drag(run: Run, step: Step) -> None:
    source, destination = resolve_target(run, step.main), resolve_target(run, step.options["to"])
    drag(run.browser.page(), source, destination, run.wait_deadline(), run.wait_deadline(LOAD_SECONDS))


VERBS = [
    Verb(
        "drag",
        "Drag something with the mouse, drop it on something else, and check that the page took it.",
        "- drag: {text: Cherry}\n  to: {text: Apple}",
        Option(Kind.TARGET, "What to drag, or its handle.", required=True),
        _drag,
        {
            "to": Option(
                Kind.TARGET, "Where to drop it. In a list, it takes this item's place.", required=True
            )
        },
        effect=lambda step: Effect.PRESS,
        awaits=Awaits.ALL,
        announces_action=True,
    )
]
