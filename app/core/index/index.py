"""The index as other packages see it. No connection and no row leaves this package."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from ..model.entry import Detail, Parsed, Problem
from ..project.listing import FileListing
from ..system.errors import NotFound
from . import filters
from .database import IndexDatabase
from .lookup import catalog, code_links, handoff_tables, hits, identity, staleness
from .query import Query
from .search.signals import ranking_signals
from .storage import schema
from .updating.freshness import Synced
from .vectors.passages import passages

if TYPE_CHECKING:
    from .search.rescoring import Rescorer

_T = TypeVar("_T")
_P = ParamSpec("_P")


class IndexStatus(NamedTuple):
    """What the index holds, and what the last check of the working tree did."""

    key: str
    """Changes whenever any entry does, or its stale mark."""
    kinds: dict[str, int]
    files: int
    waiting: int
    """The number of entries that need review."""
    cache_path: str
    cache_bytes: int
    synced: Synced

    @property
    def entries(self) -> int:
        return sum(self.kinds.values())


def _lookup(
    function: Callable[Concatenate[sqlite3.Connection, _P], _T],
) -> Callable[Concatenate["Index", _P], _T]:
    """Makes a method of `Index` from a function that takes the connection."""

    def method(index: "Index", /, *args: _P.args, **options: _P.kwargs) -> _T:
        # After a cache failure the function runs again, when an iterator would be used up.
        kept: Any = [list(one) if isinstance(one, Iterator) else one for one in args]
        return index._database.read(lambda db: function(db, *kept, **options))

    return method


class Index:
    """Looks up entries, links and topics, as of the last update. Safe to call from any thread."""

    def __init__(self, database: IndexDatabase) -> None:
        self._database = database
        self.search, self.close = database.search, database.close

    @classmethod
    def of(cls, files: Iterable[tuple[str, Parsed]]) -> "Index":
        """An index in memory, of records from no project. Each file has a made-up path."""
        from .updating.writer import fill

        database = IndexDatabase("")
        database.cache.use(lambda db, _: fill(db, files))
        return cls(database)

    hits = _lookup(catalog.hits_by_id)
    named = _lookup(catalog.named)
    numbered = _lookup(catalog.numbered)
    titled = _lookup(catalog.titled)
    with_fact = _lookup(catalog.with_fact)
    facts = _lookup(catalog.facts)
    commits = _lookup(catalog.commits)
    topic_entries = _lookup(catalog.topic_entries)
    topics = _lookup(catalog.topics)
    links = _lookup(catalog.links)
    short_ids = _lookup(catalog.short_ids)
    summaries = _lookup(catalog.summaries)
    texts = _lookup(catalog.texts)
    searched_texts = _lookup(catalog.searched_texts)
    record_texts = _lookup(catalog.record_texts)
    files = _lookup(catalog.indexed_files)
    unread_files = _lookup(catalog.unread_files)
    declined_files = _lookup(catalog.declined_files)
    short_note_titles = _lookup(catalog.short_note_titles)
    field_values = _lookup(catalog.field_values)
    commit_facts = _lookup(code_links.commit_facts)
    messages = _lookup(code_links.messages)
    commits_at = _lookup(code_links.commits_at)
    comments_in = _lookup(code_links.comments_in)
    notes_with = _lookup(code_links.notes_with)
    files_in_force = _lookup(staleness.files_in_force)
    live_records = _lookup(staleness.live_records)
    stale_hits = _lookup(staleness.stale_hits)
    stale_gaps = _lookup(staleness.gaps)
    passages = _lookup(passages)

    def get(self, name: str, from_root: str = "") -> Detail:
        """By any id. `from_root` is the name as a path. Raises NotFound or BadInput."""
        try:
            return self._database.read(
                lambda db: catalog.detail(db, identity.resolve(db, name, from_root))
            )
        except NotFound as error:
            if unread := next((one for one in self.problems if one.hides_entries), None):
                remark = f"not everything was read ({unread.path}: {unread.message})"
                raise NotFound(f"{error}; {remark}") from None
            raise

    def mark_stale(self, found: staleness.Staleness, state: str | None = None) -> None:
        """Replaces every mark. `state` is the one that was checked, if it is a new one."""
        self._database.write(lambda db: staleness.store(db, found, state))

    def handoffs(self, read: Callable[[handoff_tables.HandoffTables], _T]) -> _T:
        return self._database.read(lambda db: read(handoff_tables.HandoffTables(db)))

    def ranking_signals(
        self, query: Query, semantic: "Rescorer | None" = None
    ) -> dict[str, list[float]]:
        """By id, the values that the ranking weighs for each candidate. For tuning its weights."""
        database = self._database
        return database.read(
            lambda db: ranking_signals(db, database.ranker_of(db), query, semantic)
        )

    def at_once(self, work: Callable[[], _T]) -> _T:
        """Runs several lookups on one state of the index. If the cache fails, `work` runs again."""
        return self._database.read(lambda _: work())

    def status(self, synced: Synced) -> IndexStatus:
        cache = self._database.cache
        return self._database.read(
            lambda db: IndexStatus(
                key=self.key,
                kinds=self.kinds,
                files=catalog.count_files(db),
                waiting=hits.count_where(db, *filters.NEEDS_REVIEW),
                cache_path=cache.path,
                cache_bytes=cache.size(),
                synced=synced,
            )
        )

    def count(self, kind: str) -> int:
        return self.kinds.get(kind, 0)

    @property
    def key(self) -> str:
        meta = self._database.read(schema.get_meta)
        return meta["key"] + meta.get("stale_key", "")

    @property
    def kinds(self) -> dict[str, int]:
        """The number of entries of each kind that has any."""
        return self._database.read(catalog.count_kinds)

    @property
    def lists_notes(self) -> bool:
        return bool(self._database.read(schema.get_meta)["lists_notes"])

    @property
    def is_partial(self) -> bool:
        """Another thread is still reading commits, documents or comments."""
        return self._database.is_updating

    @property
    def problems(self) -> list[Problem]:
        return self._database.problems

    @property
    def listing(self) -> FileListing | None:
        return self._database.listing
