"""The collector of links between code and entries, and the links that records give."""

import contextlib
import functools
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TypeVar

from ....index.index import Index
from ....index.lookup.catalog import IndexedFile
from ....index.workspace import Workspace
from ....model.entry import COMMIT
from ....model.record_numbers import cited_names
from ....project import layout
from ....project.project import MARKDOWN_SUFFIXES
from ....sources.comments.outline import Symbol
from ....system import files, git
from ....system.text import printable
from ..code import Code, Lines
from ..history import commit_graph
from ..history.repository import Repositories, Repository
from ..lookup.cache import CodeCache, CodeMention, with_cache
from ..lookup.mentions import cited_commits, mentions, split_symbol
from ..lookup.name_resolver import NameResolver
from ..lookup.working_tree import WorkingTree, read_code
from ..reasons import COMMENT, FILE, MESSAGE, SYMBOL, CodeLink, EntryName
from .citations import nearest

_T = TypeVar("_T")


def with_linker(
    workspace: Workspace, work: "Callable[[Linker], _T]", started: Repositories | None = None
) -> _T:
    """Runs `work` with a new linker. Git may be running in `started`, which is then closed."""
    folder = workspace.cache_folder
    with contextlib.closing(started or Repositories(workspace.project, folder)) as repositories:
        index = workspace.index
        listing = index.listing
        assert listing
        result = with_cache(
            folder, WorkingTree(listing), lambda cache: work(Linker(index, cache, repositories))
        )
    if listing.head and not index.is_partial:
        commit_graph.refresh(listing.top, folder, index.count(COMMIT))
    return result


