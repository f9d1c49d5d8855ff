"""Answering a query."""

import re
import sqlite3
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from ..model.entry import Hit
from . import catalog, filters
from .excerpt import Marks
from .identity import SHORT_ID_LENGTH, entries_named
from .matching import matching, quoted
from .query import MAX_QUERY_CHARACTERS, Query
from .ranking import Ranker, passing
from .tokens import stems

if TYPE_CHECKING:
    from .meanings import Probe

Rank = Literal["bm25", "embed", "hybrid"]
RANKS: tuple[Rank, ...] = get_args(Rank)
_SHORTEST_BEGUN_ID = 4


class Results(NamedTuple):
    total: int
    hits: list[Hit]
    marks: Marks
    is_ranked: bool
    suggestion: str = ""
    """A respelled query that finds something, when this one does not."""
    hints: tuple[str, ...] = ()
    is_by_meaning_alone: bool = False
    """No hit has any word of the query."""
    lacks_vectors: Literal["", "some", "all"] = ""
    """For a rank that wants them: some are still being computed, or none can be used."""


def find(
    db: sqlite3.Connection,
    ranker: Ranker,
    text: str,
    query: Query,
    limit: int | None,
    probe: "Probe | None" = None,
) -> Results:
    results = _search(db, ranker, query, limit, probe)
    if probe and probe.shortfall:
        results = results._replace(hints=(probe.shortfall,), lacks_vectors="some")
    if query.truncated:
        hint = f"only the first {MAX_QUERY_CHARACTERS:,} characters of the query were used"
        return results._replace(hints=(*results.hints, hint))
    if results.total and not results.is_by_meaning_alone:
        return results
    if not (query.filters or query.excluded) and (
        begun := _named_by(db, query.address, _SHORTEST_BEGUN_ID)
    ):
        return _listing(db, f"entry IN ({','.join(map(str, begun))})", [], limit)
    from .suggestions import filter_hints, respell

    hints = (*results.hints, *filter_hints(db, query))
    return results._replace(suggestion=respell(db, text, query), hints=hints)


def _search(
    db: sqlite3.Connection, ranker: Ranker, query: Query, limit: int | None, probe: "Probe | None"
) -> Results:
    sql, values = filters.combined(query.filters)
    if query.excluded:
        sql += " AND entry NOT IN (SELECT rowid FROM postings WHERE postings MATCH ?)"
        values = [*values, " OR ".join(quoted(stems(words)) for words in query.excluded)]
    if named := _named_by(db, query.address, SHORT_ID_LENGTH):
        return _listing(db, f"{sql} AND entry IN ({','.join(map(str, named))})", values, limit)
    required, optional, marks = terms = matching(db, query)
    if not required and not optional:
        # Text with no word in it, such as a lone quote, finds nothing rather than everything.
        return _listing(db, "0" if query.has_text and not values else sql, values, limit)
    allowed = passing(db, terms, (sql, values))
    matches, best = ranker.rank(db, terms, allowed, limit)
    total = len(matches)
    if probe:
        total, best = probe.rerank(db, matches, best, allowed, limit)
    best = best[:limit]
    hits = catalog.hits_by_row(db, (one.row for one in best), marks)
    found = [hits[one.row]._replace(score=one.score) for one in best]
    return Results(total, found, marks, is_ranked=True, is_by_meaning_alone=not matches)


def _named_by(db: sqlite3.Connection, address: str, shortest: int) -> list[int]:
    # An Id that is also a word, like `locking`, must not hide the entries that use the word.
    is_no_word = re.search(r"[\d#]|^[a-fA-F-]+$", address)
    return entries_named(db, address, shortest=shortest) if is_no_word else []


def _listing(db: sqlite3.Connection, sql: str, values: list[object], limit: int | None) -> Results:
    hits = list(catalog.hits_where(db, sql, values, limit=limit).values())
    total = catalog.count_where(db, sql, values) if len(hits) == limit else len(hits)
    return Results(total, hits, Marks(), is_ranked=False)
