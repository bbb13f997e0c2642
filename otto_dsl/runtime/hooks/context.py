"""What a hook is given."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from otto_dsl.browser.bidi.page_rpc import call_in_page_world
from otto_dsl.core.errors import CommandError, did_you_mean
from otto_dsl.language.compiler.hook_signatures import snake_case
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import COMMON_OPTIONS, Kind, Option, Verb
from otto_dsl.runtime.hooks.thread import on_run_thread, on_this_thread
from otto_dsl.runtime.state import RunState
from otto_dsl.steps.registry import VERBS
from otto_dsl.steps.run import Run
from otto_dsl.steps.scope import Names

if TYPE_CHECKING:
    from parsel import Selector

    from otto_dsl.browser.network.interception import Update


class StepMethod(Protocol):
    def __call__(self, main: Any = None, /, **options: Any) -> Any: ...


class Listener(NamedTuple):
    take_updates: Callable[[], list[Update]]
    stop: Callable[[], None]


class Context:
    """A hook's view of its run. Every step is a method: `ctx.fill({"label": "Name"}, with_="Ada")`.

    Names are the YAML ones in snake case, with `_` after a Python keyword. Where YAML has steps, give a
    function of no arguments. Text is never read as an expression.
    """

    def __init__(self, run: Run, state: RunState) -> None:
        self._run = run
        self._state = state

    def __getattr__(self, name: str) -> StepMethod:
        verb = VERBS.get(name.removesuffix("_").replace("_", "-"))
        if verb is None:
            raise AttributeError(f"ctx has no {name}. {did_you_mean(name, dir(self)) or ''}".strip())
        return lambda main=None, /, **options: self._step(verb, main, options)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *map(snake_case, VERBS)]

    @property
    def auth_mode(self) -> str:
        return self._state.request.auth_mode

    @property
    def url(self) -> str:
        return on_run_thread(self._run.browser.url)

    @property
    def seconds_left(self) -> float:
        return self._run.deadline.remaining

    def sleep(self, seconds: float) -> None:
        """Pause, but stop at once if the run is cancelled or out of time."""
        on_run_thread(lambda: self._run.deadline.sleep(seconds))

    def emit(self, event: Any) -> None:
        """Send an event to the caller at once."""
        self._step(VERBS["emit"], event, {})

    def keep_secret(self, token: str) -> None:
        """Keep a token out of errors, logs, reports and recordings."""
        self._run.output.keep_secret(token)

    def execute_script(self, script: str, *arguments: Any) -> Any:
        """Run a function body in the page's own world. It sees `arguments`, and may `await`."""
        body = f"return (async function () {{\n{script}\n}}).apply(window, args)"
        return self._step(VERBS["script"], body, {"with": list(arguments)})

    def execute_script_with_dom_helpers(self, script: str, *arguments: Any) -> Any:
        """The same, with `window.__ottoDeepQuerySelector(root, selector)` and `...All` in the page."""
        tab, deadline = on_run_thread(self._run.browser.tab), self._run.wait_deadline()
        on_run_thread(
            lambda: call_in_page_world(tab.window, tab.context, "helpers.installDomHelpers", (), deadline)
        )
        return self.execute_script(script, *arguments)

    def start_network_interception(self, **options: Any) -> Listener:
        """Watch the tab's responses, until `stop()` or the end of the run."""
        from otto_dsl.browser.network.interception import Interception

        named = {re.sub("_(.)", lambda letter: letter[1].upper(), name): options[name] for name in options}

        def start() -> Listener:
            started = Interception(
                self._run.browser.bare_tab(to_navigate=False), named, self._run.wait_deadline()
            )
            self._state.watching.callback(started.stop)
            return Listener(lambda: on_run_thread(started.take_updates), lambda: on_run_thread(started.stop))

        return on_run_thread(start)

    def selector(self) -> Selector:
        """The page as it is now, open shadow roots included, to search with parsel."""
        from parsel import Selector

        run = self._run
        html = on_run_thread(
            lambda: run.browser.tab().call("serialize.pageHtml", None, deadline=run.wait_deadline())
        )
        return Selector(html, type="html")

    def _step(self, verb: Verb, main: Any, given: Names) -> Any:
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
        step = Step(verb, self._argument(verb.main, main), options)
        return on_run_thread(lambda: self._run.run_steps([step]))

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
        call = on_this_thread(function)

        def run(inner: Run, step: Step) -> Any:
            outer, self._run = self._run, inner
            try:
                return call()
            finally:
                self._run = outer

        # Nobody knows how it uses the page, so it is declared to need one, and rows run it in turn.
        return [Step(Verb("function", "", "", Option(Kind.DATA, ""), run), None, {})]
