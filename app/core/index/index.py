"""The index as the rest of the core sees it. No connection and no row leaves this package."""

import sqlite3
import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ..model.entry import COMMIT, HANDOFF, Detail, Hit, Link, Problem
from ..project.listing import FileListing
from ..project.project import Project
from ..system.errors import NotFound
from ..system.git import staging_copy
from .lookup import catalog, identity
from .lookup.catalog import EntryText, IndexedFile, IndexedTopic
from .query import Filter, Query
from .search import filters
from .search.finder import SearchResults, find
from .search.ranking import Ranker
from .storage import schema
from .storage.cache import Cache
from .updating import freshness
from .updating.freshness import Progress, Synced

if TYPE_CHECKING:
    from ..model.entry import Parsed
    from .lookup.code_links import CommitFacts, NoteText, PlacedComment
    from .lookup.handoff_tables import HandoffTables
    from .lookup.summaries import EntrySummary
    from .vectors.passages import Passage
    from .vectors.ranking import VectorQuery

_T = TypeVar("_T")


class IndexContents(NamedTuple):
    """What the index holds."""

    key: str
    """Differs whenever anything that is served does."""
    kinds: dict[str, int]
    """The number of entries of each kind that has any."""
    files: int
    waiting: int
    cache_path: str
    cache_bytes: int


