"""The text of each entry that the model reads."""

import hashlib
import sqlite3
from typing import NamedTuple

from ..model.entry import prose_of
from .excerpt import flatten

# More than the model's 256 tokens.
_MAX_CHARACTERS = 2_500


class Passage(NamedTuple):
    row: int
    source: int
    key: bytes
    heading: str
    prose: str

    @property
    def text(self) -> str:
        return f"{self.heading}. {flatten(self.prose)}"


def passages(db: sqlite3.Connection) -> list[Passage]:
    """In the order of their rows. An entry's status and links are not part of it."""
    rows = db.execute(
        "SELECT entry, source, s.title, e.title, substr(text, 1, ?), metadata_lines"
        " FROM entries e JOIN sources s USING (source) JOIN texts USING (entry) ORDER BY entry",
        (2 * _MAX_CHARACTERS,),
    )
    found = []
    for row, source, topic, title, text, offsets in rows:
        prose = prose_of(text, list(map(int, offsets.split())))[:_MAX_CHARACTERS]
        heading = title if title.startswith(topic) else ". ".join(filter(None, [topic, title]))
        key = hashlib.blake2b(f"{heading}\n{prose}".encode(), digest_size=16).digest()
        found.append(Passage(row, source, key, heading, prose))
    return found
