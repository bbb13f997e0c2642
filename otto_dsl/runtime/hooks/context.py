"""What a hook is given."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from otto_dsl.core.errors import CommandError, did_you_mean
from otto_dsl.language.compiler.hook_signatures import snake_case
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import COMMON_OPTIONS, Kind, Option, Verb
from otto_dsl.runtime import interpreter
from otto_dsl.runtime.step_context import Frame
from otto_dsl.steps.registry import VERBS

if TYPE_CHECKING:
    from parsel import Selector

    from otto_dsl.browser.network.interception import Interception


class StepMethod(Protocol):
    def __call__(self, main: Any = None, /, **options: Any) -> Any: ...


class Context:
    """A hook's view of its run. Every step is a method: `ctx.fill({"label": "Name"}, with_="Ada")`.

    Names are the YAML ones in snake case, with `_` after a Python keyword. Where YAML has steps, give a
    function of no arguments. Text is never read as an expression.
    """

    def __init__(self, frame: Frame) -> None:
        self._frame = frame

    def __getattr__(self, name: str) -> StepMethod:
        verb = VERBS.get(name.removesuffix("_").replace("_", "-"))
        if verb is None:
            raise AttributeError(f"ctx has no {name}. {did_you_mean(name, dir(self)) or ''}".strip())
        return lambda main=None, /, **options: self._run(verb, main, options)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *map(snake_case, VERBS)]

    @property
    def auth_mode(self) -> str:
        return self._frame.state.request.auth_mode

    @property
    def url(self) -> str:
        return self._frame.current_url

    @property
    def seconds_left(self) -> float:
        return self._frame.deadline.remaining

    def sleep(self, seconds: float) -> None:
        """Pause, but stop at once if the run is cancelled or out of time."""
        self._frame.deadline.sleep(seconds)

    def emit(self, event: Any) -> None:
        """Send an event to the caller at once."""
        self._run(VERBS["emit"], event, {})

    def keep_secret(self, token: str) -> None:
        """Keep a token out of errors, logs, reports and recordings."""
        self._frame.keep_secret(token)

    def execute_script(self, script: str, *arguments: Any) -> Any:
        """Run a function body in the page's own world. It sees `arguments`, and may `await`."""
        body = f"return (async function () {{\n{script}\n}}).apply(window, args)"
        return self._run(VERBS["script"], body, {"with": list(arguments)})

    def execute_script_with_dom_helpers(self, script: str, *arguments: Any) -> Any:
        """The same, with `window.__ottoDeepQuerySelector(root, selector)` and `...All` in the page."""
        self._frame.tab.run_in_page_world("helpers.installDomHelpers", deadline=self._frame.patience())
        return self.execute_script(script, *arguments)

    def start_network_interception(self, **options: Any) -> Interception:
        """Watch the tab's responses, until `stop()` or the end of the run."""
        from otto_dsl.browser.network.interception import Interception

        frame = self._frame
        frame.deadline.check()
        named = {
            re.sub("_(.)", lambda letter: letter[1].upper(), name): value for name, value in options.items()
        }
        interception = Interception(frame.bare_tab(to_navigate=False), named, frame.patience())
        frame.state.watching.callback(interception.stop)
        return interception

    def selector(self) -> Selector:
        """The page as it is now, open shadow roots included, to search with parsel."""
        from parsel import Selector

        html = self._frame.tab.call("serialize.pageHtml", None, deadline=self._frame.patience())
        return Selector(html, type="html")

    def _run(self, verb: Verb, main: Any, given: dict[str, Any]) -> Any:
        declared = {**COMMON_OPTIONS, **verb.options}
        yaml_names = {spelling: name for name in declared for spelling in (name, snake_case(name))}
        options = {}
        for keyword, value in given.items():
            name = yaml_names.get(keyword.removesuffix("_"))
            if name is None:
                raise CommandError(
                    "hook_failed",
                    f'`{verb.name}` has no option "{keyword}".',
                    hint=did_you_mean(keyword, map(snake_case, declared)),
                )
            options[name] = self._argument(declared[name], value)
        missing = [name for name, option in verb.options.items() if option.required and name not in options]
        if missing or (verb.main.required and main is None):
            raise CommandError(
                "hook_failed", f"`{verb.name}` needs {missing[0] if missing else 'its argument'}."
            )
        return interpreter.run_step(self._frame, Step(verb, self._argument(verb.main, main), options))

    def _argument(self, option: Option, value: Any) -> Any:
        if option.kind is Kind.STEPS:
            return self._as_steps(value)
        if option.kind is Kind.BRANCHES:
            return [{**branch, "do": self._as_steps(branch["do"])} for branch in value]
        if option.kind is Kind.DURATION and isinstance(value, int | float):
            return f"{round(value * 1000)}ms"
        return value

    def _as_steps(self, function: Callable[[], Any]) -> list[Step]:
        if not callable(function):
            raise CommandError("hook_failed", "Where YAML has a list of steps, a hook gives a function.")

        def run(frame: Frame, step: Step) -> Any:
            outer, self._frame = self._frame, frame
            try:
                return function()
            finally:
                self._frame = outer

        # Its kind of page use is unknown, so it is declared as the most demanding: rows run it in turn.
        return [Step(Verb("function", "", "", Option(Kind.DATA, ""), run), None, {})]
