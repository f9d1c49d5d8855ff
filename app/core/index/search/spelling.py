"""Correcting a misspelt word with Whoosh, which is imported only when a search finds nothing."""

import sqlite3
import warnings
from collections.abc import Iterator

from ...system.tokens import stem
from ..lookup.identity import LAST_CHARACTER
from .matching import ANYWHERE, quoted

# Python warns when it first compiles Whoosh's old modules.
warnings.filterwarnings("ignore", module=r"(.*[/\\])?whoosh\b")

from whoosh.automata.fsa import find_all_matches  # noqa: E402
from whoosh.automata.lev import levenshtein_automaton  # noqa: E402
from whoosh.support.levenshtein import damerau_levenshtein  # noqa: E402

_LETTERS_AN_EDIT = 4


def correct(db: sqlite3.Connection, word: str) -> str:
    """The indexed word with the fewest edits and most entries, else a longer one, else empty."""
    edits = {near: damerau_levenshtein(word, near) for near in _nearby(db, word)}
    close = [one for one in edits if edits[one] * _LETTERS_AN_EDIT <= max(len(word), len(one))]
    longer = db.execute(
        "SELECT word FROM words WHERE word > ?1 AND word < ?1 || ?2 ORDER BY length(word) LIMIT 5",
        (word, LAST_CHARACTER),
    )
    count = f"SELECT count(*) FROM ({ANYWHERE})"
    candidates = [*close, *(one for (one,) in longer)]
    entries = {
        one: db.execute(count, [quoted([stem(one)])] * 2).fetchone()[0] for one in candidates
    }
    close.sort(key=lambda one: (edits[one], -entries[one], -len(one), one))
    # The vocabulary also keeps the words of entries that are gone.
    return next(filter(entries.get, [*close, *candidates]), "")


def _nearby(db: sqlite3.Connection, word: str) -> Iterator[str]:
    """Whoosh's automaton skips through the sorted vocabulary, so few words are read."""

    def first_from(start: str) -> str | None:
        sql = "SELECT min(word) FROM words WHERE word >= ?"
        found: str | None = db.execute(sql, (start,)).fetchone()[0]
        return found

    # Two edits anywhere take several times as long, and a typo rarely changes the first letter.
    swapped = word[1] + word[0] + word[2:]
    for spelling, edits, prefix in ((word, 1, 0), (word, 2, 1), (swapped, 1, 2)):
        automaton = levenshtein_automaton(spelling, edits, prefix).to_dfa()
        yield from find_all_matches(automaton, first_from)
