"""What the arguments of every command have in common."""

import argparse
import os
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any, NoReturn

from ..core.system.errors import BadInput
from ..core.system.options import OptionParser

DESCRIBE = "--\0"
"""Stops a command where it would read its arguments. With its NUL, no shell can pass it."""

_MAX_STDIN_BYTES = 1_000_000
_HIDDEN: dict[str, Any] = dict.fromkeys(("dest", "help"), argparse.SUPPRESS)


class Described(Exception):
    """What a command that was given DESCRIBE takes next: one of these commands, or options."""

    def __init__(self, takes: Mapping[str, str] | argparse.ArgumentParser) -> None:
        self.takes = takes


class _Describe(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        raise Described(parser)


class _Folder(argparse.Action):
    """As in git, each -C starts from the one before it."""

    def __call__(self, parser: argparse.ArgumentParser, *given: Any, **_: object) -> None:
        options, value = given[:2]
        is_first = options.folder == self.default
        options.folder = value if is_first else os.path.join(options.folder, value)


class Parser(OptionParser):
    def __init__(self, command: str, description: str, epilog: str | None = None) -> None:
        super().__init__(
            prog=f"ktw {command}",
            description=description,
            epilog=epilog,
            allow_abbrev=False,
            # With a width given, argparse does not import shutil to measure the terminal.
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=80),
        )
        self.add_argument(
            "-C", dest="folder", action=_Folder, default=".", metavar="DIR", help="start in DIR"
        )
        self.add_argument("--json", action="store_true", help="print JSON")
        self.add_argument(DESCRIBE, action=_Describe, nargs=0, **_HIDDEN)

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


def command_list(commands: Mapping[str, str]) -> str:
    return "\n".join(f"  {name:<10} {summary}" for name, summary in commands.items())


def command_position(arguments: list[str]) -> int:
    """That of the first argument that is neither an option nor the value of -C."""
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 2 if arguments[at] == "-C" else 1
    return at


def take_command(
    arguments: list[str], commands: Mapping[str, str], program: str, help: str, default: str = ""
) -> str:
    """Removes it from the arguments."""
    at = command_position(arguments)
    if DESCRIBE in arguments[:at]:
        raise Described(commands)
    if {"-h", "--help"} & set(arguments[:at]):
        print(help)
        raise SystemExit(0)
    name = arguments.pop(at) if at < len(arguments) else default
    if name not in commands:
        cause = f"unknown command {name!r}" if name else "no command given"
        raise BadInput(f"{cause}; choose one of {', '.join(commands)} (see `{program} --help`)")
    return name


def read_stdin() -> str:
    return _read("-", ".", _MAX_STDIN_BYTES).decode("utf-8-sig", errors="replace")


def read_file(name: str, folder: str, limit: int, *, errors: str = "strict") -> str:
    """A file from the folder that -C names, or `-` for standard input."""
    try:
        return _read(name, folder, limit).decode("utf-8-sig", errors).replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise BadInput(f"{file_label(name)} is not UTF-8; save it as UTF-8") from None


def file_label(name: str) -> str:
    return "standard input" if name == "-" else name


def _read(name: str, folder: str, limit: int) -> bytes:
    path = os.path.join(folder, name)
    too_long = BadInput(f"{file_label(name)} is over {limit:,} bytes; send less")
    try:
        if name != "-" and os.path.getsize(path) > limit:
            raise too_long
        with open(sys.stdin.fileno() if name == "-" else path, "rb", closefd=name != "-") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"{name} cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise too_long
    return data
