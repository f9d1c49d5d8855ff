"""What a review is asked about, and what it answers."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from ...model.entry import ACTIVE, RECORD, Hit
from ..why.reasons import CodeLink

ADDED, CHANGED, REMOVED = "added", "changed", "removed"
REPEATS = "repeats"
"""The kind of link to a reverted commit that the change makes again."""


class Change(NamedTuple):
    """The working tree or the staging area since a commit, or else a range of commits."""

    rev: str | None = None
    """A commit, `A..B`, `A...B` or `COMMIT^!`. None for HEAD."""
    staged: bool = False
    message: str = ""
    """Of the commit that is being made, for its trailers."""


class DiffLine(NamedTuple):
    """One line of a hunk."""

    mark: str
    """`-`, `+` or a space."""
    number: int
    """In the old version for a removed line, and else in the new one."""
    text: str


class ChangeHunk(NamedTuple):
    """Changed lines that lie close together. A binary or renamed file has one without lines."""

    path: str
    line: int
    """The first changed line, in the new version."""
    lines: list[DiffLine]


class Spot(NamedTuple):
    """Changed lines, in the new version. For removed ones, the line that is now above them."""

    hunk: int
    """Its place among the review's hunks."""
    first: int
    last: int
    old_first: int
    """Where they start in the old version."""


class ChangedRecord(NamedTuple):
    """A record that the change adds, edits, retires or deletes."""

    hit: Hit
    """As the change leaves it, or as it last was."""
    change: str
    earlier: Hit | None = None
    spots: tuple[Spot, ...] = ()

    @property
    def new_status(self) -> str:
        """Empty unless the change gives it another status."""
        return self.hit.status if self.earlier and self.earlier.status != self.hit.status else ""


class Finding(NamedTuple):
    """An entry that bears on the change."""

    hit: Hit
    links: tuple[CodeLink, ...]
    """Strongest first, and never empty."""
    text: str
    """The whole reason, as it was before the change."""
    spots: tuple[Spot, ...]
    is_strong: bool = False
    """It bears on the changed lines or their symbol, and not just on their file."""
    change: str = ""
    """What the change does to this record, if anything."""
    is_acknowledged: bool = False

    @property
    def blocks(self) -> bool:
        """Whether it fails a strict review."""
        is_binding = self.is_strong and (self.hit.kind, self.hit.status) == (RECORD, ACTIVE)
        return is_binding and not (self.change or self.is_acknowledged)


_Placed = TypeVar("_Placed", Finding, ChangedRecord)


class ChangeReview(NamedTuple):
    """The reasons that a change touches. Each list has the strongest first."""

    hunks: list[ChangeHunk]
    linked: list[Finding]
    """The records that are linked to the changed code."""
    repeats: list[Finding]
    """The reverted commits that it makes again."""
    records: list[ChangedRecord]
    behind_removed: list[Finding]
    """The comments and commits behind the lines that it removes or rewrites."""
    others: list[Finding]
    """Records with a weak link, and superseded ones. They are counted, and listed on request."""
    weak_behind: Sequence[Finding] = ()
    """Comments and commits that say little about the removed lines. They are listed on request."""
    hints: tuple[str, ...] = ()
    gap: str = ""
    """Why a record may have been missed, or empty."""

    @property
    def findings(self) -> list[Finding]:
        return [*self.linked, *self.repeats, *self.behind_removed]

    @property
    def blocking(self) -> list[Finding]:
        return [one for one in self.linked if one.blocks]

    @property
    def is_clean(self) -> bool:
        return not (self.findings or self.records)

    @property
    def hunks_with_records(self) -> list[int]:
        """Those with a linked record, a changed one, or a repeat of a reverted commit."""
        spots = [one.spots for one in [*self.linked, *self.repeats]]
        spots += [one.spots for one in self.records]
        return sorted({spot.hunk for some in spots for spot in some})

    def of_hunk(self, hunk: int) -> "ChangeReview":
        def here(entries: Sequence[_Placed]) -> list[_Placed]:
            return [one for one in entries if any(spot.hunk == hunk for spot in one.spots)]

        return self._replace(
            linked=here(self.linked),
            repeats=here(self.repeats),
            records=here(self.records),
            behind_removed=here(self.behind_removed),
            others=here(self.others),
            weak_behind=here(self.weak_behind),
        )

    def with_others(self) -> "ChangeReview":
        return self._replace(
            linked=[*self.linked, *self.others],
            behind_removed=[*self.behind_removed, *self.weak_behind],
            others=[],
            weak_behind=(),
        )
