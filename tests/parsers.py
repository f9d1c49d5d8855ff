"""The parser of every command of `ktw`."""

from ktw_tui.cli.parsing import Parser
from ktw_tui.main import all_commands

ALL_COMMANDS = all_commands()
COMMANDS = [name for name, listed in ALL_COMMANDS.items() if not listed.is_group]


def parser_of(name):
    return Parser(name, ALL_COMMANDS[name].summary, ALL_COMMANDS[name].load())
