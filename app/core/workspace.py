"""The one object that the front ends hold.

`ktw find` imports this module on every call, so what a search does not need is imported late.
"""

import contextlib
import os
import sqlite3
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from .embed import places
from .errors import BadInput, NotFound
from .folders import cache_folder
from .index import catalog, filters, identity, schema
from .index.cache import Cache
from .index.finder import Rank, Results, find
from .index.freshness import Progress, Synced, sync
from .index.query import Filter, Query, parse_query
from .index.ranking import Ranker
from .model.entry import Detail, Hit, Problem
from .repo import files
from .repo.project import Project, load_project
from .sources.layout import TEAM_CONFIG
from .text import counted, printable

if TYPE_CHECKING:
    from .context.graph import Graph
    from .context.neighbourhood import Neighbourhood, Thoughts
    from .index.meanings import Meanings
    from .repo.history import History

_T = TypeVar("_T")


class IndexStatus(NamedTuple):
    key: str
    """Differs whenever anything that is served does."""
    entries: int
    files: int
    waiting: int
    synced: Synced
    cache_path: str
    cache_bytes: int


class Workspace:
    """Safe to call from several threads.

    Every call first checks the working tree, unless `watched` promises that the owner calls
    `refresh` after each change. `cache` is a folder to use in place of the user's own.
    """

    def __init__(
        self,
        start: str,
        *,
        watched: bool = False,
        progress: Progress | None = None,
        cache: str = "",
    ) -> None:
        self._start = os.path.abspath(start)
        self._watched = watched
        self._progress = progress
        self._cache_folder = cache
        self._lock = threading.RLock()
        self._project: Project | None = None
        self._cache: Cache | None = None
        self._synced: Synced | None = None
        self._graph: tuple[str, Graph] | None = None
        self._ranker = Ranker("")
        self._meanings: Meanings | None = None
        self.problems: list[Problem] = []
        """As of the last check of the working tree."""

    @property
    def project(self) -> Project:
        return self._project or self._open()[0]

    @property
    def cache_folder(self) -> str:
        return self._cache_folder or cache_folder(self.project.root)

    def refresh(self, *, rebuild: bool = False) -> IndexStatus:
        with self._lock:
            self._synced = None
            if rebuild:
                from .code import index

                self._open()[1].discard()
                index.discard(self.cache_folder)
            return self.read(self._status)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """For many calls in a row: the working tree is checked once, before them."""
        with self._lock:
            self.refresh()
            watched, self._watched = self._watched, True
            try:
                yield
            finally:
                self._watched = watched

    def find(
        self,
        text: str,
        *,
        where: Sequence[Filter] = (),
        limit: int | None = None,
        typing: bool = False,
        rank: Rank = "bm25",
    ) -> Results:
        """A rank that needs the model downloads it. Failing that, hybrid goes by words alone."""
        query = parse_query(text, typing=typing)
        query.filters.extend(one._replace(value=printable(one.value)) for one in where)
        try:
            results = self._ranked(text, query, limit, rank)
        except BadInput as error:
            if rank != "hybrid":
                raise
            results = self._ranked(text, query, limit, "bm25")
            hints = (*results.hints, f"ranked by words alone: {error}")
            results = results._replace(hints=hints, lacks_vectors="all")
        unsearched = self._synced.unsearched if self._synced else 0
        if unsearched and query.has_text and not results.total:
            hint = (
                f"only decision records are searched; `notes` in {TEAM_CONFIG} can add "
                + counted(unsearched, "other Markdown file")
            )
            return results._replace(hints=(*results.hints, hint))
        return results

    def _ranked(self, text: str, query: Query, limit: int | None, rank: Rank) -> Results:
        probe = None
        if rank != "bm25" and query.has_text:
            from .embed.project import meanings_of

            self._meanings = meanings = meanings_of(self, self._meanings)
            probe = meanings.probe(query.text, alone=rank == "embed")
        return self.read(lambda db: find(db, self._current_ranker(db), text, query, limit, probe))

    @property
    def refines(self) -> bool:
        """Whether embeddings are at hand, with nothing to download."""
        return places.is_ready()

    @property
    def default_rank(self) -> Rank:
        return "hybrid" if self.refines else "bm25"

    def entry(self, name: str) -> Detail:
        """By Id, a prefix of one, `path#anchor`, `path:line`, or the path of a lone entry."""
        return self.read(lambda db: catalog.detail(db, self._resolve(db, name)))

    def current_id(self, earlier: Hit) -> str:
        """An id made from a title changes with it, but the entry keeps its place and prose."""
        try:
            return self.entry(earlier.id).hit.id
        except NotFound:
            now = self.entry(f"{earlier.path}:{earlier.line}").hit
            if "#" in earlier.id and (now.line, now.gist) == (earlier.line, earlier.gist):
                return now.id
            raise

    def topics(self) -> list[catalog.Topic]:
        return self.read(catalog.topics)

    def topic_entries(self, topic: str) -> list[Hit]:
        condition = "topic = ? AND types != 'handoff'"
        return self.read(lambda db: list(catalog.hits_where(db, condition, [topic]).values()))

    def field_values(self, field: str) -> Counter[str]:
        return self.read(lambda db: catalog.field_values(db, field))

    def neighbourhood(
        self,
        name: str,
        *,
        directions: Sequence[str] = ("up", "down"),
        depth: int | None = None,
        limit: int | None = None,
        whole_thoughts: bool = False,
    ) -> "Neighbourhood":
        """Thoughts stay within `depth` and `limit`, unless they are asked for whole."""
        from .context.neighbourhood import neighbourhood

        def read(db: sqlite3.Connection) -> "Neighbourhood":
            row = self._resolve(db, name)
            return neighbourhood(
                self._current_graph(db),
                catalog.hits_by_row(db, [row])[row],
                lambda ids: catalog.hits_by_id(db, ids),
                directions=directions,
                depth=depth,
                limit=limit,
                whole_thoughts=whole_thoughts,
            )

        return self.read(read)

    def thoughts(self) -> "Thoughts":
        from .context.neighbourhood import project_thoughts

        return self.read(
            lambda db: project_thoughts(
                self._current_graph(db), lambda ids: catalog.hits_by_id(db, ids)
            )
        )

    def history(self, detail: Detail) -> "History":
        from .repo.history import entry_history

        return entry_history(self.project.absolute(detail.hit.path), detail)

    def close(self) -> None:
        with self._lock:
            if self._cache:
                self._cache.close()

    def _open(self) -> tuple[Project, Cache]:
        with self._lock:
            project = load_project(self._start, self._cache_folder)
            if self._cache is None or self._project is None or project.root != self._project.root:
                self.close()
                self._cache = Cache(self._cache_folder or cache_folder(project.root))
            self._project = project
            return project, self._cache

    def read(self, read: Callable[[sqlite3.Connection], _T]) -> _T:
        """For the core's own modules: run a function on the fresh index, in one transaction."""

        def work(db: sqlite3.Connection, is_new: bool) -> _T:
            if is_new or self._synced is None:
                self._synced = None
                self._synced = sync(db, self.project, self._progress)
                self.problems = sorted({*self._synced.problems, *catalog.problems(db)})
            with schema.transaction(db):
                return read(db)

        with self._lock:
            if not self._watched:
                self._synced = None
            cache = self._cache if self._cache and self._synced else self._open()[1]
            return cache.use(work)

    def _status(self, db: sqlite3.Connection) -> IndexStatus:
        assert self._cache and self._synced
        return IndexStatus(
            key=schema.get_meta(db)["key"],
            entries=catalog.count_where(db, "1"),
            files=catalog.count_files(db),
            waiting=catalog.count_where(db, *filters.NEEDS_A_PERSON),
            synced=self._synced,
            cache_path=self._cache.path,
            cache_bytes=self._cache.size(),
        )

    @property
    def memory_reason(self) -> str:
        """Why the index is not kept on disk, or empty."""
        return self._cache.memory_reason if self._cache else ""

    def _current_ranker(self, db: sqlite3.Connection) -> Ranker:
        generation = schema.get_meta(db)["generation"]
        if self._ranker.generation != generation:
            self._ranker = Ranker(generation)
        return self._ranker

    def _current_graph(self, db: sqlite3.Connection) -> "Graph":
        from .context.graph import Graph

        key = schema.get_meta(db)["key"]
        if self._graph is None or self._graph[0] != key:
            self._graph = key, Graph(catalog.links(db))
        return self._graph[1]

    def path_from_root(self, path: str) -> str:
        return files.relative(os.path.join(os.path.realpath(self._start), path), self.project.root)

    def _resolve(self, db: sqlite3.Connection, name: str) -> int:
        return identity.resolve(db, name, self.path_from_root(name))
