"""Finding the grounds that tie a piece of code to entries."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from ..index.index import Index
from ..repo import files
from ..sources import layout
from ..system import git, git_clone
from ..text import printable
from ..workspace import Workspace
from .commits import Blame, EntryName, Repository
from .diffs import Lines
from .index import CodeIndex, Named, with_index
from .mentions import mentions
from .names import Names
from .reasons import COMMENT, COMMIT, FILE, SYMBOL, Ground
from .tree import Tree

_T = TypeVar("_T")


class Code(NamedTuple):
    path: str
    data: bytes
    lines: Lines | None = None
    """None for the whole file."""
    commit: str = ""
    """The one that has this content. Empty for the working tree."""

    def meets(self, first: int, last: int) -> bool:
        return self.lines is None or any(a <= last and first <= b for a, b in self.lines)


def with_linker(workspace: Workspace, work: "Callable[[Linker], _T]") -> _T:
    tree = Tree(workspace.project)
    return with_index(workspace.cache_folder, tree, lambda index: work(Linker(workspace, index)))


class Linker:
    """Collects `grounds` and `hints` for all the code that it is shown."""

    def __init__(self, workspace: Workspace, index: CodeIndex) -> None:
        self.index, self.tree, self.names = index, index.tree, Names(index)
        self.grounds: dict[EntryName, list[Ground]] = defaultdict(list)
        self.hints: list[str] = []
        self.git_failures: list[str] = []
        """Why grounds may be missing. The first is also among the hints."""
        self._repositories: dict[str, Repository] = {}
        known = index.sources()
        self.readers, digests, texts = _entries_since(workspace.index, known)
        if digests:
            named = (Named(path, ref, *one) for path, ref, text in texts for one in mentions(text))
            index.store_mentions(digests, named)

    def repository(self, path: str) -> Repository | None:
        top = git.toplevel(os.path.dirname(self.tree.project.absolute(path)))
        if top and top not in self._repositories:
            self._repositories[top] = Repository(top, self.index, self.readers)
        return self._repositories[top] if top else None

    @contextlib.contextmanager
    def noting_failure(self, repository: Repository) -> Iterator[None]:
        """The other grounds are still worth giving, unless git hangs: it would do so again."""
        try:
            yield
        except git.GitError as error:
            if error.code is None and not isinstance(error, git.GitMissing):
                raise
            self.git_failures.append(str(error))
            if len(self.git_failures) == 1:
                self.git_failures[0] = git_clone.explained(repository.top, error)
                self.hints.append(f"reasons may be missing: {self.git_failures[0]}")

    def read(self, path: str) -> bytes:
        try:
            return self.tree.read(path).data
        except files.Unreadable as error:
            self.hints.append(f"{path} was not searched for symbols and comments: it is {error}")
            return b""

    def link(self, code: Code) -> None:
        """Every kind of ground."""
        failures = len(self.git_failures)
        blame = self.link_commits(code)
        self.link_file(code.path, blame.paths if blame else ())
        self.link_content(code)
        if self.repository(code.path) is None:
            self.hints.append("this is no git repository, so no commit can be a ground")
        elif blame is None:
            if len(self.git_failures) == failures:
                self.hints.append(
                    f"git has no history of {code.path}, so no commit can be a ground"
                )
        elif not all(commit for line, commit in blame.commits.items() if code.meets(line, line)):
            self.hints.append("lines that are not committed yet have no commit as a ground")

    def link_file(self, path: str, earlier: Iterable[str] = ()) -> None:
        """An earlier name counts unless another file has taken it."""
        paths = {path, *(one for one in earlier if one not in self.tree.stamps)}
        for named in self.index.naming(FILE, {one.rpartition("/")[2] for one in paths}):
            if named.source != path and self.names.file_meant(named, paths) in paths:
                self.add(named.entry, Ground(FILE, path, 0, named.written))

    def link_content(self, code: Code) -> None:
        """What is found on both sides of a change counts once, at its first place."""
        known = {(e.name, g.kind, g.path, g.detail) for e, gs in self.grounds.items() for g in gs}
        for entry, ground in self._content_grounds(code):
            if (entry, ground.kind, ground.path, ground.detail) not in known:
                self.add(entry, ground)

    def _content_grounds(self, code: Code) -> Iterator[tuple[str, Ground]]:
        path = code.path
        symbols, citations = self.index.outline(path, code.data)
        for name, line, first, last in citations:
            if code.meets(first, last):
                yield name, Ground(COMMENT, path, line, name)
        met = defaultdict(list)
        for symbol in symbols:
            if code.meets(symbol.first, symbol.last):
                met[symbol.name].append(symbol)
        for named in self.index.naming(SYMBOL, met):
            meant = (one for one in met[named.name] if self.names.means(named, path, one))
            if found := next(meant, None):
                yield named.entry, Ground(SYMBOL, path, found.line, named.written)

    def link_commits(self, code: Code) -> Blame | None:
        if (repository := self.repository(code.path)) is None:
            return None
        blame = None
        with self.noting_failure(repository):
            blame = repository.blame(code.path, code.commit)
            self.hints += [
                f"no commit was ignored, as blame.ignoreRevsFile names the missing file {name}"
                for name in repository.missing_ignore_revs
            ]
        # That a file of entries changed together with its own entries explains nothing.
        if not blame or code.path in self.readers:
            return blame
        lines = sorted(blame.commits.items(), reverse=True)
        first_lines = {commit: line for line, commit in lines if commit and code.meets(line, line)}
        if repository.edge & first_lines.keys():
            self.hints.append(
                "a shallow clone lacks the commits that wrote some of these lines; "
                "`git fetch --unshallow` gets them"
            )
        for commit, line in first_lines.items():
            with self.noting_failure(repository):
                for entry in repository.edit(commit).entries:
                    detail = printable(f"{commit} {blame.subjects.get(commit, '')}")
                    self.grounds[entry].append(Ground(COMMIT, code.path, line, detail))
        return blame

    def add(self, entry: str, ground: Ground) -> None:
        self.grounds[EntryName(entry)].append(ground)


def _entries_since(
    index: Index, known: dict[str, str]
) -> tuple[dict[str, str], dict[str, str], list[tuple[str, str, str]]]:
    """Each file's reader; the digests that differ from those known; those files' entries.

    Handoffs are left out: they log which files were worked on, and do not explain them.
    """
    readers = [layout.TOPIC, layout.MAYBE_TOPIC, layout.ADR, layout.MAYBE_ADR]
    read = index.files(*readers, *[layout.NOTES] * index.lists_notes)
    now = {one.path: f"{one.reader} {one.digest}" for one in read}
    changed = {p: now.get(p, "") for p in now.keys() | known.keys() if now.get(p) != known.get(p)}
    found = (one for path in changed.keys() & now.keys() for one in index.texts(path))
    texts = [(one.path, one.ref, one.text) for one in found]
    return {one.path: one.reader for one in read}, changed, texts
