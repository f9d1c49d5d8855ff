"""Suggestions for a search that finds nothing: another spelling, or valid values for a filter."""

import sqlite3
from difflib import get_close_matches

from ...model.entry import COMMIT
from ...system import tokens
from ...system.text import shorten
from .. import filters
from ..lookup import catalog, hits
from ..query import FILTER_FIELDS, Filter, Query
from .matching import occurs, quoted

_MAX_RESPELLED_WORDS = 8


def respell(db: sqlite3.Connection, text: str, query: Query) -> str:
    """The text with each unknown word replaced by the nearest indexed one, or ""."""
    runs = [*(clause.words for clause in query.clauses), *query.phrases]
    words = [word for word in dict.fromkeys(w for run in runs for w in run) if len(word) > 2]
    unknown = [word for word in words if not occurs(db, quoted([tokens.stem(word)]))]
    if not unknown:
        return ""
    from .spelling import correct

    better = {word: near for word in unknown[:_MAX_RESPELLED_WORDS] if (near := correct(db, word))}
    for start, end, word in reversed(list(zip(*tokens.locate(text), strict=True))):
        if word in better:
            text = text[:start] + better[word] + text[end:]
    return text if better else ""


def filter_hints(db: sqlite3.Connection, query: Query) -> tuple[str, ...]:
    """For each filter that no entry passes, the values that exist."""
    hints = []
    for one in list(dict.fromkeys(query.filters))[:_MAX_RESPELLED_WORDS]:
        is_plain = one.field in FILTER_FIELDS and one.field != "since" and not one.negated
        if not is_plain or hits.count_where(db, *filters.condition(one)):
            continue
        if one.field == "path":
            hints += _path_hint(db, one, query)
            continue
        known = [value for value, _ in catalog.field_values(db, one.field).most_common()]
        if one.field == "topic":
            known = get_close_matches(one.value[:200], known, 3, 0.4)
        choices = f"; try {shorten(', '.join(known), 200)}" if known else ""
        hints.append(f"no entry has {one.field} {one.value!r}{choices}")
    return tuple(hints)


def _path_hint(db: sqlite3.Connection, one: Filter, query: Query) -> list[str]:
    """A file without comments, or one that is gone, still has its commits."""
    if not hits.count_where(db, *filters.combined([one, Filter("type", COMMIT)])):
        return [f"no entry has path {one.value!r}; give a file or folder of the project"]
    if any(map(filters.asks_for_commits, query.filters)):
        return []
    return [f"only commits have path {one.value!r}; add type:commit"]
