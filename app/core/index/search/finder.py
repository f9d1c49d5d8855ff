"""Answering a query with hits, and with hints when words or filters match nothing."""

import re
import sqlite3
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from ...model.entry import Hit
from ...system.text import shorten
from ...system.tokens import STOP_WORDS, stems, words
from .. import filters
from ..excerpt import Highlights
from ..lookup.hits import among, count_where, hits_by_row, hits_where, text_and_prose
from ..lookup.identity import SHORT_ID_LENGTH, entries_named, records_numbered
from ..query import FILTER_FIELDS, FOREIGN_FILTER, HAS, MAX_QUERY_CHARACTERS, NEEDS, Query, as_words
from .duplicates import merge_duplicates
from .matching import ANYWHERE, begins_a_word, matching, occurs, quoted
from .ranking import Ranker, allowed_rows

if TYPE_CHECKING:
    from .rescoring import Rescorer

Rank = Literal["bm25", "rescored", "embed", "hybrid"]
RANKS: tuple[Rank, ...] = get_args(Rank)
DEFAULT_RANK: Rank = "rescored"
"""Until the embedding model is installed."""
EMBEDDING_RANKS = ("embed", "hybrid")
"""These need the extra `embed`, and its model."""
_SHORTEST_ID_PREFIX = 4
_MAX_NAMED = 5


class SearchResults(NamedTuple):
    """The hits for a query, and what to tell the user about them."""

    total: int
    hits: list[Hit]
    marks: Highlights
    is_ranked: bool
    suggestion: str = ""
    """A respelled query that finds something, when this one does not."""
    hints: tuple[str, ...] = ()
    is_semantic_only: bool = False
    """No hit has any word of the query."""
    lacks_vectors: Literal["", "some", "all"] = ""
    """For semantic search: some are still being computed, or none can be used."""
    absent: tuple[str, ...] = ()
    """Words of the query that occur nowhere, although others gave hits."""
    is_partial: bool = False
    """A first index is still running."""

    @property
    def caution(self) -> str:
        """A warning to show before the hits, or empty."""
        if not self.absent or self.is_partial:
            return ""
        named = ", ".join(f"“{shorten(word, 40)}”" for word in self.absent[:_MAX_NAMED])
        more = len(self.absent) - _MAX_NAMED
        named += f" or {more:,} more of the words" * (more > 0)
        return f"nothing here mentions {named}; the hits match only the other words"


def find(
    db: sqlite3.Connection,
    ranker: Ranker,
    text: str,
    query: Query,
    limit: int | None,
    semantic: "Rescorer | None" = None,
) -> SearchResults:
    if written := [part for part in query.unknown[:_MAX_NAMED] if _occurs_literally(db, part)]:
        query = as_words(query, written)
    results = _search(db, ranker, query, limit, semantic)
    hints = [_unknown_filter(part) for part in query.unknown[:_MAX_NAMED]]
    if query.filters and (asked := {one.field for one in query.filters} & {NEEDS, HAS}):
        from ..lookup import staleness

        hints += staleness.gaps(db) if NEEDS in asked else []
        if HAS in asked:
            results = results._replace(hits=staleness.with_triggers(db, results.hits))
    if semantic and semantic.warning:
        results = results._replace(lacks_vectors="some")
        hints.append(semantic.warning)
    if len(numbered := records_numbered(db, query.address)) > 1:
        from ..lookup.adr_names import ambiguity

        hints.append(ambiguity(query.address, list(numbered.values())))
    if query.truncated:
        hints.append(f"only the first {MAX_QUERY_CHARACTERS:,} characters of the query were used")
    results = results._replace(hints=tuple(hints))
    if query.truncated:
        return results
    if results.total and not results.is_semantic_only:
        return results._replace(absent=_absent(db, query) if results.is_ranked else ())
    if not (query.filters or query.excluded) and (
        prefixed := _named_by(db, query.address, _SHORTEST_ID_PREFIX)
    ):
        return _listing(db, among(prefixed), [], limit)
    from .suggestions import filter_hints, respell

    hints += filter_hints(db, query)
    return results._replace(suggestion=respell(db, text, query), hints=tuple(hints))


