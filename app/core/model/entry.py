"""An entry: as read from a file (Record), and as found in the index (Hit, Detail)."""

from collections.abc import Sequence
from typing import NamedTuple

ACTIVE = "active"
SUPERSEDED = "superseded"
OPEN = "open"
NEEDS_REVIEW = "needs-review"
PENDING = "pending-confirmation"
STATUSES = (ACTIVE, SUPERSEDED, OPEN, NEEDS_REVIEW, PENDING)
IN_QUESTION = (OPEN, NEEDS_REVIEW, PENDING)
IN_CONFLICT = "in-conflict"
"""Never written: it is shown for an entry on which the sides of a merge conflict differ."""

UNKNOWN = "unknown"
UNCONFIRMED = ("inferred", UNKNOWN)
EVIDENCE = ("confirmed", *UNCONFIRMED)

REVERTED = "reverted"
"""Only of a commit."""
CONTRADICTED = "contradicted"
"""A value of Verification."""

NOTE, HANDOFF, COMMENT, COMMIT = "note", "handoff", "comment", "commit"
RECORD = "record"
KINDS = (RECORD, HANDOFF, NOTE, COMMENT, COMMIT)
"""The kinds of entry. A record is a Keep the Why entry or a decision record, of any type."""
TYPES = ("decision", "workaround", "incident", "constraint", "undefined")

SOURCE, VERIFICATION, REVISIT_WHEN = "Source", "Verification", "Revisit when"
SEARCHED_FIELDS = (SOURCE, VERIFICATION, REVISIT_WHEN)

SEE = "see"
SUPERSEDED_BY = "superseded_by"
MENTION = "mention"
"""Only in the graph: the index holds no such link."""

SKIPPED = "skipped: "
HIDDEN = "hidden from search"
EMPTY_FILE = f"{SKIPPED}the file is empty"

UUID_PATTERN = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"

RESOLVED = "resolved"
EXTERNAL = "external"
DANGLING = "dangling"
AMBIGUOUS = "ambiguous"
WHOLE_FILE = "file"
NO_SUCCESSOR = "none"


class Problem(NamedTuple):
    """A warning that a file, or a part of it, could not be read as its author meant."""

    path: str
    line: int
    """0 for the whole file."""
    message: str

    @property
    def hides_entries(self) -> bool:
        """Something was not read at all, so no answer may claim to have looked everywhere."""
        is_skipped = self.message.startswith(SKIPPED) and self.message != EMPTY_FILE
        return is_skipped or HIDDEN in self.message


class Reference(NamedTuple):
    """A link as written, before the index has looked for its target."""

    kind: str
    written: str
    target: str = ""
    """An Id, a path, `path#anchor`, or a record's alias."""
    url: str = ""
    backwards: bool = False
    """As in "Supersedes X": the link runs from the target to the entry that holds the line."""
    may_be_unindexed: bool = False
    """The target is a document, so that it is not missing just because no entry has its path."""
    status: str = ""
    """If backwards, the status that it gives its target. Otherwise the one that its own record
    keeps if the target does not exist."""


class Record(NamedTuple):
    """One entry as a source reads it, before it is indexed."""

    title: str
    anchor: str | None
    """None where the file's path alone is the id."""
    line: int
    end_line: int
    text: str
    metadata_lines: Sequence[int] = ()
    """Offsets into `text`'s lines of the heading and fields, which are not prose."""
    heading_trail: str = ""
    """The title of the topic, or the headings above a note."""
    uuid: str = ""
    alias: str = ""
    types: Sequence[str] = ()
    status: str = ""
    evidence: str = ""
    facts: Sequence[tuple[str, str]] = ()
    """Other fields to show, such as Source."""
    references: Sequence[Reference] = ()
    topic: str | None = None
    """Where the file says it, rather than its path."""
    covers: tuple[int, int] = (0, 0)
    """Of a comment: the first and last line of the code that it describes."""
    author: str = ""
    email: str = ""
    date: str = ""
    """In ISO 8601: a commit's time with its zone, or the day that a decision record gives."""
    files: Sequence[str] = ()
    """Those that a commit changed, from the project's root."""
    is_reason: bool = True
    """If not, it can be shown by its id, but is neither searched nor listed."""


