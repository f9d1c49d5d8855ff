"""A query's words as FTS5 phrases. Only terms from the tokeniser reach them, always quoted."""

import sqlite3
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from ...system.tokens import STOP_WORDS, is_unspaced, stem, stems
from ..excerpt import Highlights
from ..lookup.identity import LAST_CHARACTER
from ..query import Query, QueryClause, Words

# Shorter beginnings match most of the index: slow to rank, and they say nothing.
_MIN_PREFIX = 3
# In a large index, a typed beginning of more words than these says as little as a short one.
_MAX_COMPLETIONS = 200
_MAX_ENTRIES_OF_AN_OPENING_WORD = 3_000

IN_FIELDS = "SELECT rowid AS entry FROM field_postings WHERE field_postings MATCH ?"
"""Source and the like are indexed apart, so that they change no text's length or word's rarity."""
ANYWHERE = f"SELECT rowid AS entry FROM postings WHERE postings MATCH ? UNION ALL {IN_FIELDS}"
"""It takes the expression twice."""
_BEGUN = "FROM words WHERE word >= ?1 AND word < ?1 || ?2"


class Matching(NamedTuple):
    """The FTS5 phrases that must and may match, and what to highlight."""

    required: list[str]
    optional: list[str]
    marks: Highlights


def quoted(terms: Iterable[str]) -> str:
    return f'"{" ".join(terms)}"'


def occurs(db: sqlite3.Connection, expression: str) -> bool:
    found = db.execute(f"{ANYWHERE} LIMIT 1", (expression, expression))
    return found.fetchone() is not None


def begins_a_word(db: sqlite3.Connection, prefix: str) -> bool:
    """Whether any indexed word has this prefix. A very short prefix always counts."""
    if prefix in STOP_WORDS:
        return True
    # The list of words is quick to ask, but keeps those of entries that are gone.
    listed = db.execute(f"SELECT term {_BEGUN} LIMIT 1", (prefix, LAST_CHARACTER)).fetchone()
    if listed and occurs(db, quoted(listed)):
        return True
    options = _completions(db, QueryClause((prefix,), partial=True), alone=False)
    return not options or occurs(db, " OR ".join(options))


def matching(db: sqlite3.Connection, query: Query) -> Matching:
    """Any word may match; every phrase must."""
    alone = len(query.clauses) == 1 and not query.phrases
    options: list[str] = []
    sequences: list[Words] = []
    prefixes: list[str] = []
    for clause in _rarer(db, query.clauses) if query.is_opening else query.clauses:
        whole, parts = stems(clause.words), _parts(clause.words)
        exact = [quoted(whole)]
        if clause.partial and (longer := _completions(db, clause, alone=alone)):
            # Alone, the word as typed should outrank longer ones; among others, count once.
            exact = [*exact, *longer] if alone else longer
            prefixes.append(clause.words[-1])
        elif clause.partial and not alone and clause.is_one_letter:
            continue
        if alone and parts and occurs(db, " OR ".join(exact)):
            parts = []
        options += [*exact, *map(quoted, parts)]
        sequences += [whole, *parts]
    phrases = [stems(phrase) for phrase in query.phrases]
    marks = Highlights(tuple(dict.fromkeys([*phrases, *sequences])), tuple(prefixes))
    return Matching(list(map(quoted, phrases)), options, marks)


def _rarer(db: sqlite3.Connection, opening: list[QueryClause]) -> list[QueryClause]:
    """Without the words that are slow to rank, unless nothing else would match."""
    most, counts = _MAX_ENTRIES_OF_AN_OPENING_WORD, {}
    sql = f"SELECT count(*) FROM (SELECT 1 FROM postings WHERE postings MATCH ? LIMIT {most + 1})"
    for one in opening:
        if not (one.is_typed and one.is_one_letter):
            (counts[one],) = db.execute(sql, [quoted(stems(one.words))]).fetchone()
    common = [one for one, count in counts.items() if count > most]
    others_match = any(0 < count <= most for count in counts.values())
    left_out = common if others_match else common[1:]
    return [one for one in opening if one not in left_out]


def _parts(words: Words) -> list[Words]:
    """What else a compound may match: its words or, in unspaced scripts, pairs of characters."""
    if len(words) == 1:
        return []
    singles = [(word,) for word in words if not is_unspaced(word[0]) and word not in STOP_WORDS]
    pairs = [
        pair for pair in pairwise(words) if is_unspaced(pair[0][0]) and is_unspaced(pair[1][0])
    ]
    return [stems(part) for part in (*singles, *pairs) if part != words]


def _begins_many(db: sqlite3.Connection, prefix: str) -> bool:
    sql = f"SELECT 1 {_BEGUN} LIMIT 1 OFFSET {_MAX_COMPLETIONS}"
    return db.execute(sql, (prefix, LAST_CHARACTER)).fetchone() is not None


def _completions(db: sqlite3.Connection, clause: QueryClause, *, alone: bool) -> list[str]:
    *before, prefix = clause.words
    head = stems(before)
    if is_unspaced(prefix[0]):
        return []
    if (len(prefix) < _MIN_PREFIX and not head) or (clause.is_typed and _begins_many(db, prefix)):
        return [f"title : {quoted([prefix])} *"] if alone and not head else []
    # The index holds stems, and "packagi" is already longer than the stem of "packaging".
    shorter = db.execute(
        f"SELECT DISTINCT term {_BEGUN} AND substr(term, 1, length(?1)) != ?1 LIMIT 20",
        (prefix, LAST_CHARACTER),
    )
    terms = {stem(prefix), *(term for (term,) in shorter)} - {prefix}
    return [f"{quoted([*head, prefix])} *", *(quoted([*head, term]) for term in sorted(terms))]
