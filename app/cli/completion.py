"""Shell completion: the script that turns it on, and the answer to a Tab."""

import os
from argparse import Action, ArgumentParser
from collections.abc import Iterable, Mapping

import argcomplete
from argcomplete.completers import BaseCompleter, DirectoriesCompleter, FilesCompleter

from ..commands.arguments import FILES, FOLDERS, Argument, positional
from ..commands.command import Command
from ..commands.reply import Block, Reply
from ..core.features.overview import completion
from .choosing import Table, choices, command_position
from .parsing import Parser


class PrintCompletion(Command[str]):
    """Gives the script that completes both programs."""

    DETAILS = """\
bash, in ~/.bashrc:                   eval "$(ktw completion bash)"
zsh, in ~/.zshrc after compinit:      eval "$(ktw completion zsh)"
fish, in ~/.config/fish/config.fish:  ktw completion fish | source"""

    shell: str = positional(choices=("bash", "zsh", "fish"))

    def run(self) -> str:
        return argcomplete.shellcode(("ktw", "ktw-tui"), shell=self.shell)

    def reply(self, script: str) -> Reply:
        return Reply([Block(script)], lambda: {"shell": self.shell, "script": script})


def answer(table: Table) -> None:
    """It exits the process."""
    typed = argcomplete.split_line(os.environ["COMP_LINE"], int(os.environ["COMP_POINT"]))[3][1:]
    folders = (typed[at + 1] for at, word in enumerate(typed[:-1]) if word == "-C")
    declared: dict[str, Argument] = {}
    parser = _parser_for(table, "", typed, declared)
    parser.add_argument("--version", action="store_true", help="print the version")
    values = _Values(declared, os.path.join(".", *map(os.path.expanduser, folders)))
    argcomplete.autocomplete(parser, always_complete_options=False, default_completer=values)


def _parser_for(table: Table, name: str, typed: list[str], declared: dict[str, Argument]) -> Parser:
    """Only the command that is typed is imported. Its arguments are added to `declared`."""
    if name and not table[name].is_group:
        parser = Parser(name, "", table[name].load())
        declared |= parser.declared
        if parser.words:
            parser.add_argument(parser.words.name, nargs="*")
        return parser
    group, at = Parser(name, ""), command_position(typed)
    commands = group.add_subparsers(parser_class=ArgumentParser)
    for word, listed in choices(table, name).items():
        own = []
        if typed[at : at + 1] == [word]:
            own = [_parser_for(table, f"{name} {word}".strip(), typed[at + 1 :], declared)]
        help = listed.summary.replace("%", "%%")
        commands.add_parser(word, help=help, parents=own, add_help=False)
    return group


class _Values(BaseCompleter):
    def __init__(self, declared: Mapping[str, Argument], folder: str) -> None:
        self._declared, self._folder = declared, folder

    def __call__(self, *, prefix: str, action: Action, **_: object) -> Iterable[str]:
        argument = self._declared.get(action.dest)
        source = argument.details.get("complete", ()) if argument else FOLDERS
        if callable(source):
            return completion.offered(source, self._folder, prefix)
        if source in (FILES, FOLDERS):
            return (FilesCompleter() if source == FILES else DirectoriesCompleter())(prefix)
        return source
