"""Runs Search's queries, and makes their lists. All of this runs off the UI thread."""

from time import perf_counter

from ....core.index.query import REVIEW_QUERY, Filter, has_part, parse_query
from ....core.index.search.finder import DEFAULT_RANK, Rank
from ....core.index.workspace import Workspace
from ....core.model.entry import HANDOFF
from ....core.system.text import counted
from .code_queries import maybe_code, surely_code
from .rows import REASONS, REFINED, SearchListing, overview_row, result_rows

_MAX_RESTORED_HITS = 1_000
_REFINEMENTS = {
    "": "with semantic search",
    "some": "semantic search still indexing",
    "all": "keyword search only",
}


def first(workspace: Workspace, query: str, limit: int, wanted: str) -> SearchListing:
    """The first stage, which is quick enough for every keystroke."""
    if surely_code(workspace, query):
        return SearchListing(query, (), "Looking for reasons…", notice=[""], stage=REASONS)
    return hits(workspace, query, limit, wanted)


def hits(
    workspace: Workspace, query: str, limit: int, wanted: str, *, refined: bool = False
) -> SearchListing:
    started = perf_counter()
    overview = _lone_topic(query)
    # A topic's handoffs are in its overview, and would push its entries down.
    where = [Filter("type", HANDOFF, negated=True)] if overview else []
    rank: Rank = "hybrid" if refined else DEFAULT_RANK
    results = workspace.find(query, where=where, limit=limit, typing=True, rank=rank)
    milliseconds = (perf_counter() - started) * 1000
    rows = [*map(overview_row, overview), *result_rows(results)]
    has_more = len(results.hits) < results.total
    is_missing = wanted and all(row.key != wanted for row in rows)
    if is_missing and has_more and limit < _MAX_RESTORED_HITS:
        return hits(workspace, query, limit * 4, wanted, refined=refined)
    count = (
        counted(results.total, "entry", "entries") if overview else counted(results.total, "hit")
    )
    if has_part(query, REVIEW_QUERY):
        count = f"{counted(results.total, 'record')} to review"
    remark = _REFINEMENTS[results.lacks_vectors] if refined else f"{milliseconds:.0f} ms"
    listing = SearchListing(query, rows, f"{count} · {remark}", has_more, results.marks)
    if results.is_partial:
        return listing._replace(title=f"{count} so far · still indexing", is_partial=True)
    if refined:
        return listing._replace(stage=REFINED, may_be_refined=results.lacks_vectors == "some")
    return listing._replace(
        may_be_code=results.is_ranked and maybe_code(query),
        may_be_refined=(results.is_ranked or not results.total) and workspace.has_embeddings,
    )


def _lone_topic(query: str) -> list[str]:
    """The topic, if the query asks for nothing else and has been typed to its end."""
    parsed = parse_query(query, typing=True)
    match parsed.filters:
        case [("topic", str(name), False, False)] if not (parsed.has_text or parsed.excluded):
            return [name]
    return []


def reasons(workspace: Workspace, query: str) -> SearchListing:
    from .reason_rows import reason_listing

    return reason_listing(workspace, query)
