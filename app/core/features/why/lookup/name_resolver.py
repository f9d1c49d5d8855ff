"""Which file or definition a name in an entry means. An ambiguous name means none."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice

from ....sources.comments.languages import LANGUAGES
from ....sources.comments.outline import EXTENSION, Symbol, suffix_of
from ..reasons import FILE
from .cache import CodeCache, CodeMention
from .mentions import is_plain_word, split_symbol
from .working_tree import ends_in

MAX_FILES_FOR_NOTES = 2_000
"""Beyond it, the code is not searched just to see which symbol a document means."""
_NEAR = 300
_BEFORE_A_USE = (b"/", b"'", b'"', b"= new ", b"(new ", b": new ", b" as ")
_LINES_OF_USES = (b"import ", b"// ", b"/// ", b"* ")


class NameResolver:
    """Resolves names against the working tree, which it searches once for each name."""

    def __init__(self, cache: CodeCache) -> None:
        self._cache = cache
        self._tree = cache.tree
        self.is_small = len(self._tree.paths) <= MAX_FILES_FOR_NOTES
        self._defined_in: dict[str, list[str]] = {}
        self._found_in: dict[str, list[str]] = {}

    def file_meant(self, named: CodeMention, unlisted: Collection[str] = ()) -> str:
        """`unlisted` are paths that the tree lacks, such as those of deleted files."""
        written = posixpath.normpath(named.written)
        members = [m.folder for m in self._tree.project.members if m.folder != "."]
        bases = [folder for folder in members if named.source.startswith(f"{folder}/")]
        bases = [*sorted(bases, reverse=True), ".", posixpath.dirname(named.source)]
        for base in bases[::-1] if written.startswith("../") else bases:
            path = posixpath.normpath(posixpath.join(base, written.lstrip("/")))
            if path in self._tree.paths or path in unlisted:
                return path
        paths = self._tree.ending_in(written) or [p for p in unlisted if ends_in(p, written)]
        return paths[0] if len(paths) == 1 else ""

    def definitions(self, written: str) -> Iterator[tuple[str, list[Symbol]]]:
        """By file, parsing no more of them than are asked for."""
        name = split_symbol(written)[1]
        self.search([name])
        for path in self._found_in[name]:
            if may_define(data := self._tree.read(path), name):
                symbols = self._cache.outline(path, data).symbols
                if found := [s for s in symbols if s.kind != EXTENSION and fits(written, path, s)]:
                    yield path, found

    def means(
        self, named: CodeMention, path: str, symbol: Symbol, others: Iterable[CodeMention]
    ) -> bool:
        """If other files define the name too, the entry's `others` must mention this file."""
        if not fits(named.written, path, symbol):
            return False
        if self._mentions_file(others, path):
            return True
        if named.written not in self._defined_in:
            self._defined_in[named.written] = [
                p for p, _ in islice(self.definitions(named.written), 2)
            ]
        defined_in = self._defined_in[named.written]
        return defined_in in ([], [path]) or (symbol.kind == EXTENSION and len(defined_in) == 1)

    def note_means(
        self, named: CodeMention, path: str, symbol: Symbol, others: Iterable[CodeMention]
    ) -> bool:
        """In a large project, a name is taken to be unique if the file is named after it."""
        if self.is_small or named.name in self._found_in:
            return self.means(named, path, symbol, others)
        name = posixpath.basename(path)
        is_named_after = _folded(name.partition(".")[0]) in map(
            _folded, split_symbol(named.written)
        )
        is_specific = is_named_after and not is_plain_word(named.written)
        is_meant = is_specific and self._tree.ending_in(name) == [path]
        return fits(named.written, path, symbol) and (is_meant or self._mentions_file(others, path))

    def is_worth_searching(self, name: str, path: str) -> bool:
        """Whether `note_means` can hold for a document that does not name the file."""
        stem = posixpath.basename(path).partition(".")[0]
        return self.is_small or name in self._found_in or _folded(name) == _folded(stem)

    @cached_property
    def lost_suffixes(self) -> set[str]:
        """The extensions of files that records mention but that are gone, or were renamed."""
        lost = (one for one in self._cache.all_named(FILE) if not self.file_meant(one))
        return {posixpath.splitext(one.name)[1] for one in lost}

    @cached_property
    def code_files(self) -> list[str]:
        """The files in a language whose symbols are read."""
        return [path for path in self._tree.paths if suffix_of(path) in LANGUAGES]

    def search(self, names: Collection[str]) -> None:
        """Finds the files that contain these names, in one pass over the code."""
        if wanted := [name for name in names if name not in self._found_in]:
            self._found_in |= self._tree.files_with(wanted, self.code_files)

    def _mentions_file(self, mentions: Iterable[CodeMention], path: str) -> bool:
        return any(one.kind == FILE and self.file_meant(one, [path]) == path for one in mentions)


def may_define(data: bytes, name: str) -> bool:
    """Most files that contain a name only import or use it, and are then not worth parsing."""
    for match in re.finditer(re.escape(name.encode(errors="replace")) + rb"(?![\w/])", data):
        before = data[max(match.start() - _NEAR, 0) : match.start()].rpartition(b"\n")[2]
        is_use = before.endswith(_BEFORE_A_USE) or before.lstrip().startswith(_LINES_OF_USES)
        if not (is_use or before[-1:].isalnum()):
            return True
    return False


def fits(written: str, path: str, symbol: Symbol) -> bool:
    """What comes before the dot must be the symbol's class, its module or its package."""
    owner, name = split_symbol(written)
    if name != symbol.name or owner in ("", "self", "this", "Self", "crate"):
        return name == symbol.name
    folder, file = posixpath.split(path)
    if written == file:
        return False  # `pay.py` is the file, even if that defines a `py`.
    places = [] if symbol.owner else [file.partition(".")[0], posixpath.basename(folder)]
    return _folded(owner) in map(_folded, [symbol.owner, *places])


def _folded(name: str) -> str:
    """An instance is usually named after its class: `order_queue.push` is OrderQueue's."""
    return name.replace("_", "").lower()
