"""Collecting the grounds that tie code to entries, and those of them that records give."""

import contextlib
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar

from ...index.index import Index
from ...index.workspace import Workspace
from ...model.entry import COMMIT
from ...project import layout
from ...sources.comments.outline import Symbol
from ...system import files, git
from . import commit_graph
from .index import CodeIndex, CodeMention, with_index
from .mentions import cited_commits, mentions
from .names import Names
from .reasons import COMMENT, FILE, SYMBOL, EntryName, Ground
from .repository import Repositories, Repository
from .source import Code
from .tree import Tree

_T = TypeVar("_T")


def with_linker(
    workspace: Workspace, work: "Callable[[Linker], _T]", started: Repositories | None = None
) -> _T:
    """`started` may have git at work already. It is closed at the end."""
    folder = workspace.cache_folder
    with contextlib.closing(started or Repositories(workspace.project, folder)) as repositories:
        index = workspace.index
        listing = index.listing
        assert listing
        result = with_index(
            folder, Tree(listing), lambda cache: work(Linker(index, cache, repositories))
        )
    if listing.head and not index.is_partial:
        commit_graph.refresh(listing.top, folder, listing.head, index.count(COMMIT))
    return result


class Linker:
    """Collects `grounds` and `hints` for all the code that it is shown."""

    def __init__(self, index: Index, cache: CodeIndex, repositories: Repositories) -> None:
        self.index, self.cache, self.tree, self.names = index, cache, cache.tree, Names(cache)
        self.repository = repositories.of
        self.grounds: dict[EntryName, list[Ground]] = defaultdict(list)
        self.ranks: dict[str, int] = {}
        """By id, an entry's place among those of its kind for the same target."""
        self.places: list[tuple[str, int]] = []
        """Each file or folder that was asked about, with its first such line or 0."""
        self.hints: list[str] = []
        self.git_failures: list[str] = []
        """Why grounds may be missing. The first is also among the hints."""
        self.record_readers, digests, texts = _records_since(index, cache.sources())
        if digests:
            named = (
                CodeMention(path, ref, *one)
                for path, ref, text in texts
                for one in mentions(text) | cited_commits(text)
            )
            cache.store_mentions(digests, named)

    @cached_property
    def readers(self) -> dict[str, str]:
        """That of each file of records, and of notes where those stand in for records."""
        notes = self.index.files(layout.NOTES) if self.index.lists_notes else []
        return self.record_readers | {one.path: one.reader for one in notes}

    def add(self, entry: str, ground: Ground, rank: int = 0) -> None:
        self.grounds[EntryName(entry)].append(ground)
        self.ranks[entry] = min(rank, self.ranks.get(entry, rank))

    @contextlib.contextmanager
    def noting_failure(self, repository: Repository, *, may_hang: bool = False) -> Iterator[None]:
        """The other grounds are still worth giving, unless git hangs: it would do so again."""
        try:
            yield
        except git.GitError as error:
            if error.code is None and not (may_hang or isinstance(error, git.GitMissing)):
                raise
            self.git_failures.append(str(error))
            if len(self.git_failures) == 1:
                from ...system.git.clone import explained

                self.git_failures[0] = explained(repository.top, error)
                self.hints.append(f"reasons may be missing: {self.git_failures[0]}")

    def read(self, path: str) -> bytes:
        try:
            return self.tree.read(path).data
        except files.Unreadable as error:
            self.hints.append(f"{path} was not searched for symbols and comments: it is {error}")
            return b""

    def link_file(self, path: str, earlier: Iterable[str] = ()) -> None:
        paths = self.names_of(path, earlier)
        for named in self.cache.naming(FILE, set(map(posixpath.basename, paths))):
            if named.source != path and self.names.file_meant(named, paths) in paths:
                self.add(named.entry, Ground(FILE, path, 0, named.written))

    def names_of(self, path: str, earlier: Iterable[str]) -> set[str]:
        """An earlier name counts unless another file has taken it."""
        return {path, *(one for one in earlier if one not in self.tree.stamps)}

    def link_content(self, code: Code) -> None:
        """What is found on both sides of a change counts once, at its first place."""
        known = {(e.name, g.kind, g.path, g.detail) for e, gs in self.grounds.items() for g in gs}
        for entry, ground, _ in self.content_grounds(code):
            if (entry, ground.kind, ground.path, ground.detail) not in known:
                self.add(entry, ground)

    def content_grounds(self, code: Code) -> Iterator[tuple[str, Ground, tuple[int, int]]]:
        """The entries that its comments cite or that name its symbols, and for which lines."""
        path = code.path
        for name, line, first, last in self.cache.outline(path, code.data).citations:
            if code.meets(first, last):
                yield name, Ground(COMMENT, path, line, name), (first, last)
        met = self.symbols_in(code)
        for named in self.cache.naming(SYMBOL, met):
            others = self.cache.named_by(named.source, named.entry)
            meant = (one for one in met[named.name] if self.names.means(named, path, one, others))
            if found := next(meant, None):
                ground = Ground(SYMBOL, path, found.line, named.written)
                yield named.entry, ground, (found.first, found.last)

    def symbols_in(self, code: Code) -> dict[str, list[Symbol]]:
        met = defaultdict(list)
        for symbol in self.cache.outline(code.path, code.data).symbols:
            if code.meets(symbol.first, symbol.last):
                met[symbol.name].append(symbol)
        return met


def _records_since(
    index: Index, known: dict[str, str]
) -> tuple[dict[str, str], dict[str, str], list[tuple[str, str, str]]]:
    """Each file's reader; the digests that differ from those known; those files' entries.

    Handoffs are left out: they log which files were worked on, and do not explain them.
    """
    read = index.files(*layout.RECORDS)
    now = {one.path: f"{one.reader} {one.digest}" for one in read}
    changed = {p: now.get(p, "") for p in now.keys() | known.keys() if now.get(p) != known.get(p)}
    found = (one for path in changed.keys() & now.keys() for one in index.texts(path))
    texts = [(one.path, one.ref, one.text) for one in found]
    return {one.path: one.reader for one in read}, changed, texts
