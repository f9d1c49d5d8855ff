"""Which file or definition a name in an entry stands for. One that fits several stands for none."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import groupby, islice

from ...sources.comments.languages import LANGUAGES
from ...sources.comments.outline import EXTENSION, Symbol, suffix_of
from ...system import files
from .index import CodeIndex, CodeMention
from .mentions import is_plain_word, split_symbol
from .reasons import FILE
from .tree import ends_in

MAX_FILES_FOR_NOTES = 2_000
"""Beyond it, the code is not searched just to see which symbol a document means."""
_NEAR = 300
_BEFORE_A_USE = (b"/", b"'", b'"', b"= new ", b"(new ", b": new ", b" as ")
_LINES_OF_USES = (b"import ", b"// ", b"/// ", b"* ")


class Names:
    """Answers from the files of the tree, which it searches once for each name."""

    def __init__(self, index: CodeIndex) -> None:
        self._index = index
        self._tree = index.tree
        self.is_small = len(self._tree.stamps) <= MAX_FILES_FOR_NOTES
        self._homes: dict[str, list[str]] = {}
        self._holding: dict[str, list[str]] = {}

    def file_meant(self, named: CodeMention, unlisted: Collection[str] = ()) -> str:
        """`unlisted` are paths that the tree lacks, such as those of deleted files."""
        written = posixpath.normpath(named.written)
        members = [m.folder for m in self._tree.project.members if m.folder != "."]
        bases = [folder for folder in members if named.source.startswith(f"{folder}/")]
        bases = [*sorted(bases, reverse=True), ".", posixpath.dirname(named.source)]
        for base in bases[::-1] if written.startswith("../") else bases:
            path = posixpath.normpath(posixpath.join(base, written.lstrip("/")))
            if path in self._tree.stamps or path in unlisted:
                return path
        paths = self._tree.ending_in(written) or [p for p in unlisted if ends_in(p, written)]
        return paths[0] if len(paths) == 1 else ""

    def definitions(self, written: str) -> Iterator[tuple[str, list[Symbol]]]:
        """By file, parsing no more of them than are asked for."""
        found = (
            (path, symbol)
            for path in self._holders(split_symbol(written)[1])
            if self._may_define(path, split_symbol(written)[1])
            for symbol in self._index.current_outline(path).symbols
            if symbol.kind != EXTENSION and fits(written, path, symbol)
        )
        for path, group in groupby(found, key=lambda pair: pair[0]):
            yield path, [symbol for _, symbol in group]

    def means(
        self, named: CodeMention, path: str, symbol: Symbol, others: Iterable[CodeMention]
    ) -> bool:
        """A name that other files define too needs this file among the `others` of its entry."""
        if not fits(named.written, path, symbol):
            return False
        if any(one.kind == FILE and self.file_meant(one, [path]) == path for one in others):
            return True
        if named.written not in self._homes:
            self._homes[named.written] = [p for p, _ in islice(self.definitions(named.written), 2)]
        homes = self._homes[named.written]
        return homes in ([], [path]) or (symbol.kind == EXTENSION and len(homes) == 1)

    def note_means(
        self, named: CodeMention, path: str, symbol: Symbol, others: Iterable[CodeMention]
    ) -> bool:
        """In a large project, a name is taken to be unique if the file is named after it."""
        if self.is_small or named.name in self._holding:
            return self.means(named, path, symbol, others)
        name = posixpath.basename(path)
        is_namesake = _folded(name.partition(".")[0]) in map(_folded, split_symbol(named.written))
        is_telling = is_namesake and not is_plain_word(named.written)
        return fits(named.written, path, symbol) and (
            (is_telling and self._tree.ending_in(name) == [path])
            or any(one.kind == FILE and self.file_meant(one, [path]) == path for one in others)
        )

    def is_worth_seeking(self, name: str, path: str) -> bool:
        """Whether `note_means` can hold for a document that does not name the file."""
        stem = posixpath.basename(path).partition(".")[0]
        return self.is_small or name in self._holding or _folded(name) == _folded(stem)

    @cached_property
    def lost_suffixes(self) -> set[str]:
        """Of the names that records give for no present file, which may have been renamed."""
        lost = (one for one in self._index.all_named(FILE) if not self.file_meant(one))
        return {posixpath.splitext(one.name)[1] for one in lost}

    @cached_property
    def code_files(self) -> list[str]:
        """Those that can have symbols."""
        return [path for path in self._tree.stamps if suffix_of(path) in LANGUAGES]

    def seek(self, names: Collection[str]) -> None:
        """One pass over the code serves many names."""
        if wanted := [name for name in names if name not in self._holding]:
            self._holding |= self._tree.holders(wanted, self.code_files)

    def _may_define(self, path: str, name: str) -> bool:
        try:
            return may_define(self._tree.read(path).data, name)
        except files.Unreadable:
            return False

    def _holders(self, name: str) -> list[str]:
        self.seek([name])
        return self._holding[name]


def may_define(data: bytes, name: str) -> bool:
    """Most files that hold a name only import or use it, and are then not worth parsing."""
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
