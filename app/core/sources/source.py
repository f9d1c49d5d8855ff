"""The `Source` interface: a source lists its units (files or commits) and reads their entries."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from ..model.entry import Parsed, Problem
from ..project.listing import FileListing
from ..project.project import Project


class Unit(NamedTuple):
    """A file or a commit, which is read as a whole. If any field changes, it is read again."""

    key: str
    """A path from the root, or a commit's hash."""
    reader: str
    """Belongs to one source, and tells it how to read the unit."""
    member: str = ""
    """Empty for the root, whose name is that of its folder and so differs between worktrees."""
    topic: str = ""
    is_included: bool = False
    """Config or an attribute asks for it, even if its content looks generated."""
    may_be_note: bool = False
    """If its reader declines it, it is a document."""


class Task(NamedTuple):
    """A unit to read, with its stamp, and the digest of what was read the last time."""

    unit: Unit
    stamp: str
    known_digest: str = ""


class UnitContent(NamedTuple):
    """The result of reading a unit."""

    stamp: str
    """The task's, unless the unit may have changed since it was listed."""
    digest: str
    parsed: Parsed | None
    """None if the digest is the known one."""
    read_as: str = ""
    """The reader that took it. Empty if none did."""
    left_out: str = ""
    """Why it has no entries, if that needs no warning."""


class LeftOut(NamedTuple):
    """A file that is not indexed, on purpose."""

    path: str
    reason: str
    place: str
    """The folder that is left out as a whole, or else the path."""


class SourceScan:
    """What the sources share while they list their units, one source after another."""

    def __init__(
        self, listing: FileListing, changed: set[str] | None = None, history: str = ""
    ) -> None:
        """`changed` are the paths that differ from the last scan's, if that is known."""
        self.listing, self.project = listing, listing.project
        self.scope = changed
        """The keys that are looked at, or None for all. Any other unit stays as it was."""
        self.history = history
        """Written by the source of commits, and handed back to it with a scope."""
        self.unclaimed: dict[str, str] = {}
        """The files in scope that no source has taken yet, with their stamps."""
        self.left_out: list[LeftOut] = []
        self.problems: list[Problem] = []
        self.is_whole = True
        """False after a failure that may be temporary, so that the next search tries again."""


class Source:
    """A place where reasons are written down, such as ADRs or commits. `table.py` lists them.

    Its module is imported whenever anything has changed, so it imports its parser late.
    """

    READERS: ClassVar[Mapping[str, str]]
    """A name for each format that it reads, with the kind of entry: one of `entry.KINDS`."""

    def units(self, scan: SourceScan) -> dict[Unit, str]:
        """Each with a stamp that changes when the unit does."""
        raise NotImplementedError

    def read(self, project: Project, tasks: Sequence[Task], listed_at: float) -> list[UnitContent]:
        """One for each task. It may run in another process. Raises GitError."""
        raise NotImplementedError