class Linker:
    """Collects the links and hints for all the code that it is given."""

    def __init__(self, index: Index, cache: CodeCache, repositories: Repositories) -> None:
        self.index, self.cache, self.tree, self.names = (
            index,
            cache,
            cache.tree,
            NameResolver(cache),
        )
        self.repository = repositories.of
        self.links: dict[EntryName, list[CodeLink]] = defaultdict(list)
        self.ranks: dict[str, int] = {}
        """By id, an entry's place among those of its kind for the same target."""
        self.places: list[tuple[str, int]] = []
        """Each file or folder that was asked about, with its first such line or 0."""
        self.hints: list[str] = []
        self.git_failures: list[str] = []
        """Why links may be missing. The first is also among the hints."""
        records = index.files(*layout.RECORDS)
        self.record_readers = {one.path: one.reader for one in records}
        self.has_adrs = not {layout.ADR, layout.MAYBE_ADR}.isdisjoint(self.record_readers.values())
        self._numbered = functools.cache(index.numbered)
        cache.update_mentions = functools.partial(_store_mentions, index, records)

    def include(self, earlier: Index) -> None:
        """Also links these records, which the working tree has changed or lost."""
        texts = [(one.path, one.ref, one.text) for one in earlier.texts()]
        self.cache.unsaved += _mentions_in(texts)
        self.has_adrs |= any("#" not in ref for _, ref, _ in texts)
        numbered = self._numbered
        self._numbered = functools.cache(lambda name: numbered(name) or earlier.numbered(name))

    @cached_property
    def readers(self) -> dict[str, str]:
        """The reader of each file of records, and of notes where they are used as records."""
        notes = self.index.files(layout.NOTES) if self.index.lists_notes else []
        return self.record_readers | {one.path: one.reader for one in notes}

    def reader_of(self, path: str) -> str:
        """Also for a file that has since been renamed. Empty if it has no records."""
        if not path.lower().endswith(MARKDOWN_SUFFIXES):
            return ""
        if path in self.readers or path in self.tree.paths:
            return self.readers.get(path, "")
        from ....sources.readers import record_reader

        return record_reader(self.tree.project, path)

    def add(self, entry: str, link: CodeLink, rank: int = 0) -> None:
        self.links[EntryName(entry)].append(link)
        self.ranks[entry] = min(rank, self.ranks.get(entry, rank))

    @contextlib.contextmanager
    def noting_failure(self, repository: Repository, *, may_hang: bool = False) -> Iterator[None]:
        """Turns a git failure into a hint. A timeout is raised, since git would hang again."""
        try:
            yield
        except git.GitError as error:
            if error.code is None and not (may_hang or isinstance(error, git.GitMissing)):
                raise
            self.git_failures.append(str(error))
            if len(self.git_failures) == 1:
                from ....system.git.clone import explained

                self.git_failures[0] = explained(repository.top, error)
                self.hints.append(f"reasons may be missing: {self.git_failures[0]}")

    def code(self, path: str, lines: Lines | None = None) -> Code:
        """A file of the working tree. If it cannot be read, it is empty and a hint says why."""
        try:
            return Code(path, read_code(self.tree.project, path), lines)
        except files.Unreadable as error:
            self.hints.append(f"{path} was not searched for symbols and comments: it is {error}")
            return Code(path, b"", lines)

    def link_file(self, path: str, earlier: Iterable[str] = ()) -> None:
        paths = self.names_of(path, earlier)
        for named in self.cache.naming(FILE, set(map(posixpath.basename, paths))):
            if named.source != path and self.names.file_meant(named, paths) in paths:
                self.add(named.entry, CodeLink(FILE, path, 0, named.written))

    def names_of(self, path: str, earlier: Iterable[str]) -> set[str]:
        """The path, and those of its earlier names that no other file has now."""
        return {path, *(one for one in earlier if one not in self.tree.paths)}

    def link_content(self, code: Code) -> None:
        """A link that is found on both sides of a change counts once."""
        known = {(e.name, o.kind, o.path, o.detail) for e in self.links for o in self.links[e]}
        for entry, link, _ in self.content_links(code):
            if (entry, link.kind, link.path, link.detail) not in known:
                self.add(entry, link)

    def content_links(self, code: Code) -> Iterator[tuple[str, CodeLink, tuple[int, int]]]:
        """The entries that its comments cite or that name its symbols, with the lines covered."""
        path = code.path
        for name, line, first, last in self.cache.outline(path, code.data).citations:
            if code.meets(first, last):
                yield self.cited(name, path), CodeLink(COMMENT, path, line, name), (first, last)
        met = self.symbols_in(code)
        naming = [(one, one.written) for one in self.cache.naming(SYMBOL, met)]
        for named, written in naming + [one for one in self._renamed if one[0].name in met]:
            others = self.cache.named_by(named.source, named.entry)
            meant = (one for one in met[named.name] if self.names.means(named, path, one, others))
            if found := next(meant, None):
                link = CodeLink(SYMBOL, path, found.line, written)
                yield named.entry, link, (found.first, found.last)

    @cached_property
    def _renamed(self) -> list[tuple[CodeMention, str]]:
        """The symbols of stale records under today's names, each with the name in the record."""
        return [
            (CodeMention(hit.path, hit.id, SYMBOL, split_symbol(new)[1], new), one.name)
            for hit in self.index.stale_hits()
            for one in hit.stale
            if one.kind == SYMBOL and (new := one.renamed_to)
        ]

    def cited(self, name: str, path: str) -> str:
        """The id of the decision record that a number means in this file. Else the name itself."""
        found = nearest(self._numbered(name), path) if self.has_adrs else []
        if len(found) > 1:
            from ....index.lookup.adr_names import ambiguity

            self.hints.append(ambiguity(name, [hit.path for hit in found]))
        return found[0].id if len(found) == 1 else name

    def link_messages(self, path: str, lines: Mapping[str, int]) -> None:
        """Links the decision records that these commits cite. Each comes with a line it wrote."""
        for commit, message in self.index.messages(lines).items() if self.has_adrs else ():
            subject = message.partition("\n")[0]
            link = CodeLink(MESSAGE, path, lines[commit], printable(f"{commit} {subject}"))
            for name in dict.fromkeys(cited_names(message)):
                if (entry := self.cited(name, path)) != name:
                    self.add(entry, link)

    def symbols_in(self, code: Code) -> dict[str, list[Symbol]]:
        met = defaultdict(list)
        for symbol in self.cache.outline(code.path, code.data).symbols:
            if code.meets(symbol.first, symbol.last):
                met[symbol.name].append(symbol)
        return met


def _mentions_in(texts: Iterable[tuple[str, str, str]]) -> Iterator[CodeMention]:
    for path, ref, text in texts:
        yield from (CodeMention(path, ref, *one) for one in mentions(text) | cited_commits(text))


def _store_mentions(index: Index, records: Iterable[IndexedFile], cache: CodeCache) -> None:
    """Those of each file of records that has changed.

    Handoffs are left out: they log which files were worked on, and do not explain them.
    """
    known = cache.sources()
    now = {one.path: f"{one.reader} {one.digest}" for one in records}
    changed = {p: now.get(p, "") for p in now.keys() | known.keys() if now.get(p) != known.get(p)}
    if changed:
        found = (one for path in changed.keys() & now.keys() for one in index.texts(path))
        cache.store_mentions(changed, _mentions_in((one.path, one.ref, one.text) for one in found))
