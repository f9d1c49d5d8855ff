"""The open index: updating it, searching it, and lending its connection to one read at a time."""

import sqlite3
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from ..model.entry import Problem
from ..project.listing import FileListing
from ..project.project import Project
from ..system.git import staging_copy
from .lookup import hits
from .query import Query
from .search.finder import SearchResults, find
from .search.ranking import Ranker
from .storage import schema
from .storage.cache import Cache
from .updating import freshness
from .updating.freshness import Progress, Synced

if TYPE_CHECKING:
    from .search.rescoring import Rescorer

_T = TypeVar("_T")


class IndexDatabase:
    """The index's file and its lock. Only this package uses it; other code uses `Index`.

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
        self.unmarked = ""
        """As of the last update: the state of the project, if its stale marks are of another."""
        self.cache = Cache(folder)
        self._progress = progress or (lambda done, total: None)
        self._state = threading.Condition()
        self._project: Project | None = None
        self.is_updating = False
        self._has_records = False
        self._reading: sqlite3.Connection | None = None
        self._ranker = Ranker("")

    def update(self, project: Project, *, rebuild: bool = False) -> Synced:
        """Check the working tree, and read what has changed."""
        with self._state:
            self._state.wait_for(lambda: not self.is_updating)
            self._project = project
            if rebuild:
                self.cache.discard()
            return self.cache.use(lambda db, _: self._update(db, project))

    def search(
        self, text: str, query: Query, limit: int | None, semantic: "Rescorer | None" = None
    ) -> SearchResults:
        results = self.read(lambda db: find(db, self.ranker_of(db), text, query, limit, semantic))
        if self.listing and query.has_text and (results.absent or not results.total):
            from .search.gaps import gaps

            results = results._replace(hints=(*results.hints, *gaps(self.listing)))
        return results._replace(is_partial=self.is_updating)

    def close(self) -> None:
        with self._state:
            self._state.wait_for(lambda: not self.is_updating)
            self.cache.close()

    def read(self, read: Callable[[sqlite3.Connection], _T]) -> _T:
        """Runs `read` in one transaction, and again if the cache fails."""

        def work(db: sqlite3.Connection, is_new: bool) -> _T:
            if is_new and self._project:
                self._state.wait_for(lambda: not self.is_updating)
                self._update(db, self._project)
            with schema.transaction(db):
                self._reading = db
                try:
                    return read(db)
                finally:
                    self._reading = None

        with self._state:
            if self._reading:
                return read(self._reading)
            self._state.wait_for(lambda: not self.is_updating or self._has_records)
            return self.cache.use(work)

    def write(self, write: Callable[[sqlite3.Connection], None]) -> None:
        """Runs `write` in one transaction, on an index that is up to date."""

        def work(db: sqlite3.Connection, is_new: bool) -> None:
            if is_new and self._project:
                self._update(db, self._project)
            with schema.transaction(db, write=True):
                write(db)

        with self._state:
            self._state.wait_for(lambda: not self.is_updating)
            self.cache.use(work)

    def _update(self, db: sqlite3.Connection, project: Project) -> Synced:
        folder = "" if self.cache.memory_reason else self.cache.folder
        listing, meta = FileListing(project, folder), schema.get_meta(db)
        self.listing = listing
        if freshness.is_fresh(meta, listing):
            synced = freshness.outcome(meta, listing)
        else:
            from .updating.update import UpdateCallbacks, update

            self.is_updating, self._has_records = True, False
            try:
                callbacks = UpdateCallbacks(self._progress, self._state.wait, self._let_readers_in)
                synced = update(db, listing, folder, callbacks)
            finally:
                self.is_updating = False
                self._state.notify_all()
            meta = schema.get_meta(db)
        state = listing.fingerprint + meta["key"]
        self.unmarked = state * (meta.get("stale_for") != state)
        if listing.is_slow:
            staging_copy.make(listing.top, folder)
        self.problems = sorted({*synced.problems, *hits.problems(db)})
        return synced

    def _let_readers_in(self) -> None:
        self._has_records = True
        self._opened.set()
        self._state.notify_all()

    def ranker_of(self, db: sqlite3.Connection) -> Ranker:
        generation = schema.get_meta(db)["generation"]
        if self._ranker.generation != generation:
            self._ranker = Ranker(generation)
        return self._ranker
