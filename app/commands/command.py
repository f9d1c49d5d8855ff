"""What every command is: typed arguments, a `run` with a typed result, and that result's text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from ..core.system.errors import BadInput
from ..core.system.text import printable
from .arguments import Argument
from .context import Context

_Result = TypeVar("_Result")


class Block(str):
    """Text whose line breaks and tabs are kept. In any other line they become spaces."""


Pieces = Sequence[tuple[str, str]]
"""A line's pieces, each with a style: id, title, muted, match, good, warn, or none."""
Line = str | Pieces


def plain(line: Line) -> str:
    """The line without styles, and without anything that a terminal would obey."""
    if isinstance(line, str):
        return printable(line, multiline=isinstance(line, Block))
    return printable("".join(text for text, _ in line))


class Reply(NamedTuple):
    """A result as it is shown. Only the form that was asked for is worked out."""

    lines: Iterable[Line] = ()
    json: Callable[[], Mapping[str, object]] | None = None
    """Without one, the lines are printed under `--json` too."""
    notes: Iterable[str] = ()
    """For standard error, in either form."""
    text_notes: Iterable[str] = ()
    """Before those, and only with the lines, since the JSON says the same."""
    code: int = 0


class Tool(NamedTuple):
    """A command as an MCP tool. Every session pays for the description, so it is short."""

    description: str
    arguments: Sequence[str]
    required: Sequence[str] = ()


class UsageError(BadInput):
    """Arguments that do not go together. The command line adds where to find help."""


class Command(Generic[_Result]):
    """One use case. Its name and summary stand in `table.py`."""

    DETAILS: ClassVar[str] = ""
    """The end of its help."""
    USAGE: ClassVar[str] = ""
    """In place of the usage line that is made from the arguments."""
    WRITES: ClassVar[bool] = False
    TOOL: ClassVar[Tool]

    def __init__(self, context: Context, **values: Any) -> None:
        self.context = context
        for name, argument in self.arguments().items():
            setattr(self, name, values.pop(name, argument.default))
        assert not values, f"{type(self).__name__} takes no {', '.join(values)}"

    @classmethod
    def arguments(cls) -> dict[str, Argument]:
        """Positional ones are taken in this order: those of a base class come first."""
        declared = (item for base in reversed(cls.__mro__) for item in vars(base).items())
        return {name: one for name, one in declared if isinstance(one, Argument)}

    def run(self) -> _Result:
        raise NotImplementedError

    def reply(self, result: _Result) -> Reply:
        raise NotImplementedError
