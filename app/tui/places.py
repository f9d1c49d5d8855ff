"""Where the user is, the links that lead there, and the way back."""

from typing import NamedTuple

PANES = ("search", "graph", "gate", "profiles", "handoffs", "evals")
_MAX_STEPS = 200


class Place(NamedTuple):
    pane: str
    subject: str = ""
    """The query in Search; the entry in the middle in Graph."""
    row: str = ""


def target(kind: str, value: str = "") -> str:
    """A row's key or a link's target."""
    return f"{kind}:{value}"


def split_target(text: str) -> tuple[str, str]:
    kind, _, value = text.partition(":")
    return kind, value


class Trail:
    def __init__(self) -> None:
        self._behind: list[Place] = []
        self._ahead: list[Place] = []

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
