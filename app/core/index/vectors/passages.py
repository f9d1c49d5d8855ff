"""The text of each entry that the embedding model reads."""

import hashlib
import sqlite3
from typing import NamedTuple

from ..excerpt import flatten
from ..filters import LISTED_KINDS
from ..lookup.catalog import count_kinds
from ..lookup.hits import stored_prose

MAX_EMBEDDED = 20_000
"""More would take hours. Beyond it, only the kinds that `ktw index` lists get a vector."""

# More than the model's 256 tokens.
_MAX_CHARACTERS = 2_500


class Passage(NamedTuple):
    """One entry's text for the model. `key` is its hash."""

    row: int
    key: bytes
    heading: str
    prose: str

    @property
    def text(self) -> str:
        return f"{self.heading}. {flatten(self.prose)}"


def passages(db: sqlite3.Connection) -> list[Passage]:
    """In the order of their rows. An entry's status and links are not part of it."""
    is_small = sum(count_kinds(db).values()) <= MAX_EMBEDDED
    rows = db.execute(
        "SELECT entry, u.title, e.title, substr(text, 1, ?), metadata_lines"
        " FROM entries e JOIN units u USING (unit) JOIN texts USING (entry)"
        f" WHERE {'+is_reason' if is_small else LISTED_KINDS} ORDER BY entry",
        (2 * _MAX_CHARACTERS,),
    )
    found = []
    for row, topic, title, text, offsets in rows:
        prose = stored_prose(text, offsets)[:_MAX_CHARACTERS]
        heading = title if title.startswith(topic) else ". ".join(filter(None, [topic, title]))
        key = hashlib.blake2b(f"{heading}\n{prose}".encode(), digest_size=16).digest()
        found.append(Passage(row, key, heading, prose))
    return found
