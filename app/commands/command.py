"""What every command is: typed arguments, a `run` with a typed result, and that result's text."""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from ..core.system.errors import BadInput
from .arguments import Argument
from .context import Context
from .reply import Reply

_Result = TypeVar("_Result")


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