class Parsed(NamedTuple):
    """Everything that was read from one file or commit."""

    title: str
    records: Sequence[Record]
    problems: Sequence[tuple[int, str]] = ()
    rows: Sequence[tuple[str, Sequence[object]]] = ()
    """For the cache's other tables, each with the table's name."""


class Successor(NamedTuple):
    """The entry that supersedes another, or the commit that reverts one."""

    state: str
    id: str
    short_id: str
    label: str
    """Its title, or the link as written where it is not resolved."""


class StaleReason(NamedTuple):
    """One sign that a record may no longer hold."""

    kind: str
    """file, folder, symbol, reverted or contradicted."""
    name: str
    """As the record writes it: a path, a symbol, a hash, or what contradicts the record."""
    commit: str = ""
    """The one that did it. Empty if the change is not committed, or there is no history."""
    renamed_to: str = ""

    @property
    def text(self) -> str:
        commit = self.commit[:8]
        if self.kind == CONTRADICTED:
            return f"its Verification says contradicted{f', since {commit}' * bool(commit)}"
        if self.kind == REVERTED:
            return f"its source commit {self.name[:8]} was reverted in {commit}"
        change = f"renamed to {self.renamed_to}" if self.renamed_to else "removed"
        return f"{self.name} was {change} in {commit or 'an uncommitted change'}"


class Hit(NamedTuple):
    """The summary of an indexed entry, as search results and lists show it."""

    id: str
    short_id: str
    title: str
    types: tuple[str, ...]
    status: str
    evidence: str
    member: str
    topic: str
    path: str
    line: int
    end_line: int
    gist: str
    score: float = 0.0
    successor: Successor | None = None
    kind: str = RECORD
    author: str = ""
    """Only of a commit."""
    date: str = ""
    """Of a commit, or of a record that gives its own."""
    copies: int = 0
    """How many hits with the same text it stands for, beside itself."""
    stale: tuple[StaleReason, ...] = ()
    retracted: tuple[tuple[str, str], ...] = ()
    """Of a handoff: each dead end that was withdrawn, and why."""

    @property
    def commit(self) -> str:
        """The full hash, or empty."""
        return self.id if self.kind == COMMIT else ""

    @property
    def stale_label(self) -> str:
        """The one word for a record that has reasons to be stale, or empty."""
        kinds = {one.kind for one in self.stale}
        return CONTRADICTED if CONTRADICTED in kinds else "stale" * bool(kinds)

    @property
    def successor_relation(self) -> str:
        """A record can have a successor and still hold in part."""
        relations = {SUPERSEDED: "superseded by", REVERTED: "reverted by"}
        return relations.get(self.status, "successor:")


class Link(NamedTuple):
    """A link from `source` to `target`. An end that was not found is empty."""

    source: str
    target: str
    kind: str
    state: str = RESOLVED
    written: str = ""


class Detail(NamedTuple):
    """An indexed entry with its full text."""

    hit: Hit
    text: str
    prose: str
    facts: list[tuple[str, str]]
    reader: str
    files: Sequence[str] = ()
    """Those that a commit changed."""
    covers: tuple[int, int] = (0, 0)
    """The lines of code that a comment describes."""


def prose_of(text: str, metadata_lines: Sequence[int]) -> str:
    if metadata_lines:
        skipped = set(metadata_lines)
        lines = text.split("\n", max(skipped) + 1)
        text = "\n".join([line for at, line in enumerate(lines) if at not in skipped])
    return text.strip("\n")


def searched_fields(facts: Sequence[Sequence[str]]) -> list[tuple[str, str]]:
    return [(name, value) for name, value in facts if name in SEARCHED_FIELDS]
