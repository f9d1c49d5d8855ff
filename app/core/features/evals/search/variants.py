"""The ways of finding an answer that the search eval compares."""

import contextlib
import posixpath
import shlex
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ....index.embedding import embed_all
from ....index.query import parse_query
from ....index.search.finder import DEFAULT_RANK, EMBEDDING_RANKS, Rank
from ....index.workspace import Workspace
from ....model.entry import Hit
from ....project import layout
from ....system import files
from .documents import all_documents_of, is_listed
from .other_indexes import PlainBM25, WhooshIndex
from .questions import SearchQuestion
from .snapshot import INDEX
from .traces import CommandRun, SearchTrace, listing, walk, with_reading

HITS = 10


class Variant:
    """One way of finding an answer. It builds any index of its own in the folder `cache`."""

    NEEDS_SEARCH_CACHE = False

    def __init__(self, workspace: Workspace, cache: Path) -> None:
        self.workspace = workspace
        self.seconds_ahead = 0.0
        """Spent once here on a call that every question would make."""

    def trace(self, question: SearchQuestion) -> SearchTrace:
        return with_reading(self.workspace, question, self.search(question))

    def search(self, question: SearchQuestion) -> SearchTrace:
        raise NotImplementedError

    def _wanted(self, question: SearchQuestion) -> list[Hit]:
        """A reader of an index never comes to a commit or a comment."""
        index = self.workspace.index
        hits = [hit for hit in index.hits(question.expected).values() if is_listed(hit, index)]
        return hits[: None if question.is_list else 1]


class _Baseline(Variant):
    """Every `index.md`, then the right topic. Other files are known by a listing of their names."""

    def __init__(self, workspace: Workspace, cache: Path) -> None:
        super().__init__(workspace, cache)
        rows = {(one.path, one.reader) for one in workspace.index.texts()}
        folders = {posixpath.dirname(path) for path, reader in rows if reader == layout.TOPIC}
        self._indexes = {}
        for folder in sorted(folders):
            with contextlib.suppress(files.Unreadable):
                self._indexes[folder] = unquote(self._read(posixpath.join(folder, INDEX)).output)
        others = sorted(path for path, _ in rows if posixpath.dirname(path) not in self._indexes)
        self._names = [CommandRun("ls", "".join(f"{path}\n" for path in others))] if others else []

    def trace(self, question: SearchQuestion) -> SearchTrace:
        indexes = [self._read(posixpath.join(folder, INDEX)) for folder in self._indexes]
        hits = [hit for hit in self._wanted(question) if self._is_listed(hit.path)]
        topics = map(self._read, dict.fromkeys(hit.path for hit in hits))
        return SearchTrace(hits, [*indexes, *self._names, *topics])

    def _is_listed(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        return name in self._indexes.get(folder, name)

    def _read(self, path: str) -> CommandRun:
        project = self.workspace.project
        text = files.read_text(project.absolute(path), project.boundaries)
        return CommandRun(f"cat {shlex.quote(path)}", text)


class _Cached(Variant):
    NEEDS_SEARCH_CACHE = True

    def _find(self, text: str, rank: Rank = DEFAULT_RANK) -> SearchTrace:
        query = parse_query(text)
        limit = None if query.filters and not query.has_text else HITS
        found = self.workspace.find(text, limit=limit, rank=rank)
        return listing(f"ktw find {shlex.quote(text)}", found.hits, is_ranked=found.is_ranked)


class _EntryIndex(_Cached):
    """All of `ktw index`, then the right entry."""

    def __init__(self, workspace: Workspace, cache: Path) -> None:
        super().__init__(workspace, cache)
        started = time.perf_counter()
        self._calls = listing("ktw index", self.workspace.find("").hits, is_ranked=False).calls
        self.seconds_ahead = time.perf_counter() - started

    def search(self, question: SearchQuestion) -> SearchTrace:
        return SearchTrace(self._wanted(question), self._calls)


class _Commands(_Cached):
    """The question's own `query` and `graph`. With both, the walk starts at the first hit."""

    def search(self, question: SearchQuestion) -> SearchTrace:
        if question.graph and not question.query:
            return walk(self.workspace, question.graph)
        found = self._find(question.query or question.question)
        if not (question.graph and found.hits):
            return found
        walked = walk(self.workspace, question.graph.model_copy(update={"start": found.hits[0].id}))
        return walked._replace(calls=[*found.calls, *walked.calls])


class _Ranked(_Cached):
    def __init__(self, rank: Rank, workspace: Workspace, cache: Path) -> None:
        super().__init__(workspace, cache)
        self._rank = rank
        if rank in EMBEDDING_RANKS:
            embed_all(workspace)
            workspace.find("Load the model and the vectors", limit=0, rank=rank)

    def search(self, question: SearchQuestion) -> SearchTrace:
        return self._find(question.question, self._rank)


class _OtherIndex(Variant):
    """Another index, whose hits are printed as ours are."""

    def __init__(
        self, kind: type[PlainBM25 | WhooshIndex], workspace: Workspace, cache: Path
    ) -> None:
        super().__init__(workspace, cache)
        self._index = kind(all_documents_of(workspace), cache)

    def search(self, question: SearchQuestion) -> SearchTrace:
        ids = self._index.search(question.question, HITS)
        hits = self.workspace.index.hits(ids)
        return listing(f"search {shlex.quote(question.question)}", [hits[one] for one in ids])


class ListedVariant(NamedTuple):
    """How to build a variant, and what it does in a few words."""

    build: Callable[[Workspace, Path], Variant]
    summary: str


VARIANTS = {
    "baseline": ListedVariant(_Baseline, "reads every index.md and then the topic, without ktw"),
    "entry-index": ListedVariant(_EntryIndex, "reads all of `ktw index` and then the entry"),
    "filter-graph": ListedVariant(_Commands, "uses the filters of `ktw find`, and `ktw graph`"),
    "plain-bm25": ListedVariant(partial(_OtherIndex, PlainBM25), "is textbook keyword search"),
    "whoosh": ListedVariant(partial(_OtherIndex, WhooshIndex), "is the Whoosh search library"),
    "ktw-bm25": ListedVariant(partial(_Ranked, "bm25"), "is ktw's keyword search"),
    "ktw-rescored": ListedVariant(partial(_Ranked, "rescored"), "is ktw's default search"),
    "ktw-embed": ListedVariant(partial(_Ranked, "embed"), "is ktw's semantic search"),
    "ktw-hybrid": ListedVariant(partial(_Ranked, "hybrid"), "combines both of ktw's searches"),
}
EMBEDDING = ("ktw-embed", "ktw-hybrid")
UNRANKED = ("baseline", "entry-index")
"""These rank nothing: they assume a reader who picks the right line."""