def _search(
    db: sqlite3.Connection,
    ranker: Ranker,
    query: Query,
    limit: int | None,
    semantic: "Rescorer | None",
) -> SearchResults:
    sql, values = filters.combined(query.filters)
    if query.excluded:
        sql += f" AND entry NOT IN ({ANYWHERE})"
        values = [*values, *[" OR ".join(quoted(stems(run)) for run in query.excluded)] * 2]
    if named := _named_by(db, query.address, SHORT_ID_LENGTH):
        return _listing(db, f"{sql} AND {among(named)}", values, limit)
    required, optional, marks = terms = matching(db, query)
    if not required and not optional:
        # Text with no word in it, such as a lone quote, finds nothing rather than everything.
        is_wordless = (query.has_text or query.unknown) and sql == "1"
        kinds = "0" if is_wordless else filters.kinds_to_list(query.filters)
        return _listing(db, f"{kinds} AND {sql}", values, limit)
    allowed = allowed_rows(db, terms, (sql, values))
    wanted = limit
    while True:
        matches, best = ranker.rank(db, terms, allowed, wanted)
        total = len(matches)
        if semantic:
            total, best = semantic.rerank(db, matches, best, allowed, wanted)
        kept, copies = merge_duplicates(best, limit, lambda row: text_and_prose(db, row)[1])
        if wanted is None or len(kept) == limit or wanted >= total:
            break
        wanted = 2 * max(wanted, len(best))
    hits = hits_by_row(db, (one.row for one in kept), marks)
    found = [hits[one.row]._replace(score=one.score, copies=copies[one.row]) for one in kept]
    total -= copies.total()
    return SearchResults(total, found, marks, is_ranked=True, is_semantic_only=not matches)


def _absent(db: sqlite3.Connection, query: Query) -> tuple[str, ...]:
    """A compound is absent only if a part of it is, since its parts are searched too."""
    whole = (clause.words[: -1 if clause.partial else None] for clause in query.clauses)
    asked = dict.fromkeys(word for run in whole for word in run if word not in STOP_WORDS)
    prefixed = (clause.words[-1] for clause in query.clauses if clause.partial)
    return (
        *(word for word in asked if not occurs(db, quoted(stems([word])))),
        *(word for word in prefixed if word not in asked and not begins_a_word(db, word)),
    )


def _occurs_literally(db: sqlite3.Connection, part: str) -> bool:
    """`db:migrate` and `node:fs` look like filters, but are words if an entry contains them."""
    if part.startswith("-") or re.match(FOREIGN_FILTER, part):
        return False
    found = db.execute(
        f"SELECT 1 FROM ({ANYWHERE}) JOIN texts USING (entry) WHERE instr(lower(text), lower(?))",
        (*[quoted(stems(words(part)))] * 2, part.rstrip("?!.,;")),
    )
    return found.fetchone() is not None


def _unknown_filter(part: str) -> str:
    name = part.lstrip("-").partition(":")[0]
    return (
        f"{shorten(name, 40)}: is not a filter, so {shorten(part, 60)} was ignored; "
        f"use {' '.join(f'{one}:' for one in FILTER_FIELDS)} or put it in quotes"
    )


def _named_by(db: sqlite3.Connection, address: str, shortest: int) -> list[int]:
    # An Id that is also a word, like `locking`, must not hide the entries that use the word.
    is_no_word = re.search(r"[\d#]|^[a-fA-F-]+$", address)
    return entries_named(db, address, shortest=shortest) if is_no_word else []


def _listing(
    db: sqlite3.Connection, sql: str, values: list[object], limit: int | None
) -> SearchResults:
    hits = list(hits_where(db, sql, values, limit=limit).values())
    total = count_where(db, sql, values) if len(hits) == limit else len(hits)
    return SearchResults(total, hits, Highlights(), is_ranked=False)
