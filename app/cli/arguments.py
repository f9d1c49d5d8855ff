"""What the arguments of every command have in common."""

import argparse
import sys
from functools import partial
from typing import NoReturn

from ..core.errors import BadInput

_MAX_STDIN_BYTES = 1_000_000


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, epilog: str | None = None) -> None:
        super().__init__(
            prog=f"ktw {command}",
            description=description,
            epilog=epilog,
            allow_abbrev=False,
            # With a width given, argparse does not import shutil to measure the terminal.
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=80),
        )
        self.add_argument("-C", dest="folder", default=".", metavar="DIR", help="start in DIR")
        self.add_argument("--json", action="store_true", help="print JSON")

    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message} (see `{self.prog} --help`)")

    def parse_with_words(self, arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
        """The options, and every other argument as a word, also one like `-word`."""
        end = arguments.index("--") if "--" in arguments else len(arguments)
        options, words = [], []
        remaining = iter(arguments[:end])
        for argument in remaining:
            action = self._option_string_actions.get(argument)
            if action and action.nargs != 0 and (value := next(remaining, None)) is not None:
                options.append(f"{argument}={value}")
            elif action or self._is_option_with_value(argument):
                options.append(argument)
            else:
                words.append(argument)
        return self.parse_args(options), [*words, *arguments[end + 1 :]]

    def _is_option_with_value(self, argument: str) -> bool:
        """Or a mistyped long option, which is an error rather than a word."""
        name = argument.partition("=")[0]
        is_long = name.startswith("--") and name[2:3].isalpha() and " " not in name
        return is_long or (argument[:2] == "-n" and argument[2:].isdecimal())


def count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 999,999,999")
    return int(text)


def read_stdin() -> str:
    data = sys.stdin.buffer.read(_MAX_STDIN_BYTES + 1)
    if len(data) > _MAX_STDIN_BYTES:
        raise BadInput(f"standard input is over {_MAX_STDIN_BYTES:,} bytes; send less")
    return data.decode("utf-8-sig", errors="replace")
