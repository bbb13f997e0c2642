"""`otto completion`, and the answers to the script that it prints."""

import os
import sys
from contextlib import suppress

import click
from click import shell_completion
from click.shell_completion import CompletionItem

from otto_dsl.cli import options
from otto_dsl.cli.group import root
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import terminal
from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import OUTPUTS

VARIABLE = "_OTTO_COMPLETE"


class Bash(shell_completion.BashComplete):
    """Bash makes three words of `name=value`, and puts a space after `name=`."""

    source_template = r"""
%(complete_func)s() {
    local kind word line="${COMP_LINE:0:COMP_POINT}"
    COMPREPLY=()
    while IFS=, read -r kind word; do
        if [[ $kind == plain ]]; then
            [[ $word == *= ]] && compopt -o nospace 2>/dev/null
            [[ ${line##* } == *=* && $COMP_WORDBREAKS == *=* ]] && word="${word#*=}"
            [[ $word ]] && printf -v word %%q "$word" && COMPREPLY+=("$word")
        else
            compopt -o default 2>/dev/null
        fi
    done < <(COMP_WORDS="$line" %(complete_var)s=bash_complete "$1")
}
complete -F %(complete_func)s %(prog_name)s
"""

    def source(self) -> str:
        return self.source_template.lstrip() % self.source_vars()

    def get_completion_args(self) -> tuple[list[str], str]:
        if "COMP_CWORD" in os.environ:
            return super().get_completion_args()
        line = os.environ["COMP_WORDS"]
        words = shell_completion.split_arg_string(line)[1:]
        return (words, "") if line.endswith(" ") or not words else (words[:-1], words[-1])


class Zsh(shell_completion.ZshComplete):
    """Zsh too would put a space after `name=`."""

    source_template = r"""
%(complete_func)s() {
    local kind word about
    local -a whole names
    while read -r kind && read -r word && read -r about; do
        [[ $about == _ ]] && word="${word//:/\\:}" || word="$word:$about"
        case $kind,${word%%%%:*} in
            plain,*=) names+=("$word") ;;
            plain,*) whole+=("$word") ;;
            *) _files ;;
        esac
    done < <(COMP_WORDS="${words[*]}" COMP_CWORD=$((CURRENT - 1)) %(complete_var)s=zsh_complete "${words[1]}")
    _describe otto whole -- names -S ''
}
compdef %(complete_func)s %(prog_name)s
"""


_SHELLS = {"bash": Bash, "zsh": Zsh, "fish": shell_completion.FishComplete}


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_obj
def command(otto: Invocation, shell: str) -> None:
    """Print the script that makes Tab complete sites, commands and input names.

    \b
      bash   echo 'eval "$(otto completion bash)"' >> ~/.bashrc
      zsh    echo 'eval "$(otto completion zsh)"' >> ~/.zshrc
      fish   otto completion fish > ~/.config/fish/completions/otto.fish
    """
    script = _completer(shell).source()
    otto.finish({"shell": shell, "script": script}, lambda _: script.strip())


def complete(instruction: str) -> None:
    """An error here would appear inside the line that the user is typing, so errors are ignored."""
    name, _, wanted = instruction.partition("_")
    with suppress(CommandError, KeyError, ValueError):
        shell = _completer(name)
        if wanted == "source":
            terminal.write(shell.source(), sys.stdout)
            return
        words, typed = shell.get_completion_args()
        items = _items(shell, options.take_global(words)[1], typed)
        terminal.write("\n".join(map(shell.format_completion, items)), sys.stdout)


def _items(shell: shell_completion.ShellComplete, words: list[str], typed: str) -> list[CompletionItem]:
    """Click's commands do not know the global options, which the entry point takes out of the line."""
    by_flag = {option.flag: option for option in options.GLOBAL}
    if words and words[-1] == "--output":
        return [CompletionItem(name) for name in OUTPUTS if name.startswith(typed)]
    if words and words[-1] in by_flag:
        return [CompletionItem(typed, type="file")]
    flags = [flag for flag in by_flag if words and typed and flag.startswith(typed)]
    return shell.get_completions(words, typed) + [
        CompletionItem(flag, help=by_flag[flag].description) for flag in flags
    ]


def _completer(shell: str) -> shell_completion.ShellComplete:
    return _SHELLS[shell](root(), {}, "otto", VARIABLE)