class Index:
    """Safe to call from several threads. It serves what the last `update` found.

    While one thread makes a large update, others read what is in so far, once the records are.
    """

    def __init__(
        self, folder: str, progress: Progress | None = None, opened: threading.Event | None = None
    ) -> None:
        """Without a folder it is in memory. `opened` is set when a large update lets readers in."""
        self._opened = opened or threading.Event()
        self.problems: list[Problem] = []
        """As of the last update."""
        self.listing: FileListing | None = None
        """The working tree, as of the last update."""
        self._cache = Cache(folder)
        self._progress = progress or (lambda done, total: None)
        self._turn = threading.Condition()
        self._project: Project | None = None
        self._is_updating = False
        self._has_records = False
        self._listing: FileListing | None = None
        self._held: sqlite3.Connection | None = None
        self._ranker = Ranker("")

    @classmethod
    def of(cls, files: "Iterable[tuple[str, Parsed]]") -> "Index":
        """In memory, of records that come from no project. Each group has a name for its path."""
        from .updating.writer import fill

        index = cls("")
        index._cache.use(lambda db, _: fill(db, files))
        return index

    def update(self, project: Project, *, rebuild: bool = False) -> Synced:
        """Check the working tree, and read what has changed."""
        with self._turn:
            self._turn.wait_for(lambda: not self._is_updating)
            self._project = project
            if rebuild:
                self._cache.discard()
            return self._cache.use(lambda db, _: self._update(db, project))

    def search(
        self, text: str, query: Query, limit: int | None, semantic: "VectorQuery | None" = None
    ) -> SearchResults:
        results = self._read(lambda db: find(db, self._ranker_of(db), text, query, limit, semantic))
        if self._listing and query.has_text and (results.absent or not results.total):
            from .search.gaps import gaps

            results = results._replace(hints=(*results.hints, *gaps(self._listing)))
        return results._replace(is_partial=self.is_partial)

    def get(self, name: str, from_root: str = "") -> Detail:
        """By any id. `from_root` is the name as a path. Raises NotFound or BadInput."""
        try:
            return self._read(lambda db: catalog.detail(db, identity.resolve(db, name, from_root)))
        except NotFound as error:
            if unread := next((one for one in self.problems if one.hides_entries), None):
                remark = f"not everything was read ({unread.path}: {unread.message})"
                raise NotFound(f"{error}; {remark}") from None
            raise

    def hits(self, ids: Iterable[str]) -> dict[str, Hit]:
        """By whole ids. One that is unknown is left out."""
        wanted = list(ids)
        return self._read(lambda db: catalog.hits_by_id(db, wanted))

    def named(self, names: Iterable[str], *, or_places: bool = False) -> dict[str, Hit]:
        """For each name that stands for exactly one entry."""
        look_up = identity.entries_meant if or_places else identity.entries_named
        wanted = list(names)

        def read(db: sqlite3.Connection) -> dict[str, Hit]:
            rows = {name: found[0] for name in wanted if len(found := look_up(db, name)) == 1}
            hits = catalog.hits_by_row(db, rows.values())
            return {name: hits[row] for name, row in rows.items()}

        return self._read(read)

    def titled(self, title: str) -> list[Hit]:
        return self._hits(f"{filters.LISTED_KINDS} AND title = ?", [title])

    def with_fact(self, beginning: str) -> list[Hit]:
        """The records that have a field, such as Source, whose value begins so."""
        condition = (
            f"{filters.LISTED_KINDS} AND"
            " (SELECT instr(facts, ?) FROM texts WHERE texts.entry = entries.entry)"
        )
        return self._hits(condition, [f'"{beginning}'])

    def commits(self, where: Sequence[Filter] = (), limit: int | None = None) -> list[Hit]:
        """Those that give a reason, newest first."""
        sql, values = filters.combined([Filter("type", COMMIT), *where])
        condition = f"kind = '{COMMIT}' AND is_reason = 1 AND {sql}"
        return self._hits(condition, values, limit, catalog.NEWEST_FIRST)

    def summaries(self, kind: str) -> "list[EntrySummary]":
        """Of every entry of a kind, in the order of the files; commits newest first."""
        from .lookup.summaries import summaries

        return self._read(lambda db: summaries(db, kind))

    def commit_facts(self, commits: Collection[str]) -> "dict[str, CommitFacts]":
        from .lookup.code_links import commit_facts

        return self._read(lambda db: commit_facts(db, commits))

    def commits_at(self, prefix: str, *, reverted: bool = False) -> dict[str, list[str]]:
        """Newest first, with their files. A prefix that ends in a newline is a whole path."""
        from .lookup.code_links import commits_at

        return self._read(lambda db: commits_at(db, prefix, reverted))

    def comments_in(self, path: str) -> "list[PlacedComment]":
        from .lookup.code_links import comments_in

        return self._read(lambda db: comments_in(db, path))

    def notes_with(self, names: Collection[str], limit: int | None) -> "list[NoteText]":
        from .lookup.code_links import notes_with

        return self._read(lambda db: notes_with(db, names, limit))

    def links(self) -> list[Link]:
        return self._read(catalog.links)

    def topics(self) -> list[IndexedTopic]:
        return self._read(catalog.topics)

    def topic_entries(self, topic: str) -> list[Hit]:
        return self._hits(f"{filters.LISTED_KINDS} AND kind != ? AND topic = ?", [HANDOFF, topic])

    def field_values(self, field: str) -> Counter[str]:
        return self._read(lambda db: catalog.field_values(db, field))

    def short_ids(self) -> list[tuple[str, str]]:
        """With their titles, of what `ktw index` lists but for handoffs."""
        condition = f"{filters.LISTED_KINDS} AND kind != '{HANDOFF}'"
        return self._read(lambda db: catalog.names_where(db, condition))

    def texts(self, path: str | None = None) -> list[EntryText]:
        """Of one file's entries, or else of all that `ktw index` lists."""
        condition, values = (filters.LISTED_KINDS, []) if path is None else ("path = ?", [path])
        return self._read(lambda db: catalog.texts_where(db, condition, values))

    def files(self, *readers: str) -> list[IndexedFile]:
        return self._read(lambda db: catalog.indexed_files(db, readers))

    def unread_files(self) -> list[tuple[str, str]]:
        return self._read(catalog.unread_files)

    def handoffs(self, read: "Callable[[HandoffTables], _T]") -> _T:
        from .lookup.handoff_tables import HandoffTables

        return self._read(lambda db: read(HandoffTables(db)))

    def passages(self) -> "list[Passage]":
        from .vectors.passages import passages

        return self._read(passages)

    def count(self, kind: str) -> int:
        return self._read(catalog.count_kinds).get(kind, 0)

    def contents(self) -> IndexContents:
        return self._read(
            lambda db: IndexContents(
                key=schema.get_meta(db)["key"],
                kinds=catalog.count_kinds(db),
                files=catalog.count_files(db),
                waiting=catalog.count_where(db, *filters.NEEDS_REVIEW),
                cache_path=self._cache.path,
                cache_bytes=self._cache.size(),
            )
        )

    def at_once(self, work: Callable[[], _T]) -> _T:
        """Several calls that all see the same state. After a fault, `work` is run again."""
        return self._read(lambda _: work())

    @property
    def key(self) -> str:
        return self._read(lambda db: schema.get_meta(db)["key"])

    @property
    def kinds(self) -> dict[str, int]:
        """The number of entries of each kind that has any."""
        return self._read(catalog.count_kinds)

    @property
    def lists_notes(self) -> bool:
        return self._read(lambda db: bool(schema.get_meta(db)["lists_notes"]))

    @property
    def is_partial(self) -> bool:
        """Another thread is still reading commits, documents or comments."""
        return self._is_updating

    @property
    def memory_reason(self) -> str:
        """Why it is not kept on disk, or empty."""
        return self._cache.memory_reason

    def close(self) -> None:
        with self._turn:
            self._turn.wait_for(lambda: not self._is_updating)
            self._cache.close()

    def _hits(
        self,
        condition: str,
        values: Sequence[object],
        limit: int | None = None,
        order: str = catalog.BY_PLACE,
    ) -> list[Hit]:
        found = self._read(
            lambda db: catalog.hits_where(db, condition, values, limit=limit, order=order)
        )
        return list(found.values())

    def _read(self, read: Callable[[sqlite3.Connection], _T]) -> _T:
        def work(db: sqlite3.Connection, is_new: bool) -> _T:
            if is_new and self._project:
                self._turn.wait_for(lambda: not self._is_updating)
                self._update(db, self._project)
            with schema.transaction(db):
                self._held = db
                try:
                    return read(db)
                finally:
                    self._held = None

        with self._turn:
            if self._held:
                return read(self._held)
            self._turn.wait_for(lambda: not self._is_updating or self._has_records)
            return self._cache.use(work)

    def _update(self, db: sqlite3.Connection, project: Project) -> Synced:
        folder = "" if self._cache.memory_reason else self._cache.folder
        listing, meta = FileListing(project, folder), schema.get_meta(db)
        self.listing = listing
        if freshness.is_fresh(meta, listing):
            synced = freshness.outcome(meta, listing)
        else:
            from .updating.update import Watcher, update

            self._is_updating, self._has_records = True, False
            try:
                watcher = Watcher(self._progress, self._turn.wait, self._let_readers_in)
                synced = update(db, listing, folder, watcher)
            finally:
                self._is_updating = False
                self._turn.notify_all()
        if listing.is_slow:
            staging_copy.make(listing.top, folder)
        self._listing = listing
        self.problems = sorted({*synced.problems, *catalog.problems(db)})
        return synced

    def _let_readers_in(self) -> None:
        self._has_records = True
        self._opened.set()
        self._turn.notify_all()

    def _ranker_of(self, db: sqlite3.Connection) -> Ranker:
        generation = schema.get_meta(db)["generation"]
        if self._ranker.generation != generation:
            self._ranker = Ranker(generation)
        return self._ranker
