"""What `why` answers: entries, each with the grounds that tie it to the code."""

from typing import NamedTuple

from ..model.entry import Hit

COMMENT, SYMBOL, COMMIT, FILE = "comment", "symbol", "commit", "file"
WEIGHTS = {COMMENT: 8, SYMBOL: 4, COMMIT: 2, FILE: 1}
"""Each outweighs all that follow it: a file's name says the least about one of its lines."""


class Ground(NamedTuple):
    kind: str
    path: str
    """Of the code, from the root. Empty for a symbol with no one definition."""
    line: int
    """0 for the whole file."""
    detail: str
    """The name or id as it was written, or the commit's hash and subject."""


class Reason(NamedTuple):
    hit: Hit
    grounds: tuple[Ground, ...]
    """Strongest first, and never empty."""


class Reasons(NamedTuple):
    found: list[Reason]
    """Best first."""
    hints: tuple[str, ...] = ()
    """What could not be looked at, or was left out."""

    @property
    def total(self) -> int:
        return len(self.found)
