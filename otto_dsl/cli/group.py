"""The click group behind `otto`. Its usage errors become errors like any other."""

import glob
import os
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from otto_dsl import __version__
from otto_dsl.cli import fast_path, options
from otto_dsl.cli.command_table import SECTIONS, SUMMARIES, location_of
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.core.errors import did_you_mean
from otto_dsl.core.options import MILLISECONDS, Option
from otto_dsl.language.compiler import schema_cache

Function = TypeVar("Function", bound=Callable[..., Any])
_TAKE_MANY_FILES = ("lint", "check")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUMMARIES:
            return None
        module, name = location_of(cmd_name)
        command: click.Command = getattr(import_module(f"otto_dsl.cli.commands.{module}"), name)
        command.name, command.short_help = cmd_name, SUMMARIES[cmd_name]
        command.help = command.help or SUMMARIES[cmd_name]
        command.epilog = command.epilog or "`otto --help` lists the options that every command takes."
        return command

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """Click would import every command to get its summary."""
        names = [
            CompletionItem(name, help=SUMMARIES[name]) for name in SUMMARIES if name.startswith(incomplete)
        ]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in SUMMARIES and not ctx.resilient_parsing:
            hint = did_you_mean(args[0], [*SUMMARIES, "--version"]) or "`otto --help` lists them."
            if "." in args[0]:
                hint = f"To run a site's command or a file: otto run {' '.join(args[:2])}"
            raise usage_error(f'"{args[0]}" is not a command of otto.', hint)
        return super().resolve_command(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, summaries in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(15), summary) for name, summary in summaries.items()])
        with formatter.section("Options, before or after the command"):
            formatter.write_dl([row for each in self.get_params(ctx) if (row := each.get_help_record(ctx))])


def with_options(*declared: Option) -> Callable[[Function], Function]:
    """Each becomes a keyword argument under its key: None, or False, if it is not given."""

    def decorate(function: Function) -> Function:
        for option in reversed(declared):
            function = click_option(option)(function)
        return function

    return decorate


def click_option(option: Option, **more: Any) -> Callable[[Function], Function]:
    return click.option(option.flag, option.key, **_as_click(option), **more)


def milliseconds(text: str) -> int:
    """A click type."""
    if (number := options.milliseconds(str(text))) is None:
        raise click.BadParameter(f'"{text}" is not a whole number of milliseconds. 5 seconds is 5000.')
    return number


def given(values: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in values.items() if value is not None and value is not False}


def _as_click(option: Option) -> dict[str, Any]:
    if option.metavar is None:
        return {"help": option.description, "is_flag": True}
    types = {MILLISECONDS: milliseconds, "FILE": click.Path(), "DIR": click.Path()}
    return {"help": option.description, "metavar": option.metavar, "type": types.get(option.metavar)}


def root() -> Commands:
    return Commands(
        "otto",
        help="otto turns websites into commands. New here? Try `otto demo`.",
        params=[
            # These are for help and completion only: the entry point has taken them out of the line.
            *(click.Option([each.flag], expose_value=False, **_as_click(each)) for each in options.GLOBAL),
            click.Option(["--version"], is_flag=True, help="Show the version."),
        ],
        callback=_without_command,
        invoke_without_command=True,
        subcommand_metavar="COMMAND [ARGUMENTS]...",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


@click.pass_context
def _without_command(context: click.Context, /, version: bool) -> None:
    otto: Invocation = context.obj
    if version:
        otto.finish({"version": __version__}, lambda _: f"otto {__version__}")
        context.exit()
    if context.invoked_subcommand is None:
        raise click.exceptions.NoArgsIsHelpError(context)


def dispatch(otto: Invocation, words: list[str]) -> None:
    group = root()
    if otto.name == "help":
        words = [*words[1:], "--help"]
    elif otto.name in _TAKE_MANY_FILES:
        words = [each for word in words for each in _expanded(word)]
    try:
        if _asks_for_help(words) and otto.prints_envelopes:
            otto.finish({"help": _help_for(group, words)})
            return
        with group.make_context("otto", words, obj=otto) as context:
            if not _asks_for_help(words):
                schema_cache.keep_in(
                    otto.settings.home
                )  # This also refuses a wrong setting, for any command.
            group.invoke(context)
    except click.exceptions.Exit as ended:
        otto.exit_status = otto.exit_status or ended.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.exceptions.NoArgsIsHelpError as error:
        if otto.prints_envelopes:
            raise usage_error("Name a command.", f"See `{error.ctx.command_path} --help`.") from None
        otto.say(error.format_message())
        otto.exit_status = 2
    except click.ClickException as error:
        raise usage_error(error.format_message(), _hint_for(error)) from None


def _expanded(word: str) -> list[str]:
    """The shells of Windows leave `*.yaml` to the program. A pattern that matches nothing stays as it is."""
    if os.path.lexists(word):
        return [word]
    # In those shells, brackets are part of a name.
    return sorted(glob.glob(os.path.expanduser(word).replace("[", "[[]"), recursive=True)) or [word]


def _hint_for(error: click.ClickException) -> str:
    where = getattr(error, "ctx", None)
    see = f"See `{where.command_path if where else 'otto'} --help`."
    takes_inputs = where and where.info_name in fast_path.COMMANDS
    if takes_inputs and isinstance(error, click.NoSuchOption) and not error.possibilities:
        return f"An input is written without dashes: {error.option_name.lstrip('-')}=VALUE. {see}"
    return see


def _asks_for_help(words: list[str]) -> bool:
    return "--help" in words or "-h" in words


def _help_for(group: click.Group, words: list[str]) -> str:
    context = click.Context(group, info_name="otto", **group.context_settings)
    for word in words:
        if isinstance(context.command, click.Group) and (
            command := context.command.get_command(context, word)
        ):
            context = click.Context(command, context, word)
    return context.get_help()
