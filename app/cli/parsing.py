"""From a command's declared arguments to its parser, and from what was typed to their values."""

import argparse
import os
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from ..commands.arguments import Argument
from ..commands.command import Command, UsageError
from ..core.system.errors import BadInput
from ..core.system.options import OptionParser


class _Folder(argparse.Action):
    """As in git, each -C starts from the one before it."""

    def __call__(self, parser: argparse.ArgumentParser, *given: Any, **_: object) -> None:
        options, value = given[:2]
        options.C = os.path.join(options.C or "", value)


class Parser(OptionParser):
    """The parser of one command."""

    def __init__(self, name: str, summary: str, command: type[Command[Any]] = Command) -> None:
        super().__init__(
            prog=f"ktw {name}",
            description=f"{summary[:1].upper()}{summary[1:]}.",
            epilog=command.DETAILS or None,
            allow_abbrev=False,
            # With a width given, argparse does not import shutil to measure the terminal.
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=80),
        )
        self.add_argument("-C", action=_Folder, metavar="DIR", help="run as if started in DIR")
        self.add_argument("--json", action="store_true", help="print JSON")
        self.declared = command.arguments()
        self.words = next((one for one in self.declared.values() if one.kind == "words"), None)
        self.usage = command.USAGE or (f"ktw {name} [WORD ...] [options]" if self.words else None)
        self._groups: dict[str, Any] = {"": self}
        for argument in self.declared.values():
            self._add(argument)

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)

    def _add(self, argument: Argument) -> None:
        name, details = argument.name, argument.details
        settings: dict[str, Any] = {"help": argument.help.replace("%", "%%") or None}
        if argument.type is not bool:
            parse = details.get("parse") or {int: _count, float: float}.get(argument.type)
            settings |= {key: details.get(key) for key in ("metavar", "choices")}
            settings["type"] = parse and partial(_parsed, parse)
        if argument.kind == "one_of":
            group = self.add_mutually_exclusive_group(required=argument.is_required)
            for flag, help in argument.flags.items():
                group.add_argument(
                    f"--{flag}", dest=name, action="store_const", const=flag, help=help
                )
        elif argument.kind == "positional":
            counts = ("*", "+") if argument.is_list else ("?", None)
            self.add_argument(name, nargs=counts[argument.is_required], **settings)
        elif argument.kind == "option":
            flag = "-" * min(len(name), 2) + name.replace("_", "-")
            if argument.type is bool or argument.is_list:
                settings["action"] = "append" if argument.is_list else "store_true"
            if "bare" in details:
                settings |= {"nargs": "?", "const": details["bare"]}
            self._group(argument).add_argument(
                details.get("flag", flag), dest=name, required=argument.is_required, **settings
            )

    def _group(self, argument: Argument) -> Any:
        exclusive, section = (argument.details.get(key, "") for key in ("exclusive", "section"))
        if (name := str(exclusive or section)) not in self._groups:
            self._groups[name] = (
                self.add_mutually_exclusive_group() if exclusive else self.add_argument_group(name)
            )
        return self._groups[name]

    def values(self, typed: list[str], read_stdin: Callable[[], str]) -> dict[str, Any]:
        """Those that were given, by name."""
        if self.words:
            values = self._with_words(typed, self.words)
        elif any(one.kind == "positional" and one.is_list for one in self.declared.values()):
            values = vars(self.parse_intermixed_args(typed))
        else:
            values = vars(self.parse_args(typed))
        self._read_stdin(values, read_stdin)
        return {name: one for name, one in values.items() if one is not None}

    def _with_words(self, typed: list[str], argument: Argument) -> dict[str, Any]:
        end = typed.index("--") if "--" in typed else len(typed)
        options, words = [], []
        remaining = iter(typed[:end])
        for word in remaining:
            action = self._option_string_actions.get(word)
            if action and action.nargs is None and (value := next(remaining, None)) is not None:
                options.append(f"{word}={value}")
            elif action or _is_option_with_value(word):
                options.append(word)
            else:
                words.append(word)
        values, words = vars(self.parse_args(options)), [*words, *typed[end + 1 :]]
        if words:
            values[argument.name] = words if argument.is_list else " ".join(words)
        elif argument.is_required:
            self.error(f"give at least one {argument.details.get('metavar', argument.name)}")
        return values

    def _read_stdin(self, values: dict[str, Any], read: Callable[[], str]) -> None:
        places: list[tuple[Any, Any, Any]] = []
        for name, argument in self.declared.items():
            convert, value = argument.details.get("stdin"), values.get(name)
            if convert and value == (["-"] if argument is self.words and argument.is_list else "-"):
                places.append((values, name, convert))
            elif convert and isinstance(value, list) and argument is not self.words:
                places += [(value, at, convert) for at, one in enumerate(value) if one == "-"]
        if len(places) > 1:
            self.error("only one argument can read standard input")
        for holder, key, convert in places:
            holder[key] = convert(read())


def _is_option_with_value(word: str) -> bool:
    """Or a mistyped long option, which is an error rather than a word."""
    name = word.partition("=")[0]
    is_long = name.startswith("--") and name[2:3].isalpha() and " " not in name
    return is_long or (word[:2] == "-n" and word[2:].isdecimal())


def _parsed(parse: Callable[[str], object], text: str) -> object:
    try:
        return parse(text)
    except BadInput as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a valid value") from None


def _count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise BadInput(f"{text!r} is not a whole number from 0 to 999,999,999")
    return int(text)
