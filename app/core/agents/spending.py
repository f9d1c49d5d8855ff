"""What a conversation has used so far, read from its transcript as that grows."""

import os
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import NamedTuple

from ..model.usage import Usage
from .json_lines import Event, Tail


class DayAndModel(NamedTuple):
    """A day in local time, and a model as the agent names it."""

    day: date
    model: str


class SessionUsage(NamedTuple):
    """A whole conversation's use, with that of its earlier launches. What is not known is None."""

    tokens: Mapping[DayAndModel, Usage] = {}
    """These have no cost."""
    cost: float | None = None
    """In US dollars, as the agent last stated it."""
    is_cost_behind: bool = False
    """Whether a response came after that statement."""
    context: int | None = None
    """The tokens of the last request, cached or not. A subagent's do not count."""
    window: int | None = None
    responses: int = 0

    @property
    def total(self) -> Usage:
        return summed(self.tokens.values())._replace(cost=self.cost)


def summed(usages: Iterable[Usage]) -> Usage:
    """Their tokens alone."""
    return Usage(*map(sum, zip(*(one[:4] for one in usages), strict=True)))


class Response(NamedTuple):
    """One response of a model. A later one with the same id takes its place."""

    id: str
    timestamp: object
    """In ISO 8601, if the line is sound."""
    model: str
    usage: Usage
    is_subagents: bool = False


class UsageReader:
    """Follows one transcript. By default it finds nothing there."""

    lines: tuple[bytes, ...] = ()
    """Only a line that contains one of these is parsed."""

    _size: int
    _usage: SessionUsage

    def __init__(self, transcript: str) -> None:
        self.transcript = transcript
        self._start()

    def responses(self, event: Event) -> Iterable[Response]:
        """Those in one line."""
        return ()

    def noted(self, event: Event, usage: SessionUsage) -> SessionUsage:
        """With what a line of the main transcript says of the cost or the window."""
        return usage

    def subagent_files(self) -> Iterable[str]:
        return ()

    def read(self) -> SessionUsage:
        """One `stat`, unless the file has grown. Subagents are counted when it does."""
        try:
            size = os.stat(self.transcript).st_size
            if size < self._size:
                self._start()
            if size != self._size:
                self._read_new()
                self._size = size
        except OSError:
            pass  # It is not there yet, or no longer. What was counted still holds.
        return self._usage

    def _start(self) -> None:
        self._size, self._usage = 0, SessionUsage()
        self._main = Tail(self.transcript)
        self._subagents: dict[str, Tail] = {}
        self._counted: dict[str, tuple[DayAndModel, Usage]] = {}
        self._sums: dict[DayAndModel, Usage] = {}
        self._day = date.today()

    def _read_new(self) -> None:
        for event in self._main.new_events(containing=self.lines):
            for response in self.responses(event):
                if self._count(response) and not response.is_subagents:
                    context, is_behind = sum(response.usage[:3]), self._usage.cost is not None
                    self._usage = self._usage._replace(context=context, is_cost_behind=is_behind)
            self._usage = self.noted(event, self._usage)
        for path in self.subagent_files():
            tail = self._subagents.setdefault(path, Tail(path))
            for event in tail.new_events(containing=self.lines):
                for response in self.responses(event):
                    self._count(response)
        self._usage = self._usage._replace(tokens=dict(self._sums), responses=len(self._counted))

    def _count(self, response: Response) -> bool:
        """Returns whether it changed the sums."""
        self._day = _local_day(response.timestamp) or self._day
        key, before = self._counted.get(
            response.id, (DayAndModel(self._day, response.model), Usage())
        )
        if response.usage == before or not any(response.usage) or min(response.usage[:4]) < 0:
            return False
        self._counted[response.id] = key, response.usage
        columns = zip(self._sums.get(key, Usage())[:4], before[:4], response.usage[:4], strict=True)
        self._sums[key] = Usage(*(total - old + new for total, old, new in columns))
        return True


def _local_day(timestamp: object) -> date | None:
    try:
        return datetime.fromisoformat(str(timestamp)).astimezone().date()
    except (ValueError, OverflowError):
        return None
