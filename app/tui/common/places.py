"""Places in the workbench, links to them, and the back and forward history."""

from typing import NamedTuple

from ...core.index.query import filter_text
from ..specs.table import PANES

_MAX_STEPS = 200


class Place(NamedTuple):
    """Where the user is: a pane, what it shows, and the selected row."""

    pane: str
    subject: str = ""
    """Such as the query in Search, or the entry in the middle in Graph."""
    row: str = ""
    filters: tuple[str, ...] | None = None
    """Those that the pane's picker sets, as targets. None leaves them as they are."""

    @property
    def tab(self) -> str:
        return PANES[self.pane].parent or self.pane

    def is_reached_at(self, here: "Place") -> bool:
        """Whether someone at `here` is already at this place."""
        return (
            self[:2] == here[:2]
            and self.row in ("", here.row)
            and self.filters in (None, here.filters)
        )


def place_from(stored: object) -> Place | None:
    """The place that was saved as JSON, or None if it is not a valid one."""
    match stored:
        case [str(pane), str(subject), str(row), None | list() as filters] if pane in PANES:
            return Place(pane, subject, row, None if filters is None else tuple(map(str, filters)))
    return None


def topic_place(name: str) -> Place:
    return Place("search", f"{filter_text('topic', name)} ")


def file_place(path: str, line: int = 0, commit: str = "") -> Place:
    return Place("file", f"{commit}:{path}", str(max(line, 1)))


def review_place(rev: str = "", folder: str = "") -> Place:
    """The change that `ktw why --diff REV` reviews, in this project or in the one at `folder`."""
    return Place("review", f"{rev}\n{folder}" if folder else rev)


def split_review(subject: str) -> tuple[str, str]:
    rev, _, folder = subject.partition("\n")
    return rev, folder


def file_link(path: str, line: int = 0) -> str:
    return target("file", f"{line}:{path}")


def target(kind: str, value: str = "") -> str:
    """A row's key or a link's target."""
    return f"{kind}:{value}"


def split_target(text: str) -> tuple[str, str]:
    kind, _, value = text.partition(":")
    return kind, value


class PlaceHistory:
    """The places to which back and forward lead."""

    def __init__(self) -> None:
        self._behind: list[Place] = []
        self._ahead: list[Place] = []

    @property
    def has_past(self) -> bool:
        return bool(self._behind)

    def leave(self, here: Place) -> None:
        self._behind = [*self._behind[-_MAX_STEPS:], here]
        self._ahead = []

    def back(self, here: Place) -> Place | None:
        return self._step(here, self._behind, self._ahead)

    def forward(self, here: Place) -> Place | None:
        return self._step(here, self._ahead, self._behind)

    @staticmethod
    def _step(here: Place, onward: list[Place], passed: list[Place]) -> Place | None:
        if not onward:
            return None
        passed.append(here)
        return onward.pop()
