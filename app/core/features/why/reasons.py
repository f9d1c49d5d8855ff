"""What `why` answers: entries, each with its links to the code."""

from typing import NamedTuple

from ...model.entry import Hit

COMMENT, SYMBOL, COMMIT, FILE, FOLDER = "comment", "symbol", "commit", "file", "folder"
"""How a record or a document is linked."""
SOURCE = "source"
"""A record cites the commit that wrote the code, as one drafted from it does."""
MESSAGE = "message"
"""The message of the commit that wrote the code cites a decision record."""
QUOTE = "quote"
"""A record names the file, and quotes text that a change removes from it."""
COVERS, WROTE, MOVED, MERGED = "covers", "wrote", "moved", "merged"
REFORMATTED = "reformatted"
EARLIER, REVERT, CHANGED, INSIDE = "earlier", "revert", "changed", "inside"
"""How a comment, a commit or a folder's README is linked. Their `detail` says it in words."""
WEIGHTS = {
    COMMENT: 8,
    SYMBOL: 4,
    QUOTE: 4,
    MESSAGE: 3,
    COMMIT: 2,
    SOURCE: 2,
    FILE: 1,
    FOLDER: 0.9,
    COVERS: 0.8,
    WROTE: 0.7,
    MOVED: 0.6,
    REFORMATTED: 0.55,
    MERGED: 0.5,
    REVERT: 0.4,
    EARLIER: 0.3,
    CHANGED: 0.2,
    INSIDE: 1.5,
}
"""A link to lines outweighs one to the file, whose name says little about one line."""


class EntryName(NamedTuple):
    """An entry as a link names it, before it is looked up in the index."""

    name: str
    """An Id, a prefix of one, or `path#anchor`."""
    title: str = ""
    """Finds an entry that had no Id then, and has moved since."""


class CodeLink(NamedTuple):
    """One way in which an entry is linked to code."""

    kind: str
    path: str
    """The code's file, from the root. Empty for a symbol without a single definition."""
    line: int
    """0 for the whole file."""
    detail: str
    """The name or id as it was written, the commit's hash and subject, or the link in words."""


class Reason(NamedTuple):
    """An entry that explains some code."""

    hit: Hit
    links: tuple[CodeLink, ...]
    """Strongest first, and never empty."""


class Reasons(NamedTuple):
    """The answer for some code or a change."""

    found: list[Reason]
    """Best first."""
    hints: tuple[str, ...] = ()
    """What could not be looked at, or was left out."""
    places: tuple[tuple[str, int], ...] = ()
    """Each file that was asked about, with its first such line or 0."""
    is_whole: bool = True
    """False if one of several targets could not be answered."""

    @property
    def total(self) -> int:
        return len(self.found)
