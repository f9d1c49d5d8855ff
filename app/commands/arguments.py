"""Declaring a command's arguments. Flags, help, completion and MCP schemas are made from them.

An argument is an annotated attribute of its command. A `bool` is a switch, a `list` may be
repeated, an `int` is a count, and `X | None` may be left out.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, TypedDict, Union, Unpack, get_args, get_origin

if TYPE_CHECKING:
    from ..core.index.workspace import Workspace

_UNIONS = (Union, UnionType)
FILES, FOLDERS = "files", "folders"
Completer = Callable[["Workspace"], Iterable[tuple[str, str]]] | Sequence[str]
"""A project's values with a few words about each, some fixed words, FILES or FOLDERS."""


class Details(TypedDict, total=False):
    """What may be said of an argument, besides its help."""

    default: object
    required: bool
    flag: str
    """In place of `--the-name`, or of `-n` for a name of one letter."""
    metavar: str
    choices: Sequence[str]
    parse: Callable[[str], object]
    """From what was typed to the value. It may raise BadInput."""
    stdin: Callable[[str], object]
    """Lets `-` stand for standard input, and gives the value from what was read."""
    bare: str
    """The value of the flag alone. Another value is then given as `--flag=VALUE`."""
    exclusive: str
    """Of the options that share this name, only one may be given."""
    section: str
    """Its heading in the help."""
    complete: Completer


class Argument:
    """One argument of a command."""

    name: str
    annotation: Any

    def __init__(self, kind: str, help: str, details: Details) -> None:
        self.kind, self.help, self.details = kind, help, details
        self.flags: Mapping[str, str] = {}

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.annotation = name, owner.__annotations__[name]
        types = get_args(self.annotation) if get_origin(self.annotation) in _UNIONS else ()
        self.is_nullable = NoneType in types
        value = types[0] if types else self.annotation
        self.is_list = get_origin(value) is list
        self.type = get_args(value)[0] if self.is_list else value

    @property
    def is_required(self) -> bool:
        may_be_absent = self.is_nullable or self.is_list or "default" in self.details
        return self.details.get("required", self.kind == "positional" and not may_be_absent)

    @property
    def default(self) -> object:
        if "default" in self.details or self.is_nullable:
            return self.details.get("default")
        return [] if self.is_list else self.type()


def positional(help: str = "", **details: Unpack[Details]) -> Any:
    return Argument("positional", help, details)


def words(help: str = "", **details: Unpack[Details]) -> Any:
    """All that is no option, also a word like `-this`. As a `str`, they are joined by spaces."""
    return Argument("words", help, details)


def option(help: str = "", **details: Unpack[Details]) -> Any:
    return Argument("option", help, details)


def one_of(flags: Mapping[str, str], **details: Unpack[Details]) -> Any:
    """Switches that exclude each other, each with its help. The value is the name of the one."""
    argument = Argument("one_of", "", {"choices": tuple(flags), **details})
    argument.flags = flags
    return argument


def without_flag(**details: Unpack[Details]) -> Any:
    """For MCP and the panes alone."""
    return Argument("without_flag", "", details)
