"""A project together with its index: what every command and pane starts from.

`ktw find` imports this module on every call, so what a search does not need is imported late.
"""

import contextlib
import json
import os
import threading
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..model.entry import Detail, Hit, Problem
from ..project.loading import load_project
from ..project.project import Project
from ..system import files
from ..system.errors import BadInput, NotFound
from ..system.folders import cache_folder
from ..system.text import printable
from .database import IndexDatabase
from .excerpt import Highlights
from .query import AFTER, Filter, Query, parse_query
from .search.finder import DEFAULT_RANK, Rank, SearchResults
from .updating.freshness import Progress, Synced
from .vectors import locations

if TYPE_CHECKING:
    from .index import Index, IndexStatus
    from .search.rescoring import Rescorer
    from .search.semantic import VectorRanker


class Workspace:
    """A project and its index. Safe to call from several threads.

    Every call first checks the working tree, unless `watched` promises that the owner calls
    `refresh` after each change. With `background` the owner also makes the first call of it, in a
    thread, and others are answered from what is in so far. `cache` replaces the user's folder.
    """

    def __init__(
        self,
        start: str,
        *,
        watched: bool = False,
        background: bool = False,
        progress: Progress | None = None,
        cache: str = "",
    ) -> None:
        self._start = os.path.abspath(start)
        self._watched = watched
        self._progress = progress
        self._cache_folder = cache
        self._lock = threading.RLock()
        self._holding = threading.RLock()
        self._project: Project | None = None
        self._database: IndexDatabase | None = None
        self._is_checked = False
        self._opened = threading.Event()
        if not background:
            self._opened.set()
        self._vectors: VectorRanker | None = None

    @property
    def project(self) -> Project:
        return self._project or self._open()[0]

    @property
    def cache_folder(self) -> str:
        return self._cache_folder or cache_folder(self.project.root)

    @property
    def index(self) -> "Index":
        """Up to date with the working tree."""
        from .index import Index

        return Index(self._current())

    @property
    def problems(self) -> list[Problem]:
        """As of the last check of the working tree."""
        return self._database.problems if self._database else []

    @property
    def memory_reason(self) -> str:
        """Why the index is not kept on disk, or empty."""
        return self._database.cache.memory_reason if self._database else ""

    def refresh(self, *, rebuild: bool = False) -> "IndexStatus":
        from .index import Index

        database, synced = self._checked(rebuild=rebuild)
        return Index(database).status(synced)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """For many calls in a row: the working tree is checked once, before them."""
        with self._holding:
            self._checked()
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
    ) -> SearchResults:
        """A rank that needs the model downloads it. If that fails, hybrid does without."""
        query = parse_query(text, typing=typing)
        try:
            query = query._replace(filters=[self._resolved(one) for one in query.filters])
        except BadInput as error:  # A query is never an error, unlike a flag's value.
            return SearchResults(0, [], Highlights(), is_ranked=False, hints=(str(error),))
        query.filters.extend(self._resolved(one) for one in where)
        try:
            return self._ranked(text, query, limit, rank)
        except BadInput as error:
            if rank != "hybrid":
                raise
            results = self._ranked(text, query, limit, DEFAULT_RANK)
            hints = (*results.hints, f"used keyword search only: {error}")
            return results._replace(hints=hints, lacks_vectors="all")

    def _resolved(self, one: Filter) -> Filter:
        if one.field != "since":
            return one._replace(value=printable(one.value))
        from ..system.git.since import since

        day, commits = since(self.project.root, one.value)
        if commits is None:
            return one._replace(value=day)
        return one._replace(field=AFTER, value=json.dumps(sorted(commits)))

    def _ranked(self, text: str, query: Query, limit: int | None, rank: Rank) -> SearchResults:
        semantic = self._rescorer(query, rank) if rank != "bm25" and query.has_text else None
        return self._current().search(text, query, limit, semantic)

    def _rescorer(self, query: Query, rank: Rank) -> "Rescorer":
        from .search.rescoring import Rescorer

        if rank == "rescored":
            return Rescorer(query.text)
        return self._vector_ranker().vector_query(query.text, alone=rank == "embed")

    def _vector_ranker(self) -> "VectorRanker":
        """It is kept, with its vectors in memory, unless the project has moved."""
        from .vectors import model

        model.ensure(lambda _: None)  # It names the missing extra, which the next imports need.
        from .search.semantic import VectorRanker
        from .vectors import builder

        root, folder = self.project.root, self.cache_folder
        if not self._vectors or self._vectors.folder != folder:
            self._vectors = VectorRanker(folder, lambda: builder.detach(root))
        return self._vectors

    @property
    def has_embeddings(self) -> bool:
        """Whether semantic search can run without a download."""
        return locations.is_ready()

    @property
    def default_rank(self) -> Rank:
        return "hybrid" if self.has_embeddings else DEFAULT_RANK

    def entry(self, name: str) -> Detail:
        """By any id or a prefix of one, `path:line`, or the path of a lone entry."""
        return self.index.get(name, self.path_from_root(name))

    def current_id(self, earlier: Hit) -> str:
        """An id made from a title changes with it, but the entry keeps its place and prose."""
        try:
            return self.entry(earlier.id).hit.id
        except NotFound:
            now = self.entry(f"{earlier.path}:{earlier.line}").hit
            if "#" in earlier.id and (now.line, now.gist) == (earlier.line, earlier.gist):
                return now.id
            raise

    def path_from_root(self, path: str) -> str:
        return files.relative(os.path.join(os.path.realpath(self._start), path), self.project.root)

    def close(self) -> None:
        self._opened.set()
        if self._database:
            self._database.close()

    def _current(self) -> IndexDatabase:
        self._opened.wait()
        if self._watched and self._database and (self._is_checked or self._database.is_updating):
            return self._database
        return self._checked()[0]

    def _mark(self, index: "Index", state: str) -> None:
        """Called when the stale marks are out of date. The features above know how to make them."""

    def _open(self) -> tuple[Project, IndexDatabase]:
        with self._lock:
            project = load_project(self._start, self._cache_folder)
            if (
                self._database is None
                or self._project is None
                or project.root != self._project.root
            ):
                if self._database:
                    self._database.close()
                self._is_checked = False
                folder = self._cache_folder or cache_folder(project.root)
                self._database = IndexDatabase(folder, self._progress, self._opened)
            self._project = project
            return project, self._database

    def _checked(self, *, rebuild: bool = False) -> tuple[IndexDatabase, Synced]:
        try:
            project, database = self._open()
            synced = database.update(project, rebuild=rebuild)
            self._is_checked = True
            if database.unmarked:
                from .index import Index

                self._opened.set()
                self._mark(Index(database), database.unmarked)
            return database, synced
        except BaseException:
            self._is_checked = False
            raise
        finally:
            self._opened.set()
